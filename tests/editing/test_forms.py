import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Ref
from termbounce.editing.forms import Form
from termbounce.editing.shapes import Spot, thing_at
from termbounce.scene.errors import SceneError

DOCUMENT = Document.from_text("""
ball = [{position = [3, 8], mass = 0.12345678901234567, restitution = 0.5}]
wall = [{points = [[1, 6], [5, 3], [9, 3]]}]
peg = [{position = [12, 6]}]
swarm = [{count = 3}]
emitter = [{position = [8, 8]}]
drain = [{region = [[0, 0], [2, 1]]}, {region = [[3, 0], [4, 1]], name = "bin"}]
""")


def form_for(kind):
    return Form(DOCUMENT, Spot(Ref(kind, 0)) if kind else None)


def filled(kind, **typed):
    form = form_for(kind)
    return Document(form.filled(form.texts | typed)).scene


@pytest.mark.parametrize("kind", [*KINDS, None])
def test_every_key_of_the_format_has_a_field(kind):
    table = thing_at(DOCUMENT.scene, Ref(kind, 0)) if kind else DOCUMENT.scene.world
    form = form_for(kind)
    assert set(table.__struct_fields__) - {"points", "region"} <= set(form.texts)
    assert form.filled(form.texts) == DOCUMENT.draft


@pytest.mark.parametrize("text", ["2, -1.5", "2 -1.5", "[2.0,-15e-1]", "(2; −1.5)", "２，-１.５"])
def test_a_pair_as_people_type_it(text):
    assert filled("ball", velocity=text).ball[0].velocity == (2, -1.5)


def test_a_value_left_alone_keeps_its_digits_and_a_blank_means_the_default():
    ball = filled("ball", restitution=" ").ball[0]
    assert (ball.mass, ball.restitution) == (0.12345678901234567, 0.8)


def test_the_world():
    scene = filled(None, gravity="0, -1.62", title="[b]月", stretch="yes", seed=str(2**60 + 1))
    assert (scene.world.gravity, scene.title, scene.world.stretch) == ((0, -1.62), "[b]月", True)
    assert scene.world.seed == 2**60 + 1


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ({"angle": "-30"}, (1, 6), (1 + 5 * math.sqrt(3) / 2, 3.5)),
        ({"length": "10"}, (1, 6), (9, 0)),
        ({"from": "2, 7"}, (2, 7), (5, 3)),
        ({"from": "2, 7", "length": "10"}, (2, 7), (10, 1)),
        ({"to": "1, 8", "length": "3"}, (1, 6), (1, 9)),
    ],
)
def test_a_side_by_its_ends_or_its_length_and_angle(typed, start, end):
    points = filled("wall", **typed).wall[0].points
    assert points == (start, pytest.approx(end, abs=1e-9), (9, 3))


@pytest.mark.parametrize(
    ("kind", "key", "text", "cause"),
    [
        ("ball", "restitution", "1.5", "from 0 to 1"),
        ("ball", "mass", "0,5", "not a comma"),
        ("ball", "mass", "2 kg", "no unit"),
        ("ball", "spin", "nan", "finite"),
        ("ball", "position", "", "blank"),
        ("ball", "position", "20, 1", "outside"),
        ("ball", "color", "rde", "not a colour"),
        ("wall", "angle", "inf", "finite"),
        ("wall", "length", "-1", "more than 0"),
        ("wall", "to", "1e99, 0", "out of range"),
        ("swarm", "count", "2.5", "whole number"),
        ("drain", "to", "0, 5", "no area"),
        ("drain", "name", "bin", "already"),
        (None, "gravity", "9.81", "x and y"),
        (None, "size", "4, 4", "ball 1: .* outside"),
        (None, "title", "x" * 201, "too many"),
    ],
)
def test_a_bad_value_is_explained_at_its_field(kind, key, text, cause):
    with pytest.raises(SceneError, match=cause) as caught:
        filled(kind, **{key: text})
    assert caught.value.place == key


typings = st.text(max_size=6) | st.sampled_from(
    ["", "0", "1e308", "9" * 5000, "250000", "nan, 1", "1e308, -1e308", "0.01, 0.01", "1, 6"]
)


@pytest.mark.parametrize("kind", [*KINDS, None])
@given(data=st.data())
def test_any_typing_gives_a_scene_or_an_error_at_a_field(kind, data):
    form = form_for(kind)
    typed = data.draw(st.dictionaries(st.sampled_from(list(form.texts)), typings, max_size=3))
    try:
        draft = form.filled(form.texts | typed)
    except SceneError as error:
        assert error.place in form.texts
    else:
        assert len(Document(draft).scene.ball) == 1

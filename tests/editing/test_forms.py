import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.editing.document import Document
from termbounce.editing.draft import Ref
from termbounce.editing.forms import form_for as form_at
from termbounce.editing.layout import Spot
from termbounce.editing.workbench import Workbench
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import keys_of
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES, Motion

TEXT = """
ball = [{position=[3, 8], mass=0.12345678901234567, restitution=0.5, friction=0.2, name="bob"}]
wall = [{points = [[1, 6], [5, 3], [9, 3]]}]
peg = [{position = [12, 6]}]
swarm = [{count = 3, friction = 0.2}]
emitter = [{position = [8, 8], friction = 0.2}]
drain = [{region = [[0, 0], [2, 1]]}, {region = [[3, 0], [4, 1]], name = "bin"}]
arc = [{position = [8, 4], radius = 2, motion = {drive = "flip", period = 1, turn = 90, hold = 1}}]
link = [{kind = "spring", ends = ["bob", [3, 9]], stiffness = 20}]
box = [{position = [12, 2], name = "crate", friction = 0.2}]
bar = [{points = [[1, 2], [3, 2]], friction = 0.2}]
polygon = [{points = [[5, 0], [7, 0], [5, 1]], friction = 0.2}]
joint = [{bodies = ["crate"]}]
gate = [{points = [[4, 0], [4, 2]]}]
"""
DOCUMENT = Document.from_text(TEXT)
TABLES = SINGLE_TABLES | REPEATED_TABLES


def form_for(kind):
    return form_at(DOCUMENT, Spot(Ref(kind, 0)) if kind in REPEATED_TABLES else kind)


def filled(kind, /, **typed):
    form = form_for(kind)
    return applied(form.filled(form.texts | typed))


def applied(draft):
    bench = Workbench(Document(DOCUMENT.draft))
    bench.apply(draft)
    return bench.scene


@pytest.mark.parametrize("kind", TABLES)
def test_every_key_of_the_format_has_a_field(kind):
    keys = set(keys_of(TABLES[kind])) - {"start"}
    keys |= {f"motion.{key}" for key in keys_of(Motion) if "motion" in keys}
    form = form_for(kind)
    assert keys - {"points", "region", "ends", "motion"} <= set(form.texts)
    assert form.filled(form.texts) == DOCUMENT.draft


@pytest.mark.parametrize("text", ["2, -1.5", "2 -1.5", "[2.0,-15e-1]", "(2; −1.5)", "２，-１.５"])
def test_a_pair_as_people_type_it(text):
    assert filled("ball", velocity=text).ball[0].velocity == (2, -1.5)


def test_a_value_left_alone_keeps_its_digits_and_a_blank_means_the_default():
    ball = filled("ball", restitution=" ").ball[0]
    assert (ball.mass, ball.actual_restitution) == (0.12345678901234567, 0.8)


def test_a_pair_is_rounded_to_fit_its_field_but_only_there():
    position = (0.250340314, 6.960680628)
    document = Document.from_text(f"ball = [{{position = {list(position)}}}]")
    form = form_at(document, Spot(Ref("ball", 0)))
    assert form.texts["position"] == "0.2503403, 6.960681"
    assert document.scene_of(form.filled(form.texts | {"mass": "2"})).ball[0].position == position


def test_the_world():
    scene = filled(
        "world", gravity="0, -1.62", title="[b]月", ball_collisions="no", seed=str(2**60 + 1)
    )
    assert (scene.world.gravity, scene.title, scene.world.seed) == ((0, -1.62), "[b]月", 2**60 + 1)
    assert not scene.world.ball_collisions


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
        ("ball", "name", "", "needs a name"),
        ("ball", "method", "discrete", "link 1: .* discrete"),
        ("arc", "radius", "", "blank"),
        ("arc", "motion.period", "0", "out of range"),
        ("arc", "motion.period", "0.001", "too quick"),
        ("link", "from", "bib", 'Did you mean "bob"'),
        ("link", "from", "1, 1", "fixed"),
        ("link", "distance", "30", "ball 1: .* outside"),
        ("link", "stiffness", "1e9", "too stiff"),
        ("view", "plots", "energy, fase", "phase"),
        ("view", "select", "nobody", "no b"),
        ("world", "stretch", "yes", "cannot stretch"),
        ("world", "gravity", "9.81", "x and y"),
        ("world", "size", "4, 4", "ball 1: .* outside"),
        ("world", "title", "x" * 201, "too many"),
    ],
)
def test_a_bad_value_is_explained_at_its_field(kind, key, text, cause):
    with pytest.raises(SceneError, match=cause) as caught:
        filled(kind, **{key: text})
    assert caught.value.place == key


def test_the_view():
    view = filled("view", trails="5", plots="Energy phase", select="bob", axes="yes").view
    assert (view.trails, view.plots, view.select) == (5, ("energy", "phase"), "bob") and view.axes
    assert filled("view", select='""').view.select == ""


def test_a_motion_is_added_changed_and_taken_out():
    added = filled("wall", **{"motion.drive": "swing", "motion.shift": "3, 0"}).wall[0].motion
    assert added == Motion(drive="swing", period=2, shift=(3, 0))
    changed = filled("arc", **{"motion.drive": "once"}).arc[0].motion
    assert changed == Motion(drive="once", period=1, turn=90)  # `hold` went with the key
    assert filled("arc", **{"motion.drive": "none"}).arc[0].motion is None


def test_a_links_fields_follow_its_kind():
    form = form_for("link")
    extras = {
        kind: {field.key for field in form.shown(form.texts | {"kind": kind})}
        & {"length", "over", "stiffness", "damping"}
        for kind in ("rod", "string", "spring")
    }
    springs = {"length", "stiffness", "damping"}
    assert extras == {"rod": {"length"}, "string": {"length", "over"}, "spring": springs}
    link = filled("link", kind="string", over="4, 8; 4 9").link[0]
    assert (link.kind, link.over, link.stiffness) == ("string", ((4, 8), (4, 9)), None)


def test_a_links_distance_and_angle_move_its_ball():
    position = filled("link", distance="2", angle="-60").ball[0].position
    assert position == pytest.approx((3 + 1, 9 - math.sqrt(3)), abs=1e-9)


@pytest.mark.parametrize(("friction", "places"), [("0.8", ["friction"]), ("0.2", [])])
def test_a_friction_above_every_balls_is_allowed_but_pointed_out(friction, places):
    form = form_for("wall")
    draft = form.filled(form.texts | {"friction": friction})
    assert [warning.place for warning in form.warnings(draft)] == places


typings = st.text(max_size=6) | st.sampled_from(
    ["", "0", "1e308", "9" * 5000, "250000", "nan, 1", "1e308, -1e308", "0.01, 0.01", "1, 6"]
)


@pytest.mark.parametrize("kind", TABLES)
@given(data=st.data())
def test_any_typing_gives_a_scene_or_an_error_at_a_field(kind, data):
    form = form_for(kind)
    fields = data.draw(st.lists(st.sampled_from(form.fields), max_size=4))
    typed = {f.key: data.draw(st.sampled_from(f.choices) if f.choices else typings) for f in fields}
    try:
        draft = form.filled(form.texts | typed)
    except SceneError as error:
        assert error.place in [field.key for field in form.shown(form.texts | typed)]
    else:
        assert len(applied(draft).ball) == 1

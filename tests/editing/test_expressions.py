"""Expressions, params, walls by their start, and bodies `on` a surface stay as they are written."""

import math

import pytest

from termbounce.editing.document import Document
from termbounce.editing.draft import Ref
from termbounce.editing.fields import number_pair, number_pairs
from termbounce.editing.forms import ParamForm, form_for
from termbounce.editing.layout import Spot
from termbounce.editing.writing import checked_text, dumps
from termbounce.moment import moment_of, scene_at
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import loads
from termbounce.scene.overrides import with_param
from tests.editing.test_mechanisms import after

INCLINE = """\
[params]
load = 2  # kg
slope = { value = 30, min = 5, max = 60, unit = "°" }

[[wall]]
name = "ramp"
start = [1, "4 * load"]
length = "3 * load"
angle = "-slope"

[[wall]]
points = [[10, "load"], [12, "load"], ["7 * load", 4]]

[[ball]]
on = "ramp"
along = 1
mass = "2 * load"

[[peg]]
position = ["6 * load", "4 * load"]
"""
RAMP, LEDGE, BALL, PEG = Ref("wall", 0), Ref("wall", 1), Ref("ball", 0), Ref("peg", 0)
DOWNHILL = complex(math.sqrt(3) / 2, -0.5)


def saved(bench):
    text, keeps_layout = checked_text(bench.document.draft)
    assert keeps_layout
    return text


def typing(target, text=INCLINE, **typed):
    bench = after(text)
    if isinstance(target, int | None):
        form = ParamForm(bench.document, None if target is None else bench.scene.params[target])
    else:
        form = form_for(bench.document, Spot(target) if isinstance(target, Ref) else target)
    bench.apply(form.filled(form.texts | typed))
    return bench


@pytest.mark.parametrize(
    ("script", "old", "new"),
    [
        ((12 + 8j, "pick_up", 12 + 7j), '"6 * load", "4 * load"', '"6 * load", 7.0'),
        ((14 + 4j, "pick_up", 14 + 5j), '"7 * load", 4', '"7 * load", 5.0'),
        ((12 + 2j, "delete"), '[12, "load"], ', ""),
        ((11 + 2j, "add_point"), '[12, "load"]', '[11.0, 2.0], [12, "load"]'),
        ((4.5 + 6j, "pick_up", 5.5 + 6j), "start = [1,", "start = [2.0,"),
        ((1 + 8j + 6 * DOWNHILL, "pick_up", 7 + 8j), '"-slope"', "0.0"),
        ((2 + 7.7j, "pick_up", 1 + 8j + 4 * DOWNHILL), "along = 1", "along = 4.05"),
    ],
)
def test_a_drag_rewrites_only_the_value_that_it_changes(script, old, new):
    assert saved(after(INCLINE, *script, "finish")) == INCLINE.replace(old, new)


@pytest.mark.parametrize(
    ("target", "typed", "old", "new"),
    [
        (BALL, {"mass": "load²"}, '"2 * load"', '"load²"'),
        (BALL, {"mass": "4"}, '"2 * load"', "4.0"),
        (
            PEG,
            {"position": "6 * load, max(load, 3)"},
            '"6 * load", "4 * load"',
            '"6 * load", "max(load, 3)"',
        ),
        (RAMP, {"angle": "360 - slope"}, '"-slope"', '"360 - slope"'),
        (RAMP, {"length": "5"}, '"3 * load"', "5.0"),
        (RAMP, {"from": "load, 4 * load"}, "[1, ", '["load", '),
        (RAMP, {"name": "hill"}, '"ramp"', '"hill"'),
        (LEDGE, {"to": "5 * load + 1, load"}, "[12,", '["5 * load + 1",'),
        (0, {"value": "2.25"}, "load = 2 ", "load = 2.25 "),
        (1, {"max": "45"}, "60", "45.0"),
        (None, {"name": "μ", "value": "load / 10"}, "}\n", '}\n"μ" = "load / 10"\n'),
    ],
)
def test_a_form_rewrites_only_what_is_retyped(target, typed, old, new):
    assert saved(typing(target, **typed)) == INCLINE.replace(old, new)


def test_a_form_shows_expressions():
    texts = form_for(after(INCLINE).document, Spot(RAMP)).texts
    assert [texts[key] for key in ("from", "length", "angle")] == [
        "1, 4 * load",
        "3 * load",
        "-slope",
    ]


def test_a_wall_whose_angle_uses_a_param_follows_it():
    text = 'params.slope = 30\nwall = [{points = [[1, "slope / 5"], [5, 6]]}]'
    scene = with_param(typing(RAMP, text, angle="-slope").scene, "slope", 40)
    end = 1 + 4 * math.cos(math.radians(40)), 8 - 4 * math.sin(math.radians(40))
    assert scene.wall[0].points == ((1, 8), pytest.approx(end))


@pytest.mark.parametrize(
    ("target", "key", "text", "cause"),
    [
        (BALL, "mass", "2 * laod", 'Did you mean "load"'),
        (RAMP, "angle", "slop", 'Did you mean "slope"'),
        (LEDGE, "angle", "slope", "could not follow"),
        (BALL, "on", "rump", 'Did you mean "ramp"'),
        (0, "name", "", "not a number or a param"),
        (0, "name", "slope", "taken"),
        (0, "value", "load + 1", "circle"),
        (1, "min", "", "both"),
        (None, "name", "2x", "name"),
    ],
)
def test_a_mistake_is_explained_at_its_field(target, key, text, cause):
    with pytest.raises(SceneError, match=cause) as caught:
        typing(target, **{key: text})
    assert caught.value.place == key


def test_a_renamed_param_is_renamed_in_every_expression():
    bench = typing(0, name="m")
    assert "load" not in saved(bench) and bench.scene.ball[0].mass == 4


def test_a_ball_follows_its_surface_until_it_is_lifted_or_that_goes():
    assert typing(RAMP, angle="0").scene.ball[0].position == (2, 8.25)
    assert typing(RAMP, length="0.5").scene.ball[0].along == 0.5
    place = 1 + 8j + DOWNHILL * (1 + 0.25j)
    for bench in (typing(BALL, on=""), after(INCLINE, 4.5 + 6j, "delete")):
        (ball,) = bench.scene.ball
        assert ball.on is None and complex(*ball.position) == pytest.approx(place)


def test_a_ball_is_put_on_a_surface_by_name_or_by_being_placed_there():
    text = "wall = [{points = [[1, 1], [2, 1]]}, {points = [[4, 4], [9, 4]], name = 'shelf'}]\n"
    assert after(text, 6 + 4.5j, "ball").document.draft.values(BALL) == {"on": "shelf", "along": 2}
    assert after(text, 6 + 3.5j, "ball").scene.ball[0].position == (6, 3.75)
    text = text.replace(", name = 'shelf'", "") + "ball = [{position = [8, 8]}]"
    bench = after(saved(typing(BALL, text, on="wall2")), 1.5 + 1j, "delete")
    assert (bench.scene.ball[0].on, bench.scene.ball[0].position) == ("wall1", (5, 4.25))


def test_a_game_follows_the_names_that_it_uses():
    text = "peg = [{position = [3, 3], name = 'bell'}]"
    text = saved(typing("game", text, points="bell, 100; edges, -1", win="bell"))
    game = typing(PEG, text, name="gong").scene.game
    assert (game.win, [award.name for award in game.points]) == ("gong", ["gong", "edges"])
    game = after(text, 3 + 3j, "delete").scene.game
    assert (game.win, [award.value for award in game.points]) == ("", [-1])


def test_dumps_and_a_moment_keep_params_and_expressions():
    scene = loads(INCLINE)
    assert loads(dumps(scene)) == scene
    world = Simulation(with_param(scene, "slope", 20))
    world.step()
    assert with_param(scene_at(world), "load", 2.1).ball[0].mass == 4.2
    text = checked_text(Document.from_text(INCLINE).draft_at(moment_of(world))).text
    assert "value = 20" in text and '"2 * load"' in text and "along" not in text


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("(a + 1) * 2, (b)", ["(a + 1) * 2", "(b)"]),
        ("[atan2(a, b); -1]", ["atan2(a, b)", -1]),
        ('["a - 1", "2"]', ["a - 1", 2]),
        ("((a), min(1, 2))", ["(a)", "min(1, 2)"]),
    ],
)
def test_pairs_of_expressions(text, pair):
    assert number_pair(text) == pair
    assert number_pairs(f"{text}; {text}") == [pair, pair]

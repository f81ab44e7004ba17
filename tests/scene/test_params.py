"""Params, expressions, and the keys that stand in for others."""

import math

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from pytest import approx

from termbounce import Scene, SceneError, World, load, loads
from termbounce.scene.overrides import moves_the_start, overridden, with_param
from termbounce.scene.stretching import stretched
from termbounce.scene.tables import stated

TEXT = """
[params]
weight = "load * g"
load = 2
g = 9.81
slope = { value = 30, min = 5, max = "12 * 5", unit = "°" }

[world]
gravity = [0, "-g"]

[[wall]]
name = "ramp"
start = [1, 8]
length = 8
angle = "-slope"

[[peg]]
position = [14, 1]
motion = { drive = "swing", period = "load", shift = [1, 0] }

[[ball]]
on = "ramp"
along = 2
mass = "weight / g"
friction = 0

[[swarm]]
count = "0.1 * 30"
region = [[16, "load"], [12, 9]]
"""
SCENE = loads(TEXT)


def value_of(text, **params):
    return load({"params": params | {"result": text}}).values["result"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 ^ 2", 19),
        ("-2^2", -4),
        ("2**3^2", 512),
        ("-7 % 3", 2),
        (" 05 / .5e1 ", 1),
        ("(1 < 2 <= 2) + (1 == 2) + 4 * (1 != 2)", 5),
        ("min(3, 1, 2) + max(1, 2) + abs(-1)", 4),
        ("log(exp(2)) * sqrt(9)", 6),
        ("sin(30) + cos(60) + tan(45)", 2),
        ("asin(0.5) + acos(0) + atan(1) + atan2(1, -1)", 300),
        ("−2 × 3² · π", -18 * math.pi),
        ("lambda * µ * θ", 30),
    ],
)
def test_an_expression_has_its_usual_value(text, value):
    assert value_of(text, **{"lambda": 2, "μ": 3, "θ": 5}) == approx(value)


def test_quarter_turns_are_exact():
    assert [value_of(text) for text in ("cos(90)", "sin(180)", "sin(-90)")] == [0, 0, -1]


@pytest.mark.parametrize(
    ("before", "after", "line", "phrase"),
    [
        ('"-slope"', '"-slop"', 15, 'Did you mean "slope"?'),
        ("load = 2", 'load = "weight"', 3, "circle: weight needs load needs weight"),
        ("g = 9.81", "g = 0", 24, '"weight / g" divides by zero'),
        ('"-g"', '"9^9^9^9"', 9, "too large"),
        ('"-g"', '"sqrt(-g)"', 9, "sqrt(-9.81), which has no value"),
        ('"-g"', '"tan(90)"', 9, "no value"),
        ('"-g"', '"2 g"', 9, "* between factors"),
        ('"-g"', '"2(g)"', 9, "* between factors"),
        ('"-g"', '"sine(g)"', 9, 'Did you mean "sin"?'),
        ('"-g"', '"atan2(g)"', 9, "Give it two"),
        ('"-g"', '"t"', 9, "Only a force or a torque"),
        ('"-g"', "\"__import__('os')\"", 9, "not a number or an expression"),
        ('"-g"', '"g.real"', 9, "not a number or an expression"),
        ('"-g"', f'"{"(" * 240}1{")" * 240}"', 9, "not a number or an expression"),
        ('"-g"', f'"{"1+" * 300}1"', 9, "too long"),
        ('"weight / g"', '"-load"', 24, '-2.0 is out of range (from "-load")'),
        ('"weight / g"', "2 * load", 24, "expression in double quotes"),
        ('"0.1 * 30"', '"load / 3"', 28, "not a whole number"),
        ("load = 2", '"a b" = 2', 4, "could not use this name"),
        ("load = 2", "θ = 2", 4, "such a name in quotes"),
        ("load = 2", "load = 2\npi = 3", 5, "taken"),
        ("min = 5, ", "", 6, "both min and max"),
        ("min = 5", "min = 70", 6, "not below max"),
        ("value = 30, ", "", 6, "value is missing"),
        ("length = 8", "", 11, "needs a length"),
        ("length = 8", "points = [[0, 0], [1, 1]]", 13, "stands in for points"),
        ('on = "ramp"', 'on = "rmap"', 22, 'Did you mean "ramp"?'),
        ('on = "ramp"', "", 23, "on is missing"),
        ("along = 2", "along = 8.5", 23, "at most 8 m"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_where_it_is(before, after, line, phrase):
    with pytest.raises(SceneError) as caught:
        loads(TEXT.replace(before, after))
    assert phrase in str(caught.value)
    assert caught.value.line == line


SCRAPS = [*"()+-*/%^<,.=gπ0 ", "1e308", "min", "sqrt", "==", "not", "\0", "٣"]


@given(st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join))
def test_any_text_gives_a_number_or_a_cure(text):
    try:
        assert math.isfinite(value_of(text, g=2))
    except SceneError as error:
        assert error.cure


@pytest.mark.parametrize("slope", [10, 45, 70])
def test_a_ball_stays_on_its_ramp_whatever_the_slope(slope):
    world = World(overridden(SCENE, [f"params.slope={slope}"]))
    down = complex(math.cos(math.radians(slope)), -math.sin(math.radians(slope)))
    world.step(0.5)
    travel = 2 - 9.81 * down.imag * 0.5**2 / 2
    assert complex(*world.positions[0]) == approx(1 + 8j + (travel + 0.25j) * down)


@pytest.mark.parametrize(
    ("on", "along", "position"),
    [
        ("floor", 3, (3, 0.25)),
        ("wall1", 5, (4, 3.25)),
        ("bowl", 0, (6.25, 5)),
        ("bowl", "pi", (8, 3.25)),
        ("dome", "pi", (8, 7.25)),
    ],
)
def test_a_ball_rests_on_the_upper_side(on, along, position):
    circle = {"position": [8, 5], "radius": 2}
    arcs = [circle | {"name": "bowl", "angles": [180, 0]}, circle | {"name": "dome"}]
    wall = {"points": [[6, 6], [6, 3], [1, 3]]}
    scene = load({"arc": arcs, "wall": [wall], "ball": [{"on": on, "along": along}]})
    assert scene.ball[0].position == approx(position)


@pytest.mark.parametrize(
    ("override", "before", "after"),
    [
        ("params.load=3", "load = 2", "load = 3"),
        ("params.g=pi^2", "9.81", '"pi^2"'),
        ("params.slope=80", "value = 30", "value = 80"),
        ("params.slope.min=1", "min = 5", "min = 1"),
        ("ball.1.mass=2*load", '"weight / g"', '"2*load"'),
        ("ball.1.position=[3, 3]", 'on = "ramp"\nalong = 2', "position = [3, 3]"),
        ("wall.ramp.length=5", "length = 8", "length = 5"),
    ],
)
def test_an_override_means_the_same_as_editing_the_file(override, before, after):
    assert stated(overridden(SCENE, [override])) == stated(loads(TEXT.replace(before, after)))
    assert overridden(SCENE, [override]).ball[0].position == (
        loads(TEXT.replace(before, after)).ball[0].position
    )


def test_a_param_reaches_every_expression_that_uses_it():
    scene = with_param(SCENE, "load", 4)
    assert (scene.ball[0].mass, scene.peg[0].motion.period) == (4, 4)
    assert scene.swarm[0].region == ((12, 4), (16, 9))
    with pytest.raises(SceneError, match=r"Did you mean params\.slope"):
        overridden(SCENE, ["params.slop=1"])


def test_only_some_changes_move_the_start():
    assert not moves_the_start(SCENE, with_param(SCENE, "g", 1.62))
    assert moves_the_start(SCENE, with_param(SCENE, "slope", 20))


def test_a_scene_is_stated_as_it_was_written_until_a_value_is_changed():
    assert stated(load(stated(SCENE))) == stated(SCENE)
    assert stated(SCENE.ball[0]) == {"on": "ramp", "along": 2, "mass": "weight / g", "friction": 0}
    moved = replace(SCENE.ball[0], position=(1.0, 1.0), mass=5.0)
    assert stated(moved) == {"position": [1, 1], "mass": 5, "friction": 0}
    sent = msgspec.msgpack.decode(msgspec.msgpack.encode(SCENE), type=Scene)
    assert sent.ball[0].position == SCENE.ball[0].position


def test_a_stretched_scene_keeps_a_ball_on_its_surface():
    wall, ball = {"points": [[0, 0], [4, 6]]}, {"on": "wall1", "along": math.sqrt(13)}
    scene = stretched(load({"world": {"stretch": True}, "wall": [wall], "ball": [ball]}), 32 / 9)
    assert scene.ball[0].position == approx((4 - 0.25 * 0.6, 3 + 0.25 * 0.8))

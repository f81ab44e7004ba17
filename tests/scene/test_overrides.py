"""`--set` and `--sweep`: what a path and a value mean, and how mistakes are named."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.scene.errors import SceneError
from termbounce.scene.loading import loads
from termbounce.scene.overrides import combinations, overridden, parse_sweep
from termbounce.scene.validation import TABLES

TEXT = """
title = "Lab"
world = { gravity = [0, -9], size = [16, 9] }
ball = [
    { name = "e=0.9", position = [1, 1], mass = 1 },
    { name = "мяч", position = [2, 1], mass = 2, color = "red" },
    { name = "twin", position = [3, 1], radius = 0.3 },
    { name = "twin", position = [4, 1], radius = 0.3 },
    { name = "1", position = [15, 1], mass = 5 },
]
wall = [
    { points = [[0, 0], [1, 1]], friction = 0.1 },
    { points = [[2, 0], [3, 1]], motion = { drive = "swing", period = 2 } },
]
link = [{ ends = ["мяч", [2, 4]], length = 3 }]
"""
SCENE = loads(TEXT)


@pytest.mark.parametrize(
    ("override", "before", "after"),
    [
        ("world.gravity=[0,-1.62]", "[0, -9]", "[0, -1.62]"),
        (" world . gravity.2 = -1 ", "[0, -9]", "[0, -1]"),
        ('ball."e=0.9".mass=7', "mass = 1", "mass = 7"),
        ("ball.1.mass=7", "mass = 1", "mass = 7"),
        ("ball.'1'.mass=7", "mass = 5", "mass = 7"),
        ("ball.мяч.mass=1e3", "mass = 2", "mass = 1000"),
        ("ball.twin.radius=0.5", "0.3", "0.5"),
        ("ball.2.color=#ff8800", '"red"', '"#ff8800"'),
        ("title=My lab, mark 2", '"Lab"', '"My lab, mark 2"'),
        ("wall.wall1.friction=0", "friction = 0.1", "friction = 0"),
        ("wall.1.points.2=[5, 5]", "[1, 1]], f", "[5, 5]], f"),
        ("wall.2.motion.drive=Once", '"swing"', '"once"'),
        ("wall.2.motion={drive='swing', period=3}", "period = 2", "period = 3"),
        ("view.trails=2", 'title = "Lab"', 'title = "Lab"\nview.trails = 2'),
    ],
)
def test_an_override_means_the_same_as_editing_the_file(override, before, after):
    assert overridden(SCENE, [override]) == loads(TEXT.replace(before, after))
    assert loads(TEXT) == SCENE


def test_overrides_are_checked_together_and_the_later_wins():
    overrides = ["ball.1.position=[30, 1]", "world.size=[20, 9]", "world.size.1=40"]
    overrides += ["wall.1.motion.drive=once", "wall.1.motion.period=4"]
    scene = overridden(SCENE, overrides)
    assert (scene.world.size, scene.ball[0].position) == ((40, 9), (30, 1))
    assert scene.wall[0].motion.period == 4


@pytest.mark.parametrize(
    ("override", "phrase"),
    [
        ("world.gravty=1", "Did you mean world.gravity?"),
        ("wrld.gravity=1", "Did you mean world.gravity?"),
        ("gravity=[0, 1]", "Did you mean world.gravity?"),
        ("balls.twin.mass=1", "Did you mean ball.twin.mass?"),
        ("ball.Twin.mass=1", "Did you mean ball.twin.mass?"),
        ("ball.e09.mass=1", 'Did you mean ball."e=0.9".mass?'),
        ("ball.1.bounce=1", "Did you mean ball.1.restitution?"),
        ("wall.2.motion.priod=1", "Did you mean wall.2.motion.period?"),
        ("ball.mass=1", "ball.NAME.mass or ball.1.mass"),
        ("ball.0.mass=1", "from 1 to 5"),
        ("peg.1.radius=1", "no [[peg]]"),
        ("world=1", "a whole table"),
        ("world.gravity.3=1", "numbered 1 to 2"),
        ("world.gravity", "PATH=VALUE"),
        ("world.gravity=", "PATH=VALUE"),
        ("ball.e=0.9.mass=2", "Quote a name"),
        ("ball.1.mass=0,5", "not a comma"),
        ("world.gravity=0,-1", "square brackets"),
        ("world.gravity=" + "[" * 5000, "nested too deeply"),
        ("ball.1.mass=-1", "with ball.1.mass=-1: [[ball]] number 1, mass: -1 is out of range"),
        ("ball.1.mass=heavy", '"heavy" is not a number'),
        ("world.size=[10, 9]", "[[ball]] number 5, position"),
        ("world.edges=wrap", "a link has no meaning"),
        ("ball.2.position.2=0", "cannot reach"),
        ("ball.2.name=other", 'no body is named "мяч"'),
    ],
)
def test_a_mistake_is_named(override, phrase):
    with pytest.raises(SceneError) as caught:
        overridden(SCENE, [override])
    assert phrase in str(caught.value)


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("15:45:15", (15, 30, 45)),
        ("10:20:30", (10,)),  # to TOML, a time of day
        ("0:0.3:0.1", (0, 0.1, 0.2, 0.3)),
        ("1:0:-.5", (1, 0.5, 0)),
        ("1e3:2e3:1e3", (1000, 2000)),
        ("[[0, -1], [0, -2]]", ([0, -1], [0, -2])),
        ("['open', 'wrap']", ("open", "wrap")),
    ],
)
def test_the_values_of_a_sweep(typed, values):
    assert parse_sweep(f"a.b={typed}").values == values


def test_several_sweeps_give_every_combination_in_order():
    runs = combinations([parse_sweep("a=1:2:1"), parse_sweep("b=[5, 6]")])
    assert [[each.value for each in run] for run in runs] == [[1, 5], [1, 6], [2, 5], [2, 6]]


@pytest.mark.parametrize(
    ("sweeps", "phrase"),
    [
        (["a=[]"], "no values"),
        (["a=1,2,3"], "FROM:TO:STEP"),
        (["a=1:5"], "FROM:TO:STEP"),
        (["a=5:1:1"], "empty"),
        (["a=1:5:0"], "empty"),
        (["a=0:1e99:1e-99"], "too many"),
        (["a=0:100:1", "b=0:100:1"], "10,201 runs are too many"),
        (["a=[1]", "'a'=[2]"], "swept twice"),
    ],
)
def test_an_empty_or_enormous_sweep_is_refused(sweeps, phrase):
    with pytest.raises(SceneError, match=phrase) as caught:
        combinations([parse_sweep(text) for text in sweeps])
    assert len(str(caught.value)) < 200


PARTS = [*TABLES, "title", "twin", "motion", "points", "ends", "mass", "size", *"12\"'#"]
VALUES = ["1", "[1, 2]", "{}", "{ drive = 1 }", "x", "'", "nan", "1979-05-27", "\udcff"]


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=5), st.sampled_from(VALUES))
def test_any_path_gives_a_scene_or_a_cure(parts, value):
    try:
        scene = overridden(SCENE, [f"{'.'.join(parts)}={value}"])
    except SceneError as error:
        assert error.cure
    else:
        assert len(scene.ball) == len(SCENE.ball)

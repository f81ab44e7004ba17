"""Named columns, and times that go with a scene's time scale."""

import json

import pytest
from pytest import approx

from termbounce import SceneError, World, loads

FALL = "[[ball]]\nname = '=a'\nposition = [3, 8]\n[[ball]]\nposition = [5, 8]\nmass = 2\n"
SLOW = "[world]\ntime_scale = 1e-3\n" + FALL


def test_named_columns_come_in_the_order_asked_and_may_mix_in_totals(termbounce, scene_file):
    words = "run", scene_file(FALL), "--seconds", 0, "--columns", "X, name,potential", "--format"
    assert termbounce(*words, "csv").out == "x,name,potential\n3.0,'=a,235.44\n5.0,,235.44\n"
    assert termbounce(*words, "table").out.split()[:6] == [
        "x",
        "name",
        "potential",
        "3",
        "=a",
        "235.44",
    ]
    first = json.loads(termbounce(*words, "jsonl").out.splitlines()[0])
    assert first == {"x": 3, "name": "=a", "potential": approx(3 * 9.81 * 8)}


def test_totals_alone_make_one_row_a_sample():
    table = World(loads(FALL)).run(0.2, columns=["t", "kinetic"])
    assert table["kinetic"] == approx(1.5 * (9.81 * table["t"]) ** 2)
    assert table["t"] == approx([0, 0.1, 0.2])


def test_events_have_named_columns_too(termbounce, scene_file):
    words = "--events", "--until", "impact", "--columns", "with,ball", "--format", "csv"
    assert termbounce("run", scene_file(FALL), *words).out.startswith("with,ball\nedges,0\n")


@pytest.mark.parametrize(
    ("keys", "phrase"),
    [
        ({"columns": "t,kinetc"}, 'Did you mean "kinetic"'),
        ({"columns": "t,x", "balls": False}, "a body's column"),
        ({"columns": "t,acceleration"}, "give ax,ay"),
        ({"columns": "Velocity"}, "give vx,vy"),
        ({"columns": "position"}, "give x,y"),
        ({"columns": "momentum"}, "give momentum_x,momentum_y"),
        ({"columns": "velocity", "balls": False}, "a body's column"),
        ({"columns": []}, "names such as"),
        ({"seconds": 2000}, "to 1,000 s. That range goes with"),
    ],
)
def test_a_mistake_is_named(keys, phrase):
    with pytest.raises(SceneError, match=phrase):
        World(loads(SLOW)).run(**keys)


def test_the_usual_times_go_with_the_time_scale(termbounce, scene_file):
    world = World(loads(SLOW))
    assert world.run(balls=False)["t"] == approx([n * 1e-4 for n in range(101)])
    world.step()
    assert world.time == approx(1e-2 + 1e-3 / 60)
    sweep = "--sweep", "world.time_scale=[1e-6,1e-2]", "--columns", "t", "--format", "csv"
    rows = termbounce("run", scene_file(FALL), *sweep).out.split()
    assert [float(rows[at].split(",")[1]) for at in (101, 202)] == approx([1e-5, 0.1])


def test_a_table_of_small_things_keeps_their_figures(termbounce, scene_file):
    out = termbounce("run", scene_file(SLOW), "--seconds", 1e-4, "--format", "table").out
    assert "-0.000981" in out


PINNED = """
bar = [{ name = "rod", points = [[6, 6], [8, 6]], mass = 4 }]
joint = [{ name = "pin", bodies = ["rod"], position = [6, 6], breaks = 20 }]
"""


def test_a_joints_columns_stay_after_it_breaks():
    world = World(loads(PINNED), events=True)
    table = world.run(0.6, 0.6, columns="joint_pin_y,ay,shape")
    assert table["joint_pin_y"] == approx([9.81, 0], rel=1e-3)
    assert table["ay"] == approx([-0.75 * 9.81, -9.81], rel=1e-3)
    assert list(table["shape"]) == ["bar"] * 2
    assert [(event["kind"], event["with"]) for event in world.events] == [("break", "pin")]


def test_a_law_that_fails_stops_the_run_with_a_message(termbounce, scene_file):
    path = scene_file(FALL + "force = ['sqrt(0.5 - t)', 0]")
    status, out, err = termbounce("run", path, "--columns", "t", "--format", "csv")
    assert (status, out.split()[:2]) == (2, ["t", "0.0"])
    assert '"sqrt(0.5 - t)" has no value at t = 0.5' in err

"""`run` with --set, --until and --events, and the columns of measurements."""

import csv
import io
import json
import math
import tracemalloc

import pytest
from pytest import approx

from termbounce import World, loads

G = 9.81
DROP = """
[[ball]]
name = "first"
position = [3, 8]

[[gate]]
name = "beam"
points = [[2, 3], [4, 3]]
"""
PAIR = """
[world]
gravity = [0, 0]

[[ball]]
position = [4, 4]
velocity = [3, 0]
mass = 2
restitution = 1

[[ball]]
name = "target"
position = [6, 4]
restitution = 1

[[drain]]
name = "gate"
region = [[10, 3], [11, 5]]
"""
SCALES = """
[[ball]]
position = [3, 2.25]
mass = 2

[[wall]]
name = "shelf"
points = [[1, 2], [5, 2]]

[[ball]]
name = "bob"
position = [9, 5]

[[link]]
name = "cord"
ends = ["bob", [9, 7]]
"""


@pytest.fixture
def run(termbounce, scene_file):
    def call(scene, options):
        status, out, err = termbounce("run", scene_file(scene), *options.split())
        assert (status, err) == (0, "")
        if "csv" in options:
            return list(csv.DictReader(io.StringIO(out)))
        return [json.loads(line) for line in out.splitlines()] if "table" not in options else out

    return call


def test_events_come_at_their_exact_instants(run):
    crossing, impact = run(DROP, "--events --seconds 1.3")
    at_gate, at_floor = math.sqrt(2 * G * 5), math.sqrt(2 * G * 7.75)
    alone = {"ball": 0, "other": None, "other_velocity_in": None, "other_velocity_out": None}
    assert crossing == alone | {
        "t": approx(at_gate / G, abs=1e-12),
        "kind": "gate",
        "with": "beam",
        "position": approx([3, 3]),
        "normal": None,
        "impulse": None,
        "velocity_in": approx([0, -at_gate]),
        "velocity_out": approx([0, -at_gate]),
    }
    assert impact == alone | {
        "t": approx(at_floor / G, abs=1e-9),
        "kind": "impact",
        "with": "edges",
        "position": approx([3, 0.25]),
        "normal": approx([0, 1]),
        "impulse": approx(1.8 * at_floor),
        "velocity_in": approx([0, -at_floor]),
        "velocity_out": approx([0, 0.8 * at_floor]),
    }


def test_two_balls_make_one_row_of_csv(run):
    impact, drained = run(PAIR, "--events --seconds 2 --format csv")
    assert ",".join(impact) == (
        "t,kind,ball,other,with,position_x,position_y,normal_x,normal_y,impulse,"
        "velocity_in_x,velocity_in_y,velocity_out_x,velocity_out_y,"
        "other_velocity_in_x,other_velocity_in_y,other_velocity_out_x,other_velocity_out_y"
    )
    t, *texts = list(impact.values())[:5]
    assert (float(t), texts) == (approx(0.5), ["impact", "0", "1", ""])
    numbers = [float(cell) for cell in list(impact.values())[5:]]
    assert numbers == approx([5.5, 4, -1, 0, 4, 3, 0, 1, 0, 0, 0, 4, 0])
    assert float(drained["t"]) == approx(1.5)
    empty = "other", "normal_x", "normal_y", "impulse", "other_velocity_out_y"
    assert [drained[key] for key in ("kind", "with", *empty)] == ["drain", "gate"] + [""] * 5


def test_the_events_of_one_step_are_not_all_held_at_once(run, monkeypatch):
    scene = """
    world = { size = [2.5, 2], gravity = [0, 0] }
    ball = [{ position = [1.25, 1], velocity = [40000, 0], restitution = 1 }]
    """
    run(scene, "--events --seconds 0.02")  # so that imports are not counted
    counts = []
    monkeypatch.setattr("termbounce.commands.run.write", lambda out: counts.append(out.count(10)))
    tracemalloc.start()
    try:
        run(scene, "--events --seconds 1 --rate 1")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sum(counts) == 40_000 / 2
    assert peak < 2e6  # bytes; the lines alone come to 5e6


def test_printing_events_as_they_come_changes_none_of_them(run):
    scene = "[[swarm]]\ncount = 100\nspeed = 20"
    world = World(loads(scene), events=True)
    world.run(2, 1, rate=1)
    assert len(world.events) > 1000
    assert run(scene, "--events --seconds 2 --rate 1") == world.events


def test_the_table_of_events(run):
    heading, impact, _ = run(PAIR, "--events --seconds 2 --format table").splitlines()
    assert " ".join(impact.split()) == "0.500000 impact 0 ball 1 5.500 4.000 3.000 1.000 4.000"
    assert len(heading) == len(impact) <= 80


def test_csv_of_no_events_is_a_header(termbounce, scene_file):
    assert termbounce("run", scene_file(""), "--events", "--format", "csv").out.count("\n") == 1


@pytest.mark.parametrize(
    ("scene", "what", "t"),
    [
        (DROP, "gate", math.sqrt(2 * 5 / G)),
        (DROP, "beam", math.sqrt(2 * 5 / G)),
        (DROP, "first", math.sqrt(2 * 5 / G)),
        (DROP, "Impact", math.sqrt(2 * 7.75 / G)),
        (DROP, "edges", math.sqrt(2 * 7.75 / G)),
        (DROP + "[[wall]]\npoints = [[1, 6], [5, 6]]", "wall1", math.sqrt(2 * 1.75 / G)),
        (PAIR, "target", 0.5),
        (PAIR, "drain", 1.5),
    ],
)
def test_until_ends_at_the_instant_of_the_event(run, scene, what, t):
    assert run(scene, f"--until {what}")[-1]["t"] == approx(t, abs=1e-9)
    assert run(scene, f"--until {what} --events")[-1]["t"] == approx(t, abs=1e-9)


def test_until_knows_a_ball_that_is_emitted_and_strikes_in_one_step(run):
    scene = '[[emitter]]\nname = "shot"\nposition = [15, 5]\nvelocity = [100, 0]\nrate = 3'
    assert len(run(scene, "--until shot --events --rate 1")) == 1


def test_until_a_ball_reaches_its_pulley(run):
    scene = """
        ball = [{name = "a", position = [7, 6], mass = 3},
                {name = "b", position = [9, 5], mass = 1}]
        link = [{kind = "string", ends = ["a", "b"], over = [[7, 8], [9, 8]]}]
    """
    assert run(scene, "--until pulley")[-1]["t"] == approx(math.sqrt(2 * 2.75 / (G / 2)), rel=1e-4)


def test_until_rest(run):
    last = run(DROP, "--until rest --set ball.1.restitution=0")[-1]
    assert last["asleep"] == 1
    assert (last["t"], last["kinetic"]) == approx((math.sqrt(2 * 7.75 / G), 0))


def test_seconds_bound_until_and_the_four_words_win_over_names(termbounce, scene_file):
    status, out, err = termbounce("run", scene_file(PAIR), "--until", "gate", "--seconds", 2)
    assert (status, json.loads(out.splitlines()[-1])["t"]) == (0, 2)
    assert err == "termbounce: --seconds ran out at 2 s, before any gate\n"


def test_until_suggests_the_name(termbounce, scene_file):
    status, out, err = termbounce("run", scene_file(DROP), "--until", "baem", "--format", "csv")
    assert (status, out) == (2, "")
    assert 'Did you mean "beam"?' in err


def test_set_changes_the_run_and_not_the_file(termbounce, scene_file):
    path = scene_file(DROP)
    words = "--set", "world.gravity=[0, -2]", "--set", "ball.first.mass=3", "--seconds", 1
    last = json.loads(termbounce("run", path, *words).out.splitlines()[-1])
    assert last["momentum"] == approx([0, -6])
    assert path.read_text() == DROP


@pytest.mark.parametrize("command", [[], ["run"], ["check"], ["picture", "-o", "never.svg"]])
def test_every_command_checks_set(termbounce, scene_file, command):
    status, out, err = termbounce(*command, scene_file(DROP), "--set", "ball.frist.mass=2")
    assert (status, out) == (2, "")
    assert "Did you mean ball.first.mass?" in err


def test_a_shelf_and_a_cord_report_the_weights_that_they_hold(run):
    last = run(SCALES, "--seconds 5")[-1]
    assert last["impulses"] == approx({"edges": 0, "shelf": 2 * G * 5})
    assert last["links"] == [{"name": "cord", "length": approx(2), "force": approx(G)}]
    assert last["center_of_mass"] == approx([5, 9.5 / 3])


@pytest.mark.parametrize(
    ("option", "more"),
    [
        ("", {}),
        (
            "--columns all",
            {"impulse_edges": 0, "center_of_mass_x": 5, "center_of_mass_y": 9.5 / 3}
            | dict.fromkeys(("error", "angular_momentum", "force_edges_x", "force_edges_y"), 0)
            | {"force_shelf_x": 0, "force_shelf_y": 2 * G},
        ),
    ],
)
def test_measurements_follow_the_released_columns(run, option, more):
    cells = list(run(SCALES, f"--seconds 1 --no-balls --format csv {option}")[-1].items())
    wanted = {"impulse_shelf": 2 * G, "force_cord": G} | more
    assert cells[13][0] == "asleep"
    assert [(key, float(cell)) for key, cell in cells[14:]] == [
        (key, approx(value, rel=1e-6, abs=1e-9)) for key, value in wanted.items()
    ]
    table = run(SCALES, f"--seconds 1 --no-balls --format table {option}")
    assert table.splitlines()[0].split()[-len(wanted) :] == list(wanted)


def test_columns_stay_when_their_things_have_gone(run):
    scene = """
        ball = [{ name = "bob", position = [10, 7] }]
        link = [{ name = "cord", ends = ["bob", [8, 7]] }]
        drain = [{ region = [[7, 4], [9, 6]] }]
    """
    last = run(scene, "--seconds 2 --no-balls --columns all --format csv")[-1]
    assert (last["count"], last["force_cord"], last["center_of_mass_x"]) == ("0", "0.0", "")

"""What a scene does where it says nothing, against closed forms."""

import cmath
import math

import pytest
from pytest import approx

from termbounce import SceneError, World, load, loads
from termbounce.scene import limits

G = 9.81
ROAD = [[0, 1], [16, 1]]
RAMP = [[2, 7], [10, 1]]
RAMP_UP = 0.6 + 0.8j


def start_of(position, ball=(), **tables):
    world = World(load({"ball": [{"position": position, **dict(ball)}], **tables}))
    return complex(*world.positions[0])


@pytest.mark.parametrize(
    ("road", "block", "counts"),
    [(0.6, None, 0.6), (0.6, 0.3, 0.3), (0.3, 0.6, 0.3), (None, 0.6, 0.6), (None, None, 0.2)],
)
def test_a_block_stops_where_and_when_the_friction_that_counts_says(road, block, counts):
    ball = {"position": [1, 1], "velocity": [5, 0], "rolls": False, "friction": block}
    world = World(load({"wall": [{"points": ROAD, "friction": road}], "ball": [ball]}))
    table = world.run(until="rest")
    assert table["x"][-1] == approx(1 + 25 / (2 * counts * G))
    assert table["t"][-1] == world.time == approx(5 / (counts * G))
    assert list(table["t"]) == sorted(set(table["t"]))


@pytest.mark.parametrize(("floor", "ball", "counts"), [(0.95, None, 0.95), (0.95, 0.5, 0.5)])
@pytest.mark.parametrize("method", ["continuous", "discrete"])
def test_a_stated_restitution_beats_the_default(floor, ball, counts, method):
    ball = {"position": [8, 2], "velocity": [0, -2], "restitution": ball, "method": method}
    wall = {"points": ROAD, "restitution": floor}
    world = World(load({"world": {"gravity": [0, 0]}, "wall": [wall], "ball": [ball]}))
    assert world.run(1)["vy"][-1] == approx(2 * counts)


def test_a_disc_rolls_down_a_gentle_slope_as_the_textbook_says():
    end = 1 + 6j + cmath.rect(12, math.radians(-4))
    wall, ball = {"points": [[1, 6], [end.real, end.imag]]}, {"position": [2, 6]}
    table = World(load({"wall": [wall], "ball": [ball]})).run(1)
    assert math.hypot(table["vx"][-1], table["vy"][-1]) == approx(G * math.sin(math.pi / 45) / 1.5)


def test_what_is_stated_to_be_elastic_keeps_its_energy():
    gas = {"swarm": [{"count": 30, "speed": 6, "restitution": 1}]}
    wall = {"points": ROAD, "restitution": 1}
    bounce = {"wall": [wall], "ball": [{"position": [2, 3], "velocity": [2, 0]}]}
    for scene in gas, bounce:
        energy = World(load(scene)).run(3, balls=False)["energy"]
        assert energy[-1] == approx(energy[0], rel=1e-9)


@pytest.mark.parametrize("points", [RAMP, RAMP[::-1]])
@pytest.mark.parametrize(("height", "side"), [(0, 1), (0.1, 1), (-0.1, -1)])
def test_a_ball_is_set_down_on_the_side_of_its_centre_or_against_gravity(points, height, side):
    typed = 6 + 4j + height * RAMP_UP
    start = start_of([typed.real, typed.imag], wall=[{"points": points}])
    assert start == approx(6 + 4j + side * 0.25 * RAMP_UP)


def test_a_one_way_surface_sets_down_only_on_its_solid_side():
    hanging = [{"points": RAMP[::-1], "one_way": True}]
    assert start_of([6, 4], wall=hanging) == approx(6 + 4j - 0.25 * RAMP_UP)
    assert start_of([6, 4.1], wall=hanging) == 6 + 4.1j


@pytest.mark.parametrize(
    ("typed", "tables", "start"),
    [
        ([0, 0], {}, 0.25 + 0.25j),
        ([8, 2], {"wall": [{"points": [[5, 6], [8, 2], [11, 6]]}]}, 8 + (2 + 0.25 / 0.6) * 1j),
        ([8, 4], {"peg": [{"position": [8, 4], "radius": 1}]}, 8 + 5.25j),
        ([8, 1], {"arc": [{"position": [8, 4], "radius": 3}]}, 8 + 1.25j),
        ([8, 7], {"arc": [{"position": [8, 4], "radius": 3}]}, 8 + 7.25j),
        ([8, 7], {"arc": [{"position": [8, 4], "radius": 3, "angles": [180, 0]}]}, 8 + 7j),
        ([8, 0.1], {"wall": [{"points": [[0, 0.3], [16, 0.3]]}]}, 8 + 0.1j),  # no room
    ],
)
def test_it_is_set_down_in_corners_and_on_curves(typed, tables, start):
    assert start_of(typed, **tables) == approx(start, abs=1e-3)


def test_a_ball_thrown_from_the_ground_has_its_whole_range():
    world = World(load({"ball": [{"position": [2, 0], "speed": 9, "angle": 12}]}))
    assert world.run(until="impact")["x"][-1] == approx(2 + 81 * math.sin(math.radians(24)) / G)


def test_a_world_that_starts_at_rest_ends_there():
    assert list(World(load({"ball": [{"position": [2, 0]}]})).run(until="rest")["t"]) == [0]


def test_only_a_spring_may_have_no_length():
    ball = {"name": "bob", "position": [9, 4]}
    link = {"kind": "spring", "ends": ["bob", [8, 4]], "length": 0, "stiffness": math.pi**2}
    scene = {"world": {"gravity": [0, 0]}, "ball": [ball]}
    assert World(load(scene | {"link": [link]})).run(1)["x"][-1] == approx(7, abs=1e-3)
    with pytest.raises(SceneError, match="Only a spring's may be 0"):
        load(scene | {"link": [{"ends": link["ends"], "length": 0}]})


@pytest.mark.parametrize("typed", ["5x10^3", "5 × 10^3", "5*10**3", "5×10³"])
def test_a_power_of_ten_is_not_taken_for_a_unit(typed):
    with pytest.raises(SceneError, match="Write a power of ten with e: 5e3"):
        loads(f"[[ball]]\nmass = {typed}")


def test_the_limit_on_rows_holds_for_a_run_of_unknown_length(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    for scene, until in (
        ({"swarm": [{"count": 9}]}, "gate"),
        ({"emitter": [{"position": [8, 8]}]}, None),
    ):
        with pytest.raises(SceneError, match="rows are too many"):
            World(load(scene)).run(1000, until=until)


def test_the_limit_on_escape_speed_holds_for_a_ball_that_is_added():
    world = World(load({"world": {"attraction": 1e12}}))
    with pytest.raises(SceneError, match="mass: its escape speed"):
        world.add_ball((8, 4), mass=1e12)

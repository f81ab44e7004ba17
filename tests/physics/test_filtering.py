"""Surfaces that give way: one that lies under a patch, and one that carries a hinge."""

import math

import pytest
from msgspec.structs import replace
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    G,
    ball,
    bar,
    box,
    events,
    gate,
    heading,
    joint,
    link,
    motion,
    on,
    peg,
    pendulum_period,
    period_of,
    run,
    until_still,
    wall,
    world,
)

PLAIN = {"friction": None, "restitution": None}
BLOCKS = {  # the box is flat, so that friction shifts no load to its front
    "box": lambda at, speed, **keys: box(at + 0.005j, 0.5 + 0.01j, speed, **keys),
    "ball": lambda at, speed, **keys: ball(at + 0.05j, speed, radius=0.05, rolls=False, **keys),
    "ticked ball": lambda at, speed, **keys: BLOCKS["ball"](at, speed, damping=1e-9, **keys),
}


@pytest.mark.parametrize("friction", [0, 0.1, 0.5])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_road_along_the_floor_bears_the_whole_load_and_gives_its_own_friction(block, friction):
    road = wall(0, 16, friction=friction, name="road")
    simulation = world(BLOCKS[block](1, 6, mass=2, **PLAIN), road, gravity=EARTH)
    assert run(simulation, 1).velocity == approx([6 - friction * G], rel=1e-4)
    assert simulation.surface_forces() == approx({"edges": 0, "road": 2 * G * (1j - friction)})


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("under", ["ice on the floor", "earlier wall", "later wall"])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_rough_patch_takes_the_work_of_its_friction(block, under, way):
    level = 0 if under == "ice on the floor" else 2j
    patch, ice = wall(level + 6, level + 10, friction=0.3), wall(level + 16, level, friction=0)
    walls = [ice, patch] if under == "earlier wall" else [patch, ice]
    body = BLOCKS[block](level + 8 - 4 * way, 6 * way, **PLAIN)
    simulation = world(body, *walls, gravity=EARTH)
    speed = run(simulation, 1.7).velocity[0]
    assert speed == approx(way * math.sqrt(36 - 2 * 0.3 * G * 4), rel=1e-3)


@pytest.mark.parametrize("length", [0.5, 2, 3])
@pytest.mark.parametrize(
    "ice", [[(1j, 16 + 1j)], [(1j, 5 + 1j), (7 + 1j, 16 + 1j)]], ids=["under", "on each side"]
)
def test_a_flat_box_of_any_length_loses_the_same_work_to_a_rough_stretch(ice, length):
    walls = [wall(5 + 1j, 7 + 1j, friction=0.5), *(wall(*ends, friction=0) for ends in ice)]
    simulation = world(box(2 + 1.005j, length + 0.01j, 5, **PLAIN), *walls, gravity=EARTH)
    assert run(simulation, 2.5).velocity == approx([math.sqrt(25 - 2 * G)], rel=1e-3)


@pytest.mark.parametrize("start", [3, 5], ids=["under it", "ahead of it"])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_patch_that_is_laid_in_mid_run_is_felt(block, start):
    simulation = world(BLOCKS[block](2, 4, **PLAIN), wall(0, 16, friction=0), gravity=EARTH)
    run(simulation, 0.5)
    simulation.add_surface(wall(start, 15, friction=0.2))
    balls = run(simulation, 1)
    rough = balls.position[0].real - max(start, 4)
    assert balls.velocity[0] ** 2 == approx(16 - 2 * 0.2 * G * rough, rel=2e-3)


@pytest.mark.parametrize("level", [0, 2j])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_belt_along_the_floor_or_a_table_carries_what_lies_on_it(block, level):
    belt = wall(level + 2, level + 9, friction=0.5, motion=motion("steady", 1, 1))
    body = BLOCKS[block](level + 6, 0, **PLAIN)
    simulation = world(body, belt, wall(2j, 16 + 2j), gravity=EARTH)
    assert run(simulation, 0.1).velocity == approx([0.05 * G], rel=1e-4)
    assert run(simulation, 0.5).velocity == approx([1], rel=1e-4)


def test_a_ball_that_slides_onto_a_belt_is_stopped_and_carried_back():
    belt = wall(8, 16, friction=0.5, motion=motion("steady", 1, -1))
    simulation = world(BLOCKS["ball"](2, 2, **PLAIN), belt, wall(0, 16, friction=0), gravity=EARTH)
    assert run(simulation, 2.3).velocity == approx([2 - 0.5 * G * 0.3], rel=1e-2)
    assert run(simulation, 0.7).velocity == approx([-1], rel=1e-4)


def test_a_ball_crosses_from_the_floor_to_a_patch_and_back_exactly():
    simulation = world(BLOCKS["ball"](2, 6, **PLAIN), wall(4, 7, friction=0), gravity=EARTH)
    assert until_still(simulation, 5)
    assert simulation.balls.position.real == approx([2 + 3 + 36 / (2 * 0.2 * G)], rel=1e-8)


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_body_bounces_on_the_patch_and_not_on_what_is_under_it(block, is_first):
    walls = [wall(4 + 1j, 6 + 1j, restitution=0.5, name="mat"), wall(1j, 16 + 1j, restitution=0.9)]
    simulation = world(
        BLOCKS[block](5 + 3j, 0, **PLAIN), *walls[:: 2 * is_first - 1], gravity=EARTH
    )
    [impact] = events(simulation, 0.7)
    speed = 0.5 * math.sqrt(2 * G * 2) - G * (0.7 - math.sqrt(4 / G))
    assert (impact.against, simulation.balls.velocity[0]) == ("mat", approx(1j * speed))


@pytest.mark.parametrize(("x", "walls"), [(0, []), (2, [(2, 2 + 9j)]), (2, [(2, 2 + 4j)])])
def test_a_boom_hinged_on_a_wall_is_held_by_its_hinge_and_cable_alone(x, walls):
    foot, tip = x + 4j, x + 4 + 4j
    simulation = world(
        bar(foot, tip, mass=20, name="boom", friction=0.5),
        joint("hinge", "boom", position=foot),
        link("string", on("boom", tip), x + 7j),
        *(wall(*ends) for ends in walls),
        gravity=EARTH,
    )
    assert until_still(simulation, 2) and not simulation.trouble
    assert simulation.links()[0].force == approx(10 * G * 5 / 3, rel=1e-4)
    assert simulation.joints()[0].force == approx(10 * G * (4 / 3 + 1j), rel=1e-4)


@pytest.mark.parametrize(
    ("hook", "mount"),
    [(8 + 9j, []), (8 + 6j, [wall(2 + 6j, 14 + 6j)]), (8 + 6j, [peg(8 + 6j, 0.1)])],
)
def test_a_bar_swings_freely_from_a_hinge_on_a_ceiling_or_a_peg(hook, mount):
    rod = bar(hook, hook + 1.5 * heading(-45), name="rod", friction=0.5, restitution=0.5)
    pivot, below = joint("hinge", "rod", position=hook), gate(8, hook - 0.2j)
    simulation = world(rod, pivot, below, *mount, gravity=EARTH)
    assert period_of(events(simulation, 6, "gate")) == approx(pendulum_period(1, 45), rel=1e-4)
    assert simulation.ledger.lost == approx(0, abs=1e-6) and not simulation.trouble


@pytest.mark.parametrize(("foot", "ground"), [(8, []), (8 + 2j, [wall(2j, 16 + 2j)])])
def test_a_pole_hinged_on_the_ground_falls_on_it_and_lies_there(foot, ground):
    pole = bar(foot, foot + 2 * heading(60), name="pole", friction=0.5, restitution=0.3)
    simulation = world(pole, joint("hinge", "pole", position=foot), *ground, gravity=EARTH)
    first = events(simulation, 1)[0]
    lying = 0.01 / 2  # the sine of its angle when its round end touches
    spin = math.sqrt(3 * G * (heading(60).imag - lying) / 2)
    assert abs(first.velocity_in) == approx(spin, rel=1e-4)
    assert until_still(simulation, 5) and not simulation.trouble
    assert simulation.balls.position.imag == approx([foot.imag + lying], abs=1e-4)


def test_a_box_hinged_at_a_corner_on_the_floor_has_its_load_at_the_hinge():
    crate = box(8 + 1j, 1 + 2j, mass=10, name="crate", friction=0.5, force=(20, 0))
    simulation = world(crate, joint("hinge", "crate", position=8.5), gravity=EARTH)
    assert until_still(simulation, 2)
    assert simulation.surface_forces()["edges"].imag == approx(5 * G - 20, rel=1e-3)


@pytest.mark.parametrize(
    ("wheel", "top"),
    [
        (ball(8 + 4j, radius=1, spin=2, name="wheel"), 4j),
        (box(8 + 4j, 2 + 1j, spin=2, name="wheel"), 4j),
        (bar(7 + 4j, 9 + 4j, spin=2, name="wheel"), 7j),
    ],
)
def test_a_wheel_turns_freely_on_the_post_that_carries_its_axle(wheel, top):
    simulation = world(wheel, joint("hinge", "wheel"), wall(8, 8 + top), gravity=EARTH)
    assert run(simulation, 3).spin == approx([2]) and not simulation.trouble


@pytest.mark.parametrize("fulcrum", [wall(7.5, 8 + 1j, 8.5), wall(8, 8 + 1j), peg(8 + 0.9j, 0.1)])
@pytest.mark.parametrize(
    "plank",
    [box(8 + 1.05j, 4 + 0.1j), bar(6 + 1.05j, 10 + 1.05j, thickness=0.1)],
    ids=["box", "bar"],
)
def test_a_seesaw_hinged_over_its_fulcrum_tips_freely(plank, fulcrum):
    plank = replace(plank, name="plank", mass=12, torque=16, friction=0.5)
    simulation = world(plank, joint("hinge", "plank"), fulcrum, gravity=EARTH)
    assert run(simulation, 0.8).spin == approx([0.8 * 16 / (12 * plank.gyration)], rel=1e-6)
    assert simulation.joints()[0].force == approx(12j * G)


@pytest.mark.parametrize(("level", "pin"), [(3j, 8), (3j, 7.5), (0, 6), (0, 5)])
def test_a_hinged_bar_that_is_typed_along_a_table_or_the_floor_lies_on_it(level, pin):
    plank = bar(level + 5, level + 9, name="plank", restitution=0)
    pivot = joint("hinge", "plank", position=level + pin)
    simulation = world(plank, pivot, wall(2 + 3j, 8 + 3j), gravity=EARTH)
    assert until_still(simulation, 2) and not simulation.trouble
    assert simulation.balls.position == approx([level + 7 + 0.02j], abs=1e-5)


def test_a_bar_hinged_at_a_tables_edge_falls_on_the_table():
    plank = bar(8 + 3j + 3 * heading(150), 8 + 3j - heading(150), name="plank", restitution=0)
    pivot = joint("hinge", "plank", position=8 + 3j)
    simulation = world(plank, pivot, wall(2 + 3j, 8 + 3j), gravity=EARTH)
    assert until_still(simulation, 3) and not simulation.trouble
    assert simulation.balls.position.imag == approx([3 + 0.02 / 3], abs=1e-4)


def test_a_ladder_hinged_at_its_foot_keeps_the_angle_that_was_typed():
    ladder = bar(3, 4j, mass=5, name="ladder")
    simulation = world(ladder, joint("hinge", "ladder", position=3), gravity=EARTH)
    assert until_still(simulation, 2)
    assert simulation.surface_forces()["edges"] == approx(5 * G * 1.5 / 4, rel=1e-6)


def test_a_beam_welded_to_a_wall_is_held_by_the_weld_alone():
    beam = bar(2 + 4j, 5 + 4j, mass=4, name="beam")
    simulation = world(beam, joint("weld", "beam"), wall(2, 2 + 9j), gravity=EARTH)
    assert until_still(simulation, 2) and not simulation.trouble
    assert simulation.joints()[0].force == approx(4j * G)

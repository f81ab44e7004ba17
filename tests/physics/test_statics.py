"""Bodies that stand: ladders, beams, blocks on slopes and stacks, and when they give way."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from tests.physics.shapes import least_gap
from tests.physics.worlds import (
    EARTH,
    ERROR,
    PILE_ERROR,
    G,
    ball,
    bar,
    box,
    heading,
    joint,
    link,
    on,
    peg,
    polygon,
    run,
    until_still,
    wall,
    world,
    worst_error,
)

WOOD = {"restitution": 0, "friction": 0.6}
TOP = 2 + 8j  # of each slope


def ladder(degrees, thickness=0.001, **keys):
    """It is 4 m long and weighs 10 kg, and leans on a smooth wall."""
    top = 3 + thickness / 2 * (1 + 1j) + 4j * heading(degrees).imag
    rungs = bar(top, top + 4 * heading(-degrees), thickness=thickness, mass=10, **WOOD | keys)
    return world(rungs, wall(3, 3 + 9j, friction=0, name="wall"), gravity=EARTH)


@pytest.mark.parametrize("degrees", [45, 60, 85])
def test_a_smooth_wall_pushes_a_ladder_by_the_textbook_force_from_the_start(degrees):
    simulation = ladder(degrees)
    push = 10 * G / (2 * math.tan(math.radians(degrees)))
    for seconds in 0, 1 / 60, 0.2, 2:
        run(simulation, seconds)
        forces = simulation.surface_forces()
        assert (forces["wall"], forces["edges"]) == approx((push, 10j * G - push), rel=1e-3)
    assert simulation.is_still


def test_each_force_on_a_ladder_is_given_where_it_acts():
    simulation = ladder(60, thickness=0.2)
    centre, acting = simulation.balls.position[0], simulation.applied_forces(0)
    places = sorted(
        (each.point for each in acting if each.kind == "normal"), key=lambda at: at.real
    )
    assert places == approx([3 + (0.1 + 2 * 3**0.5) * 1j, 5.1], abs=1e-3)
    assert sum(each.force for each in acting) == approx(0, abs=1e-3 * G)
    moments = [((each.point - centre).conjugate() * each.force).imag for each in acting]
    assert sum(moments) == approx(0, abs=1e-2 * G)


@pytest.mark.parametrize("friction", [0.3, 0.8])
@pytest.mark.parametrize(("share", "slips"), [(1.001, False), (0.999, True)])
def test_a_ladder_slips_below_the_textbook_angle(share, slips, friction):
    simulation = ladder(math.degrees(math.atan(share / (2 * friction))), friction=friction)
    start = simulation.balls.position[0]
    moved = abs(run(simulation, 2.5).position[0] - start)
    assert moved > 0.05 if slips else moved < 1e-3


def test_a_smooth_ladder_leaves_the_wall_at_two_thirds_of_its_height():
    """From then on nothing pushes it sideways."""
    simulation, height = ladder(70, friction=0), 4 * heading(70).imag
    assert worst_error(simulation, 1.1) < ERROR
    turning = math.sqrt(G * height) / 4
    assert simulation.balls.velocity[0].real == approx(turning * height / 3, rel=1e-3)


@pytest.mark.parametrize(("place", "load"), [(5.5, 3), (9.5, 40), (10.5, 8), (6, 2000)])
def test_two_pegs_share_a_beam_and_its_load_by_moments(place, load):
    beam = bar(4 + 3j, 11 + 3j, thickness=0.1, mass=5, **WOOD)
    pegs = peg(5 + 2.75j, 0.2, name="left"), peg(10 + 2.75j, 0.2, name="right")
    crate = box(place + 3.3j, 0.5 + 0.5j, mass=load, **WOOD)
    simulation = world(beam, crate, *pegs, gravity=EARTH)
    right = G * (5 * 2.5 + load * (place - 5)) / 5
    for seconds in 0, 0.1, 2:
        run(simulation, seconds)
        forces = simulation.surface_forces()
        assert (forces["left"].imag, forces["right"].imag) == approx(
            (G * (5 + load) - right, right), rel=1e-3
        )
    assert simulation.is_still


def test_a_boom_on_a_hinge_and_a_cable_holds_a_sign():
    boom = bar(2 + 5j, 6 + 5j, mass=8, name="boom")
    cable = link("string", on("boom", 6 + 5j), 2 + 8j)
    sign = ball(5 + 4j, mass=20, name="sign"), link("string", "sign", on("boom", 5 + 5j))
    simulation = world(boom, cable, *sign, joint("hinge", "boom", position=2 + 5j), gravity=EARTH)
    tension = G * (8 * 2 + 20 * 3) / (4 * 0.6)
    for seconds in 0, 2:
        run(simulation, seconds)
        assert simulation.links()[0].force == approx(tension, rel=1e-3)
        assert simulation.joints()[0].force == approx(28j * G + tension * (0.8 - 0.6j), rel=1e-3)
    assert simulation.is_still


def on_a_slope(tangent, size, surface=(), **keys):
    degrees = math.degrees(math.atan(tangent))
    down = heading(-degrees)
    block = box(TOP + (1 + 0.5j * size.imag) * down, size, rotation=-degrees, **WOOD | keys)
    return world(block, wall(TOP, TOP + 12 * down, **dict(surface)), gravity=EARTH), down


@pytest.mark.parametrize("stated_on", ["box", "both"])
@pytest.mark.parametrize(("share", "slides"), [(0.999, False), (1.001, True)])
def test_a_box_slides_past_its_static_friction_and_then_feels_the_kinetic(share, slides, stated_on):
    grip = {"friction": 0.3, "static_friction": 0.5}
    rougher = {"friction": 0.9, "static_friction": 1}
    keys, surface = (grip, {}) if stated_on == "box" else (rougher, grip)
    simulation, down = on_a_slope(0.5 * share, 1 + 0.3j, surface, **keys)
    speed = slides * G * (-down.imag - 0.3 * down.real)
    assert run(simulation, 1).velocity == approx([speed * down], rel=1e-3, abs=1e-6)
    assert simulation.balls.angle == approx([np.angle(down)], abs=1e-4)
    assert slides or until_still(simulation, 1)


@pytest.mark.parametrize(("share", "tips"), [(0.999, False), (1.001, True)])
def test_a_box_tips_past_its_width_over_its_height(share, tips):
    simulation, down = on_a_slope(0.4 * share, 0.4 + 1j, friction=2)
    turned = np.angle(down) - run(simulation, 3.5).angle[0]
    assert turned > 1 if tips else abs(turned) < 1e-3


def test_a_box_that_is_slid_up_a_slope_stops_and_is_held_by_static_friction():
    simulation, down = on_a_slope(0.4, 1 + 0.3j, friction=0.3, static_friction=0.5)
    simulation.set_velocity(0, -2 * down)
    start, slowing = simulation.balls.position[0], G * (0.3 * down.real - down.imag)
    assert until_still(simulation, 2)
    assert simulation.balls.position - start == approx([-2 / slowing * down], rel=1e-3)


@pytest.mark.parametrize("block", [box(2 + 0.2j, 1 + 0.4j), ball(2 + 0.25j, rolls=False)])
@pytest.mark.parametrize(("share", "moves"), [(0.999, False), (1.001, True)])
def test_a_push_moves_a_block_only_past_its_static_friction(share, moves, block):
    rough = replace(block, mass=4, restitution=0, friction=0.2, static_friction=0.45)
    simulation, push = world(rough, gravity=EARTH), share * 0.45 * 4 * G
    simulation.set_force(0, push)
    assert run(simulation, 1).velocity == approx([moves * (push / 4 - 0.2 * G)], rel=1e-3, abs=1e-6)
    assert simulation.forces(0)["friction"] == approx(-0.2 * 4 * G if moves else -push, rel=1e-3)


@pytest.mark.parametrize(
    ("push", "lower", "upper"), [(12, 2, 2), (30, (30 - 0.6 * G) / 4, 0.3 * G)]
)
def test_a_box_rides_on_a_pushed_one_until_their_friction_gives(push, lower, upper):
    sledge = box(3 + 1.2j, 4 + 0.4j, mass=4, force=(push, 0), restitution=0, friction=0.3)
    rider = box(4 + 1.6j, 0.6 + 0.4j, mass=2, restitution=0, friction=0.3)
    simulation = world(sledge, rider, wall(1j, 16 + 1j, friction=0), gravity=EARTH)
    assert run(simulation, 0.5).velocity == approx([lower / 2, upper / 2], rel=1e-3)


def test_a_block_on_a_smooth_wedge_drives_it_back():
    down = (4 - 3j) / 5
    block = box(
        4 + 3j + (1 + 0.2j) * down, 0.6 + 0.4j, rotation=-math.degrees(math.atan(0.75)), mass=2
    )
    simulation = world(block, polygon([4, 8, 4 + 3j], mass=5), gravity=EARTH)
    recoil = 2 * G * 0.6 * 0.8 / (5 + 2 * 0.6**2)
    assert run(simulation, 0.5).velocity[1] == approx(-recoil / 2, rel=1e-3)
    assert simulation.momentum().real == approx(0, abs=1e-6)


@pytest.mark.parametrize(("share", "falls"), [(0.98, False), (1.02, True)])
def test_books_overhang_by_half_the_harmonic_series_and_no_more(share, falls):
    ends = 8 + share * np.cumsum([1 / 8, 1 / 6, 1 / 4, 1 / 2])
    books = [box(end - 0.5 + (3.1 + 0.2 * n) * 1j, 1 + 0.2j, **WOOD) for n, end in enumerate(ends)]
    simulation = world(*books, wall(5 + 3j, 8 + 3j), gravity=EARTH)
    assert (run(simulation, 2.5).position[-1].imag < 3) == falls


PYRAMID = [
    3 + 0.52 * (n + row / 2) + (0.25 + row / 2) * 1j for row in range(20) for n in range(20 - row)
]
TOWER = [8 + 0.01 * (n % 3) + (0.25 + n / 2) * 1j for n in range(15)]


@pytest.mark.parametrize("places", [PYRAMID, TOWER], ids=["pyramid", "tower"])
def test_a_stack_of_boxes_stands_and_sleeps(places):
    boxes = [box(at, 0.5 + 0.5j, mass=1, **WOOD) for at in places]
    simulation = world(*boxes, gravity=EARTH, size=(16, 12))
    assert until_still(simulation, 5)
    assert simulation.balls.position == approx(places, abs=0.025)
    assert np.abs(simulation.balls.angle).max() < 0.01
    assert least_gap(simulation) > -0.03 * 0.25
    assert simulation.surface_forces()["edges"] == approx(1j * G * len(places), rel=1e-3)


def test_thirty_dominoes_stand_and_sleep_and_then_all_fall():
    row = [
        box(1 + 0.45 * n + 0.4j, 0.12 + 0.8j, mass=1, restitution=0.1, friction=0.3)
        for n in range(30)
    ]
    simulation = world(*row, gravity=EARTH)
    assert until_still(simulation, 2)
    assert np.abs(simulation.balls.angle).max() < 1e-6
    simulation.set_torque(0, -1)
    run(simulation, 0.5)
    simulation.set_torque(0, 0)
    assert worst_error(simulation, 6) < PILE_ERROR
    assert until_still(simulation, 6)
    assert simulation.balls.angle.max() < -1
    assert least_gap(simulation) > -0.03 * 0.06


def test_a_box_on_its_corner_does_not_sleep_there():
    simulation = world(box(8 + 0.5**0.5 * 1j, 1 + 1j, rotation=45.0001, **WOOD), gravity=EARTH)
    assert until_still(simulation, 10)
    assert simulation.balls.position[0].imag == approx(0.5, abs=1e-3)


def test_a_sleeping_stack_falls_when_its_base_is_taken_away():
    simulation = world(*(box(at, 0.5 + 0.5j, **WOOD) for at in TOWER[:4]), gravity=EARTH)
    assert until_still(simulation, 2)
    simulation.remove_balls([0])
    assert run(simulation, 0.2).velocity == approx([-0.2j * G] * 3, abs=0.01)


@pytest.mark.parametrize(("speed", "friction"), [(1, 0.7), (2, 0.6), (0.37, 0.25)])
def test_a_sliding_box_comes_to_rest_at_the_textbook_instant_and_place(speed, friction):
    simulation = world(box(2 + 0.1j, 1 + 0.2j, speed, friction=friction), gravity=EARTH)
    assert until_still(simulation, 2)
    assert simulation.rested_since == approx(speed / (friction * G), rel=1e-4)
    assert simulation.balls.position.real - 2 == approx([speed**2 / (2 * friction * G)], rel=1e-4)


@pytest.mark.parametrize(
    ("block", "ramp", "slides_with"),
    [
        ((None, 0.5), (0.3, None), None),
        ((0.3, 0.5), (0.3, None), None),
        ((0.3, None), (0.3, 0.5), None),
        ((0.3, None), (None, 0.5), None),
        ((None, 0.4), (0.3, None), 0.3),
        ((None, 0.5), (0, None), 0),
        ((0.3, 0.5), (0.1, None), 0.1),
        ((0.3, 0.5), (0.3, 0.4), 0.3),
    ],
)
def test_a_static_friction_that_only_one_side_states_counts(block, ramp, slides_with):
    """Each is a friction and a static friction. The slope's tangent is 0.466."""
    block, ramp = (
        dict(zip(["friction", "static_friction"], each, strict=True)) for each in (block, ramp)
    )
    down = heading(-25)
    crate = box(TOP + (1 + 0.1j) * down, 1 + 0.2j, rotation=-25, restitution=0, **block)
    simulation = world(crate, wall(TOP, TOP + 12 * down, **ramp), gravity=EARTH)
    speed = 0 if slides_with is None else G * (-down.imag - slides_with * down.real)
    assert run(simulation, 1).velocity == approx([speed * down], abs=1e-3)


def test_a_static_friction_stated_on_one_of_two_blocks_holds_between_them():
    lower = box(5 + 0.25j, 2 + 0.5j, mass=8, friction=0.3, restitution=0)
    upper = box(5 + 0.6j, 1 + 0.2j, mass=2, friction=0.3, static_friction=0.5, force=(10, 0))
    simulation = world(lower, upper, wall(0, 16, friction=0), gravity=EARTH)
    assert run(simulation, 1).velocity == approx([1, 1], rel=1e-4)

"""Paddles, flippers, lifts, pistons and drums."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    PILE_OVERLAP,
    SAND,
    G,
    arc,
    ball,
    books,
    curve,
    events,
    heading,
    link,
    motion,
    peg,
    run,
    steps,
    swarm,
    until_still,
    wall,
    world,
    worst_overlap,
)

MIDDLE = 8 + 4.5j
FOR_EVER = 1e6  # s


def progress(simulation):
    """Of the one moving surface, whose shift is a metre to the right."""
    [surface] = simulation.moving_surfaces()
    return surface.offset.real


def slider(drive, period, **keys):
    return world(wall(4 + 1j, 4 + 2j, motion=motion(drive, period, 1, **keys)))


@pytest.mark.parametrize(
    ("drive", "law"),
    [
        ("steady", lambda turns: turns),
        ("once", lambda turns: min(turns, 1)),
        ("swing", lambda turns: (1 - math.cos(math.tau * turns)) / 2),
    ],
)
def test_a_drive_follows_its_law(drive, law):
    simulation = slider(drive, 0.7)
    for _ in steps(simulation, 2):
        assert progress(simulation) == approx(law(simulation.time / 0.7), abs=1e-9)
    assert simulation.is_still == (drive == "once")


def test_a_surface_is_turned_about_its_pivot_and_then_shifted():
    simulation = world(wall(5 + 1j, 6 + 1j, motion=motion("once", 1, 3j, pivot=4 + 1j, turn=90)))
    run(simulation, 2)
    assert simulation.surfaces()[0].place(np.array([5 + 1j, 6 + 1j])) == approx([4 + 5j, 4 + 6j])


def test_a_flipper_rises_while_its_own_key_is_held_and_then_falls():
    simulation = slider("flip", 0.2, key="right", hold=0.3)
    simulation.press("left")
    run(simulation, 0.1)
    assert progress(simulation) == 0
    simulation.press("right")
    path = [progress(simulation) for _ in steps(simulation, 0.6, rate=10)]
    assert path == approx([0.5, 1, 1, 0.5, 0, 0], abs=1e-9)


def test_a_steered_paddle_obeys_the_later_key_and_stays_where_it_is_left():
    simulation = slider("steer", 1)
    for keys, seconds, place in [
        (["right"], 0.5, 0.25),
        (["right", "left"], 0.1, 0.15),
        *[(["left"], 0.25, max(0.15 - 0.25 * count, -1)) for count in range(1, 7)],
    ]:
        for key in keys:
            simulation.press(key)
        run(simulation, seconds)
        assert progress(simulation) == approx(place, abs=1e-9)


@pytest.mark.parametrize("speed", [0.5, 50, 1000])
@pytest.mark.parametrize(
    "paddle",
    [
        lambda drive: wall(2 + 3j, 2 + 6j, motion=drive),
        lambda drive: wall(1 + 4.5j, 2 + 4.5j, motion=drive),
        lambda drive: wall(2 + 6j, 2 + 3j, motion=drive, one_way=True),
        lambda drive: peg(1.5 + 4.5j, 0.5, motion=drive),
        lambda drive: curve(1 + 4.5j, 1, -60, 60, motion=drive),
        lambda drive: curve(3 + 4.5j, 1, 120, 240, motion=drive),
    ],
    ids=["face", "end", "one way", "peg", "outside of an arc", "inside of an arc"],
)
def test_a_paddle_gives_a_still_ball_its_speed_and_the_rebound(paddle, speed):
    target = ball(2.1 + 4.5j, radius=0.01, mass=1, restitution=0.8)
    simulation = world(target, paddle(motion("steady", 1, speed)), size=(1000, 9))
    assert run(simulation, 0.3).velocity == approx([1.8 * speed])
    assert simulation.ledger.collisions == 1
    assert simulation.ledger.lost == approx((1 - 0.8**2) * speed**2 / 2)
    assert books(simulation) == approx(0, abs=1e-9 * speed**2)


@pytest.mark.parametrize("drive", ["steady", "once", "flip"])
@pytest.mark.parametrize("degrees", [1, 13, math.degrees(30 / 60), 47, 80])
def test_a_flipper_hits_alike_wherever_in_the_step(drive, degrees):
    pivot, swing = 50 + 50j, motion(drive, math.pi / 2 / 30, turn=90)
    target = ball(pivot + (1 + 0.05j) * heading(degrees), radius=0.05, restitution=0.5)
    simulation = world(target, wall(pivot, pivot + 1.2, motion=swing), size=(100, 100))
    simulation.press("left")
    [impact] = events(simulation, 0.2, "impact")
    assert impact.t == approx(math.radians(degrees) / 30, abs=1e-8)
    assert simulation.balls.velocity == approx([45j * heading(degrees)])


@pytest.mark.parametrize("spin", [3, 100, 900])
def test_no_ball_gets_through_a_turning_wall_at_any_speed(spin):
    """The wall divides a ring in two, and each ball must stay in its half."""
    blade = wall(
        MIDDLE - 1.05,
        MIDDLE + 1.05,
        motion=motion("steady", math.tau / spin, pivot=MIDDLE, turn=360),
    )
    balls = [ball(MIDDLE + x + 0.4j, radius=0.02, restitution=0.5) for x in (-0.7, -0.2, 0.1, 0.6)]
    simulation = world(*balls, blade, curve(MIDDLE, 1))
    for state in steps(simulation, 20 / spin, rate=3 * spin):
        from_the_blade = (state.position - MIDDLE) * np.exp(
            -1j * simulation.moving_surfaces()[0].turn
        )
        assert from_the_blade.imag.min() > 0
        assert np.abs(from_the_blade).max() < 1
    assert simulation.ledger.collisions > 0


@pytest.mark.parametrize("direction", [1, -1])
def test_the_slowest_lift_carries_a_sleeping_ball(direction):
    lift = wall(6 + 2j, 10 + 2j, motion=motion("flip", 1000, direction * 1j, hold=FOR_EVER))
    simulation = world(ball(8 + 2.25j, **SAND), lift, gravity=EARTH)
    assert until_still(simulation, 2)
    simulation.press("left")
    assert run(simulation, 100, rate=5).position == approx([8 + 2.25j + 0.1j * direction], abs=1e-3)
    assert simulation.ledger.added == approx(0.1 * G * direction, rel=0.01)


def test_a_sleeper_falls_when_its_shelf_slides_away():
    shelf = wall(7 + 5j, 9 + 5j, motion=motion("flip", 0.5, 4, hold=FOR_EVER))
    simulation = world(ball(8 + 5.25j, restitution=0), shelf, gravity=EARTH)
    assert until_still(simulation, 2)
    simulation.press("left")
    assert run(simulation, 2).position[0].imag == approx(0.25)


@pytest.mark.parametrize(
    ("keys", "share"), [({"rolls": False}, 1), ({}, 1 / 3), ({"inertia": 1}, 1 / 2)]
)
def test_a_belt_carries_a_block_along_and_spins_a_wheel(keys, share):
    belt = wall(-20 + 2j, 16 + 2j, motion=motion("steady", 1, 2))
    simulation = world(ball(2 + 2.25j, friction=0.5, **keys), belt, gravity=EARTH)
    start = books(simulation)
    assert run(simulation, 2).velocity == approx([2 * share], rel=1e-3)
    assert simulation.ledger.added == approx(2 * 2 * share, rel=1e-3)  # impulse times belt speed
    assert books(simulation) == approx(start, abs=4e-3)


@pytest.mark.parametrize(("peak", "leaves"), [(0.9, False), (1.3, True)])
def test_a_ball_leaves_a_shaker_only_if_that_falls_faster_than_gravity(peak, leaves):
    stroke = 2 * peak * G / math.tau**2
    shaker = wall(6 + 2j, 10 + 2j, motion=motion("swing", 1, stroke * 1j))
    simulation = world(ball(8 + 2.25j, restitution=0), shaker, gravity=EARTH)
    gaps = [
        (balls.position[0] - simulation.moving_surfaces()[0].offset).imag - 2.25
        for balls in steps(simulation, 2)
    ]
    assert min(gaps) > -0.25 * PILE_OVERLAP
    assert (max(gaps) > 0.01) == leaves


@pytest.mark.parametrize("restitution", [0, 0.8, 1])
@pytest.mark.parametrize("period", [0.01, 2])
@pytest.mark.parametrize("count", [1, 3])
def test_a_piston_waits_for_the_balls_that_it_would_crush(count, period, restitution):
    stack = [ball(8 + (0.25 + n / 2) * 1j, restitution=restitution) for n in range(count)]
    piston = wall(3j, 16 + 3j, motion=motion("once", period, -3j))
    simulation = world(*stack, piston, gravity=EARTH)
    for balls in steps(simulation, 3):
        face = 3 + simulation.surfaces()[0].offset.imag
        gaps = np.diff([-0.25, *balls.position.imag, face + 0.25]) - 0.5
        assert gaps.min() > -0.25 * PILE_OVERLAP
    if restitution < 1:
        assert face == approx(count / 2, abs=0.05)
    simulation.clear()
    run(simulation, period + 0.1)
    assert simulation.surfaces()[0].offset == approx(-3j)


def test_a_belt_waits_rather_than_draw_a_block_into_a_wedge():
    belt = wall(-20 + 2j, 16 + 2j, motion=motion("steady", 1, 2 - 0.001j), friction=2)
    block = ball(5 + 2.25j, rolls=False, friction=2, restitution=0)
    simulation = world(block, belt, wall(4 + 3j, 8 + 2j, friction=0), gravity=EARTH)
    balls = run(simulation, 1.5)
    assert balls.position[0].real == approx(8 - 0.25 / math.tan(math.atan(0.25) / 2), abs=0.05)
    assert simulation.surfaces()[0].offset.real < 2
    assert abs(simulation.ledger.lost) < 100


def test_a_piston_waits_for_a_pile():
    piston = wall(3.5j, 3 + 3.5j, motion=motion("once", 2, -3.5j))
    grains = swarm(80, radius=0.12, region=((0, 0), (3, 3.4)), **SAND)
    simulation = world(grains, piston, gravity=EARTH, size=(3, 4))
    balls = run(simulation, 4)
    face = 3.5 + simulation.surfaces()[0].offset.imag
    assert face < 1.7
    assert balls.position.imag.max() < face - 0.12 * (1 - PILE_OVERLAP)
    assert worst_overlap(balls) < PILE_OVERLAP


def test_a_slow_piston_heats_a_gas_as_an_adiabat():
    """In two dimensions the temperature times the free area stays the same."""
    gas = swarm(100, radius=0.03, speed=10, region=((0, 0), (8, 9)))
    simulation = world(gas, wall(8, 8 + 9j, motion=motion("once", 40, -4)))
    start = simulation.kinetic()
    assert run(simulation, 40, rate=2).position.real.max() < 4
    assert simulation.kinetic() / start == approx(2, rel=0.06)
    assert simulation.ledger.added == approx(simulation.kinetic() - start)


@pytest.mark.parametrize("shape", ["arc", "polygon"])
def test_a_drum_keeps_its_grains_and_carries_them_up_its_rising_side(shape):
    turning = motion("steady", 5, pivot=MIDDLE, turn=360)
    shell = {
        "arc": curve(MIDDLE, 2, motion=turning),
        "polygon": wall(*arc(MIDDLE, 2, 0, 330, 11), closed=True, motion=turning),
    }[shape]
    grains = swarm(60, radius=0.12, region=((6.7, 3.2), (9.3, 5.8)), restitution=0.2, friction=0.8)
    simulation = world(grains, shell, gravity=EARTH)
    start, sides = books(simulation), []
    for balls in steps(simulation, 5):
        assert np.abs(balls.position - MIDDLE).max() < 2 - 0.06
        sides.append((simulation.center_of_mass() - MIDDLE).real)
    assert np.mean(sides[120:]) > 0.1
    assert simulation.moving_surfaces()[0].turn == approx(math.tau, rel=0.02)
    assert books(simulation) == approx(start, abs=1e-3 * simulation.ledger.lost)


def test_a_paddle_strikes_a_pendulum_through_its_rod():
    """Pushed level at 45 degrees, it must leave along its circle."""
    hook, paddle = 8 + 6j, wall(9 + 3j, 9 + 5j, motion=motion("once", 0.3, 0.3))
    bob = ball(9.5 + 4.5j, name="bob", radius=0.25)
    [impact] = events(world(bob, link("rod", "bob", hook), paddle), 0.5, "impact")
    assert impact.velocity_out == approx(2 + 2j, rel=1e-3)


def test_a_moving_wall_is_felt_across_a_seam():
    paddle = wall(15 + 3j, 15 + 6j, motion=motion("once", 0.45, 0.9))
    simulation = world(ball(0.05 + 4j), paddle, edges="wrap")
    assert run(simulation, 1).velocity == approx([4])

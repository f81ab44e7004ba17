"""Where forces vary and bodies lean on each other: the hard cases, and an island's size."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from termbounce import World
from tests.physics.worlds import (
    EARTH,
    ERROR,
    PILE_ERROR,
    SAND,
    G,
    ball,
    curve,
    energy,
    events,
    heading,
    link,
    motion,
    peg,
    run,
    scene,
    steps,
    swarm,
    until_still,
    wall,
    world,
    worst_overlap,
)

MIDDLE = 8 + 4.5j
DEAD = {"restitution": 0}


# Close passes


@pytest.mark.parametrize("nearest", [0.3, 0.01, 1e-4])
def test_a_comet_keeps_its_energy_and_its_year_however_near_it_passes(nearest):
    pull, farthest = 300, 4
    axis = (nearest + farthest) / 2
    speed = math.sqrt(pull * nearest / (farthest * axis))
    comet = ball(MIDDLE + farthest, speed * 1j, radius=nearest / 3, mass=1)
    simulation = world(comet, peg(MIDDLE, nearest / 3, pull=pull), edges="open")
    year = math.tau * math.sqrt(axis**3 / pull)
    for _ in steps(simulation, 3 * year, rate=37 / year):
        assert energy(simulation) == approx(-pull / (2 * axis), rel=1e-3)
    assert simulation.balls.position - MIDDLE == approx([farthest], rel=3e-3)
    assert simulation.ledger.collisions == 0


@pytest.mark.parametrize("miss", [0.3, 0.02])
def test_two_stars_that_all_but_collide_keep_their_energy(miss):
    stars = [ball(MIDDLE + side * (2 + miss * 1j), -side, radius=1e-5, mass=1) for side in (1, -1)]
    simulation = world(*stars, attraction=20)
    start, turning = energy(simulation), simulation.angular_momentum()
    for _ in steps(simulation, 3):
        assert energy(simulation) == approx(start, rel=1e-3)
    assert simulation.angular_momentum() == approx(turning, rel=1e-6)


def test_a_cold_cluster_collapses_and_keeps_its_energy():
    stars = swarm(30, radius=0.01, mass=1, region=((6.5, 3), (9.5, 6)))
    simulation = world(stars, attraction=0.8)
    start = energy(simulation)
    for _ in steps(simulation, 2.5, rate=10):
        assert energy(simulation) == approx(start, rel=1e-3)
    assert simulation.ledger.collisions > 0


# Changes from outside


@pytest.mark.parametrize("kind", ["rod", "string"])
@pytest.mark.parametrize("dt", [1e-4, 1e-3, 1 / 60])
def test_a_push_of_nothing_at_every_step_changes_nothing(dt, kind):
    whirl = World(
        scene(ball(MIDDLE + 0.2, 15j, name="bob", radius=0.02, mass=1), link(kind, "bob", MIDDLE))
    )
    for _ in range(round(0.15 / dt)):
        whirl.apply_impulse(0, (0, 0))
        whirl.step(dt)
    assert math.hypot(*whirl.velocities[0]) == approx(15, rel=1e-4)


@pytest.mark.parametrize("rate", [600, 5000])
def test_a_push_at_every_step_swings_a_pendulum_as_gravity_does(rate):
    simulation = world(ball(MIDDLE + 0.5, name="bob", mass=2), link("rod", "bob", MIDDLE))
    for number in range(round(0.4 * rate)):
        simulation.apply_impulse(0, -2j * G / rate * (1 if number else 0.5))
        simulation.step(1 / rate)
    fallen = (MIDDLE - simulation.balls.position[0]).imag
    simulation.apply_impulse(0, -1j * G / rate)
    simulation.step(1e-9)
    assert fallen > 0.49
    assert simulation.kinetic() == approx(2 * G * fallen, rel=ERROR)
    assert abs(simulation.ledger.error) < ERROR * simulation.kinetic()


@pytest.mark.parametrize(
    "things",
    [
        [ball(MIDDLE + 1, name="bob"), link("spring", "bob", MIDDLE, stiffness=400)],
        [ball(MIDDLE + 1.75), curve(MIDDLE, 2)],
        [ball(MIDDLE + 1, 7j, radius=0.05), peg(MIDDLE, 0.05, pull=60)],
    ],
    ids=["spring", "bowl", "orbit"],
)
def test_being_disturbed_between_ticks_costs_no_energy(things):
    simulation = world(*things, gravity=EARTH)
    start, most = energy(simulation), 0
    for _ in steps(simulation, 1, rate=1700):
        simulation.apply_impulse(0, 0j)
        most = max(most, simulation.kinetic())
    assert energy(simulation) == approx(start, abs=ERROR * most)


# Room to move


@pytest.mark.parametrize(("speed", "period"), [(600, 0.15), (6, 15)])
def test_a_piston_goes_all_the_way_into_a_hot_gas(speed, period):
    gas = swarm(80, radius=0.004, speed=speed, region=((0, 0), (1.18, 0.8)))
    piston = wall(1.2 - 1j, 1.2 + 2j, motion=motion("once", period, -0.6))
    simulation = world(gas, piston, size=(1.2, 0.8))
    start = simulation.kinetic()
    run(simulation, period, rate=10 / period)
    assert simulation.surfaces()[0].offset == approx(-0.6, rel=1e-9)
    assert simulation.kinetic() / start == approx(2, rel=0.08)


def test_a_piston_keeps_time_against_one_ball_that_rattles_before_it():
    """A slow squeeze keeps the product of the speed and the gap."""
    piston = wall(0.7, 0.7 + 9j, motion=motion("once", 1, -0.15))
    simulation = world(ball(0.3 + 4j, 100), piston)
    speed = abs(run(simulation, 1).velocity[0])
    assert simulation.surfaces()[0].offset == approx(-0.15, rel=1e-9)
    assert speed == approx(100 * 0.2 / 0.05, rel=0.01)


@pytest.mark.parametrize(("room", "speed"), [(1, 5), (0.02, 5), (0.02, 300)])
def test_a_bumper_kicks_at_every_impact_while_there_is_room(room, speed):
    bumper = wall(0.5 + room, 0.5 + room + 9j, kick=0.5, name="bumper")
    simulation = world(ball(0.25 + room / 2 + 4j, speed), bumper)
    seconds = 40 * room / speed
    impacts = events(simulation, seconds, "impact", rate=1 / seconds)
    kicks = sum(each.against == "bumper" for each in impacts)
    assert kicks >= 20
    assert abs(simulation.balls.velocity[0]) == approx(speed + 0.5 * kicks)


def test_a_bumper_withholds_its_kick_from_a_ball_with_no_room():
    simulation = world(ball(0.25 + 4j, 1), wall(0.5, 0.5 + 9j, kick=3))
    assert run(simulation, 1).position == approx([0.25 + 4j], abs=0.01)
    assert simulation.kinetic() < 50


# Heavy on light


@pytest.mark.parametrize(("count", "mass"), [(1, 1000), (3, 8000), (9, 1000)])
def test_a_dead_weight_stops_dead_on_a_light_column(count, mass):
    column = [ball(4 + (0.2 + 0.4 * n) * 1j, radius=0.2, mass=1, **DEAD) for n in range(count)]
    seat = 0.2 + 0.4 * count
    weight = ball(4 + (seat + 1.5) * 1j, radius=0.2, mass=mass, **DEAD)
    tube = [wall(side, side + 8j) for side in (3.8, 4.2)]
    simulation = world(weight, *column, *tube, gravity=EARTH)
    for balls in steps(simulation, 1, rate=240):
        assert balls.velocity[0].imag < 0.01 * math.sqrt(2 * G * 1.5)
        assert worst_overlap(balls) < 0.15
    assert balls.position[0].imag == approx(seat, abs=0.2 * 0.03 * count)
    assert simulation.ledger.lost == approx(mass * G * 1.5, rel=PILE_ERROR)
    assert until_still(simulation, 2)


@pytest.mark.parametrize("wait", [0.3, 4], ids=["awake", "asleep"])
def test_a_tonne_dropped_on_light_balls_crushes_none(wait):
    bed = swarm(40, radius=0.15, mass=0.4, region=((0, 0), (2.4, 2.4)), **SAND | DEAD)
    simulation = world(bed, gravity=EARTH, size=(2.4, 8))
    run(simulation, wait)
    simulation.add_ball(ball(1.25 + 3.5j, radius=0.6, mass=1000, **SAND | DEAD))
    for balls in steps(simulation, 1.2, rate=120):
        assert worst_overlap(balls) < 0.15
        assert (balls.position.imag / balls.radius).min() > 0.85
        assert balls.velocity[-1].imag < max(
            0.3, abs(balls.velocity[-1].real)
        )  # it may roll uphill


# Sleep

BALANCED = {
    "on a ball": lambda off: [ball(4 + off + 0.9j, radius=0.3, **DEAD), ball(4 + 0.3j, radius=0.3)],
    "on a peg": lambda off: [ball(4 + off + 2.25j, friction=0.5, **DEAD), peg(4 + 1j, 1)],
    "on a rod": lambda off: [ball(4 + off + 3j, name="top"), link("rod", "top", 4 + 2j)],
}


@pytest.mark.parametrize("off", [4e-5, 1e-7])
@pytest.mark.parametrize("name", BALANCED)
def test_a_balance_that_is_not_stable_topples(name, off):
    simulation = world(*BALANCED[name](off), gravity=EARTH)
    height = simulation.balls.position[0].imag
    assert any(balls.position[0].imag < height - 0.5 for balls in steps(simulation, 10, rate=10))


@pytest.mark.parametrize("swing", [2e-3, 2e-4])
@pytest.mark.parametrize("stiffness", [8, 300])
def test_a_small_swing_of_a_stack_on_a_spring_never_sleeps(stiffness, swing):
    rest = 1 + 3 - 2 * G / stiffness
    stack = ball(4 + (rest - swing) * 1j, name="pan"), ball(4 + (rest - swing + 0.5) * 1j)
    spring = link("spring", "pan", 4 + 1j, length=3, stiffness=stiffness)
    simulation = world(*stack, spring, gravity=EARTH)
    run(simulation, 3)
    for balls in steps(simulation, 1, rate=10):
        wanted = -swing * math.cos(math.sqrt(stiffness / 2) * simulation.time)
        assert balls.position.imag.mean() - 0.25 - rest == approx(wanted, abs=0.1 * swing)
        assert not balls.asleep.any()


@pytest.mark.parametrize(
    "things",
    [
        [ball(4 + 1j, name="bob"), link("rod", "bob", 4 + 8j)],
        [ball(4 + 1j), curve(4 + 4j, 3.25)],
        [ball(4 + 1.4j), peg(3.7 + 1j, 0.25), peg(4.3 + 1j, 0.25)],
    ],
    ids=["hanging", "in a bowl", "between pegs"],
)
def test_a_stable_balance_sleeps(things):
    assert until_still(world(*things, gravity=EARTH), 2)


# Shakers


@pytest.mark.parametrize("period", [0.001, 0.013, 0.4])
def test_a_ball_hops_on_a_shaker_by_the_textbook_height_at_any_frequency(period):
    """It leaves when the plate falls away at g, and flies until they meet again."""
    rate, peak = math.tau / period, 1.8
    half = peak * G / rate**2
    leaves, flight = math.acos(-1 / peak), np.linspace(0, math.tau, 2000)
    thrown = math.sin(leaves) * flight - flight**2 / (2 * peak) - math.cos(leaves)
    hop = half * (thrown + np.cos(leaves + flight)).max()

    plate = wall(3 + 1j, 5 + 1j, motion=motion("swing", period, 2j * half))
    simulation = world(ball(4 + 1.1j, radius=0.1, **DEAD), plate, gravity=EARTH)
    gaps = [
        (balls.position[0] - simulation.surfaces()[0].offset).imag - 1.1
        for balls in steps(simulation, 4 * period, rate=50 / period)
    ]
    assert (min(gaps), max(gaps)) == approx((0, hop), abs=0.03 * hop)


@pytest.mark.parametrize("period", [0.001, 0.013, 0.4])
def test_a_rough_shaker_carries_a_block_to_and_fro_at_any_frequency(period):
    rate = math.tau / period
    half = 0.4 * G / rate**2
    plate = wall(3 + 1j, 5 + 1j, motion=motion("swing", period, 2 * half))
    block = ball(4 + 1.1j, radius=0.1, rolls=False, friction=0.6, **DEAD)
    simulation = world(block, plate, gravity=EARTH)
    for balls in steps(simulation, 3 * period, rate=7 / period):
        wanted = half * rate * math.sin(rate * simulation.time)
        assert balls.velocity[0] == approx(wanted, abs=0.02 * half * rate)


# The size of an island

few = settings(max_examples=8)
counts = st.integers(2, 40)


@few
@given(counts, st.integers(10, 100), st.sampled_from([0.1, 1, 300]))
def test_pendulums_tied_side_by_side_swing_as_one_alone_does(count, degrees, mass):
    def first_bob(count):
        hooks = [2 + 0.3 * n + 5j for n in range(count)]
        names = [str(hook) for hook in hooks]
        bobs = [
            ball(hook + heading(degrees * 0.8 - 90), name=name, radius=0.1, mass=mass if n else 1)
            for n, (hook, name) in enumerate(zip(hooks, names, strict=True))
        ]
        rods = [link("rod", *ends) for ends in [*zip(names, hooks, strict=True), *pairwise(names)]]
        return run(world(*bobs, *rods, gravity=EARTH), 1).position[0]

    assert first_bob(count) == approx(first_bob(1), abs=1e-3)


@few
@given(counts, st.sampled_from([0, 0.5, 0.9]), st.sampled_from([0.2, 1, 20]))
def test_a_drop_on_a_stack_rebounds_alike_however_many_stacks_stand_beside_it(count, bounce, mass):
    def dropped(count):
        stacks = [
            ball(1 + n / 2 + height * 1j, restitution=bounce)
            for n in range(count)
            for height in (0.25, 0.75)
        ]
        falling = ball(1 + 2.25j, mass=mass, restitution=bounce)
        balls = run(world(falling, *stacks, gravity=EARTH, size=(22, 9)), 0.55)
        return balls.velocity[:3]

    assert dropped(count) == approx(dropped(1), abs=0.02)


@few
@given(counts, st.sampled_from([0.5, 8]))
def test_a_cradle_of_any_length_sends_one_ball_out(count, speed):
    hooks = [2 + 0.3 * n + 8j for n in range(count)]
    row = [ball(hook - 6j, name=str(hook), radius=0.15) for hook in hooks]
    cords = [link("string", str(hook), hook) for hook in hooks]
    simulation = world(*row, *cords, gravity=EARTH)
    simulation.set_velocity(0, speed)
    speeds = np.abs(run(simulation, 1 / 60).velocity)
    assert speeds == approx([0] * (count - 1) + [speed], abs=1e-3 * speed)


@few
@given(counts, st.sampled_from([1, 500]))
def test_a_column_of_any_height_weighs_on_the_floor_from_the_start(count, load):
    column = [
        ball(4 + (0.1 + 0.2 * n) * 1j, radius=0.1, mass=load if n == count - 1 else 1, **SAND)
        for n in range(count)
    ]
    simulation = world(*column, gravity=EARTH)
    for seconds in 0, 0.1, 1:
        run(simulation, seconds)
        weight = G * (count - 1 + load)
        assert simulation.surface_forces()["edges"] == approx(1j * weight, rel=1e-3)

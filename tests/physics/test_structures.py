"""Trusses, frames and nets: links in closed loops, with loads far heavier than their members."""

import math
import time
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    ERROR,
    G,
    ball,
    energy,
    events,
    gate,
    heading,
    link,
    period_of,
    run,
    steps,
    until_still,
    world,
    worst_error,
)

HOOK = 8 + 6j
BRACED = (0, 0), (1, 1), (1, 0)  # the two sides and one diagonal between two rungs
HANG = 30  # s of the wall clock, after which a step counts as endless


def framework(masses, members, kind="rod"):
    """Balls at the keys of `masses`. Any other end of a member is a fixed point."""
    balls = [ball(at, name=str(at), radius=0.04, mass=mass) for at, mass in masses.items()]
    ends = [[str(end) if end in masses else end for end in member] for member in members]
    return *balls, *(link(kind, *each) for each in ends)


def method_of_joints(masses, members, supports=()):
    """The tensions that balance each ball, and then the upward push of each support."""
    rows = {at: 2 * row for row, at in enumerate(masses)}
    pulls = np.zeros((2 * len(masses), len(members) + len(supports)))
    for column, member in enumerate(members):
        for near, far in (member, member[::-1]):
            if near in rows:
                along = (far - near) / abs(far - near)
                pulls[rows[near] : rows[near] + 2, column] = along.real, along.imag
    for column, at in enumerate(supports, start=len(members)):
        pulls[rows[at] + 1, column] = 1
    weights = np.ravel([(0, G * mass) for mass in masses.values()])
    return np.linalg.lstsq(pulls, weights)[0]


def jib(bays, load):
    """A Warren girder that sticks out from two fixed points, with the load at its tip."""
    zigzag = [1 + 5j, *(1 + n * 7 / bays + (6 - n % 2) * 1j for n in range(2 * bays + 1))]
    masses = dict.fromkeys(zigzag[2:], 0.5) | {zigzag[-1]: load}
    return masses, [*pairwise(zigzag[1:]), *zip(zigzag, zigzag[2:], strict=False)]


def tensions(simulation):
    return np.array([each.force for each in simulation.links()])


@pytest.mark.parametrize(("bays", "load"), [(1, 1), (5, 2000), (50, 80)])
def test_each_force_in_a_truss_is_right_from_the_start_and_it_sleeps(bays, load):
    simulation = world(*framework(*jib(bays, load)), gravity=EARTH)
    wanted = approx(method_of_joints(*jib(bays, load)), rel=1e-3, abs=1e-3 * G / 2)
    assert tensions(simulation) == wanted
    for _ in steps(simulation, 0.25):
        assert tensions(simulation) == wanted
    assert until_still(simulation, 2)
    assert tensions(simulation) == wanted


def test_a_truss_that_stands_on_the_floor_shares_its_load_by_moments():
    zigzag = [2 + 0.04j, *(2 + n + (1 + n % 2) * 1j for n in range(1, 8)), 10 + 0.04j]
    masses = dict.fromkeys(zigzag, 0.5) | {zigzag[3]: 300}
    members = [*pairwise(zigzag), *zip(zigzag, zigzag[2:], strict=False)]
    *wanted, left, right = method_of_joints(masses, members, [zigzag[0], zigzag[-1]])
    simulation = world(*framework(masses, members), gravity=EARTH)
    for seconds in 0, 0.1, 2:
        run(simulation, seconds)
        assert tensions(simulation) == approx(wanted, rel=1e-3, abs=1e-3 * G)
        assert [simulation.forces(end)["normal"] for end in (0, 8)] == approx(
            [1j * left, 1j * right], rel=1e-3
        )
    assert simulation.is_still


def test_a_truss_with_a_spare_brace_in_each_bay_balances_each_ball():
    posts = [(2 + n + 4j, 2 + n + 5j) for n in range(7)]
    masses = {at: 1 for post in posts[1:] for at in post} | {posts[-1][0]: 200}
    members = posts[1:] + [ends for bay in pairwise(posts) for ends in product(*bay)]
    simulation = world(*framework(masses, members), gravity=EARTH)
    assert until_still(simulation, 2)
    assert simulation.trouble is None
    for at, mass in masses.items():
        pulls = [
            force * (sum(ends) - 2 * at) / abs(ends[1] - ends[0])
            for ends, force in zip(members, tensions(simulation), strict=True)
            if at in ends
        ]
        assert sum(pulls) == approx(1j * G * mass, abs=1e-3 * G * mass)


def swinging_frame():
    """Braced squares on one rod that leans, with the load in one corner."""
    rungs = [(HOOK - 1 - n * 0.5j, HOOK - 0.5 - n * 0.5j) for n in range(6)]
    masses = {at: 0.05 for rung in rungs for at in rung} | {rungs[-1][0]: 60}
    sides = [(upper[a], lower[b]) for upper, lower in pairwise(rungs) for a, b in BRACED]
    return framework(masses, [*rungs, *sides, (rungs[0][0], HOOK + 1j)])


def net_with_a_heavy_corner(side=5):
    """Hung by its top row, which leans, so that it shears as it falls."""
    knots = {
        (x, y): HOOK + 0.4 * (x + y * heading(-50)) for x in range(side) for y in range(side + 1)
    }
    masses = {at: 0.1 for (_, y), at in knots.items() if y} | {knots[0, side]: 50}
    ties = [
        (at, knots[other])
        for (x, y), at in knots.items()
        for other in ((x, y - 1), (x + 1, y))
        if y and other in knots
    ]
    return framework(masses, ties)


@pytest.mark.parametrize("things", [swinging_frame, net_with_a_heavy_corner])
def test_loops_of_rods_swing_a_heavy_ball_and_keep_their_energy_and_lengths(things):
    simulation = world(*things(), gravity=EARTH, ball_collisions=False)
    start, most = energy(simulation), 0
    assert worst_error(simulation.copy(), 2) < ERROR
    for _ in steps(simulation, 2, rate=10):
        most = max(most, simulation.kinetic())
    assert energy(simulation) == approx(start, abs=ERROR * most)
    links = simulation.links()
    assert [each.length for each in links] == approx([each.rest_length for each in links], rel=1e-4)
    assert simulation.trouble is None


def test_a_braced_frame_swings_as_one_rigid_pendulum():
    arms = [heading(-87) * each for each in (1, 2 + 0.5j, 2 - 0.5j, 3)]
    masses = dict(zip([HOOK + arm for arm in arms], [0.1, 0.1, 0.1, 100], strict=True))
    first, left, right, last = masses
    members = [*combinations([HOOK, first, left, right], 2), (left, last), (right, last)]
    simulation = world(*framework(masses, members), gate(HOOK - 2.8j, HOOK - 4j), gravity=EARTH)
    inertia = sum(mass * abs(at - HOOK) ** 2 for at, mass in masses.items())
    moment = abs(sum(mass * (at - HOOK) for at, mass in masses.items()))
    small_swings = math.tau * math.sqrt(inertia / (G * moment))
    wanted = small_swings * (1 + math.radians(3) ** 2 / 16)
    assert period_of(events(simulation, 5, "gate")) == approx(wanted, rel=1e-4)


@pytest.mark.parametrize(("outer", "inner", "mass"), [(20, 5, 1), (3e4, 9e4, 0.2)])
@pytest.mark.parametrize("sign", [1, -1], ids=["together", "opposed"])
def test_two_masses_on_three_springs_have_the_periods_of_their_normal_modes(
    sign, outer, inner, mass
):
    pair = [
        ball(at + 4j, name=name, mass=mass) for at, name in ((6.3, "a"), (10 + 0.3 * sign, "b"))
    ]
    springs = [
        link("spring", *ends, length=4, stiffness=stiffness)
        for ends, stiffness in zip(
            pairwise([2 + 4j, "a", "b", 14 + 4j]), (outer, inner, outer), strict=True
        )
    ]
    period = math.tau * math.sqrt(mass / (outer + (1 - sign) * inner))
    simulation = world(*pair, *springs, gate(6 + 3j, 6 + 5j))
    crossings = events(simulation, 5 * period, "gate", rate=1 / period)
    assert period_of(crossings) == approx(period, rel=2e-5)


def rods_too_short_to_meet():
    rods = [link("rod", "bob", HOOK + heading(turn), length=0.992) for turn in (30, 150, 270)]
    return ball(HOOK, 1, name="bob"), *rods


def rods_of_two_lengths():
    rods = [link("rod", "a", "b", length=length) for length in (1.985, 2.015)]
    return ball(HOOK, name="a"), ball(HOOK + 2, 1j, name="b"), *rods


def a_square_with_a_long_diagonal():
    corners = {str(turn): HOOK + heading(turn) for turn in (0, 90, 180, 270)}
    sides = [link("rod", *ends) for ends in combinations(corners, 2) if ends != ("0", "180")]
    balls = [ball(at, name=name) for name, at in corners.items()]
    return *balls, *sides, link("rod", "0", "180", length=2.018)


@pytest.mark.parametrize(
    "things", [rods_too_short_to_meet, rods_of_two_lengths, a_square_with_a_long_diagonal]
)
def test_rods_that_contradict_each_other_are_reported_and_the_world_goes_on(things):
    simulation = world(*things(), ball(2 + 8j), gravity=EARTH)
    most, deadline = simulation.balls.mass.sum() * G * 9, time.monotonic() + HANG
    for _ in range(60):
        simulation.step(deadline=deadline)
        assert not simulation.is_mid_step
        assert simulation.kinetic() < most
        assert np.isfinite([energy(simulation), *tensions(simulation)]).all()
    assert "rod" in simulation.trouble or "link" in simulation.trouble
    assert simulation.balls.position[-1] == approx(2 + 8j - 0.5j * G)

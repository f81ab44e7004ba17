"""Impacts among balls that touch, and piles of every size and bounciness."""

import math
from itertools import permutations

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    PILE_ERROR,
    PILE_OVERLAP,
    SAND,
    G,
    ball,
    energy,
    heading,
    run,
    steps,
    swarm,
    until_still,
    wall,
    watching,
    world,
    worst_overlap,
)

ROW = math.sqrt(3) / 4  # m between the rows of closely packed balls
LIVELY = {"restitution": 0.9}


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("restitution", [0.5, 1])
def test_a_ball_that_hits_two_at_once_comes_straight_back(order, restitution):
    starts = [(5 + 4j, 4), (7 + 4.25j, 0), (7 + 3.75j, 0)]
    simulation = world(*(ball(*starts[row], restitution=restitution) for row in order))
    share = (1 + restitution) * 4 * heading(30).real / 2.5
    ends = np.array([4 - 2.4 * (1 + restitution), share * heading(30), share * heading(-30)])
    assert run(simulation, 0.6).velocity == approx(ends[list(order)], abs=1e-9)


@pytest.mark.parametrize("degrees", [20, 35, 60])
def test_a_ball_that_hits_both_sides_of_a_groove_at_once_comes_straight_back(degrees):
    groove = wall(8 + 2j + 3 * heading(90 + degrees), 8 + 2j, 8 + 2j + 3 * heading(90 - degrees))
    assert run(world(ball(8 + 4j, -3j, restitution=0.5), groove), 1).velocity == approx([1.5j])


def test_a_rack_that_is_hit_dead_centre_breaks_evenly():
    places = [
        8 + ROW * row + (4.5 + (seat - row / 2) / 2) * 1j
        for row in range(5)
        for seat in range(row + 1)
    ]
    simulation = world(ball(7 + 4.5j, 5), *map(ball, places))
    mirrored = [np.abs(np.conj(places) + 9j - at).argmin() for at in places]
    cue, *rack = run(simulation, 0.2).velocity
    assert rack == approx(np.conj(rack)[mirrored], abs=1e-6)
    assert (cue.imag, simulation.momentum()) == approx((0, 5), abs=1e-6)
    assert simulation.kinetic() == approx(12.5)


@pytest.mark.parametrize("wait", [0, 2], ids=["awake", "asleep"])
@pytest.mark.parametrize("rows", [1, 3, 9])
def test_a_light_ball_rebounds_from_a_bed_of_any_depth(rows, wait):
    """Between the rebound from one free ball and that from a fixed one."""
    bed = [
        ball(0.25 * (1 + row % 2) + seat / 2 + (0.25 + ROW * row) * 1j, **LIVELY)
        for row in range(rows)
        for seat in range(10 - row % 2)
    ]
    simulation = world(*bed, gravity=EARTH, size=(5, 9))
    below = run(simulation, wait).position[-5]
    simulation.add_ball(ball(below + 0.501j, -9j, mass=0.01, **LIVELY))
    rebound = run(simulation, 0.1).velocity[-1].imag + 0.1 * G
    assert 9 * 0.89 / 1.01 - 0.02 < rebound < 9 * 0.9 + 0.02


@pytest.mark.parametrize("count", [2, 30, 250])
def test_balls_on_one_spot_fall_freely_while_they_part(count):
    simulation = world(*[ball(8 + 6j, radius=0.08, **SAND)] * count, gravity=EARTH)
    balls = run(simulation, 0.5)
    assert simulation.center_of_mass() == approx(8 + 6j - 0.5j * G * 0.5**2, abs=0.01)
    assert np.abs(balls.position - simulation.center_of_mass()).max() > 0.07


def settled(scale, count=120, **keys):
    grains = swarm(count, radius=0.12 * scale, **SAND | keys)
    simulation = world(grains, gravity=EARTH, size=(3.5 * scale, 8 * scale))
    assert until_still(simulation, 1 + 15 * math.sqrt(scale))
    return simulation


@pytest.mark.parametrize("scale", [1 / 100, 1 / 10, 20])
def test_marbles_and_boulders_settle_as_balls_do(scale):
    simulation = settled(scale)
    assert worst_overlap(simulation.balls) < PILE_OVERLAP
    assert simulation.center_of_mass().imag / scale == approx(
        settled(1).center_of_mass().imag, rel=0.04
    )


@pytest.mark.parametrize(
    "grains",
    [
        [swarm(400, radius=0.06, **SAND)],
        [swarm(100, radius=0.1, restitution=0, friction=0, damping=0.5)],
        [swarm(100, radius=0.1, restitution=0.6, friction=1, rolls=False)],
        [swarm(4, radius=0.4, **SAND), swarm(200, radius=0.05, **SAND)],
        [swarm(50, radius=0.1, mass=mass, **SAND) for mass in (0.1, 10)],
    ],
    ids=["deep", "slippery", "blocks", "mixed sizes", "mixed masses"],
)
def test_a_pile_at_rest_overlaps_by_under_three_per_cent(grains):
    simulation = world(*grains, gravity=EARTH, size=(2, 9))
    assert until_still(simulation, 20)
    balls = simulation.balls
    assert worst_overlap(balls) < PILE_OVERLAP
    assert (balls.position.imag / balls.radius).min() > 1 - PILE_OVERLAP


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_deep_pile_is_not_kept_awake_by_its_overlaps(seed):
    grains = swarm(400, radius=0.06, **SAND)
    assert until_still(world(grains, gravity=EARTH, size=(2, 9), seed=seed), 12)


def test_a_straight_row_that_is_too_long_for_its_floor_buckles_and_sleeps():
    row = [ball(x + 0.06j, radius=0.06, **SAND) for x in np.linspace(0.06, 1.94, 17)]
    simulation = world(*row, gravity=EARTH, size=(2, 1))
    assert until_still(simulation, 8)
    assert worst_overlap(simulation.balls) < PILE_OVERLAP


@pytest.mark.parametrize("drag", [{"deceleration": 1.5}, {"damping": 1}])
def test_elastic_balls_under_drag_settle_without_endless_impacts(drag):
    simulation = world(swarm(70, radius=0.12, **drag), gravity=EARTH, size=(3.5, 4))
    start, impacts = energy(simulation), [0]
    while not simulation.is_still:
        simulation.step()
        impacts.append(simulation.ledger.collisions)
        assert energy(simulation) <= start
        assert simulation.time < 30
    assert np.diff(impacts).max() < 70 * 100
    assert worst_overlap(simulation.balls) < PILE_OVERLAP


def test_a_pile_that_is_made_elastic_and_tilted_gains_no_energy():
    simulation = world(swarm(120, radius=0.12, **SAND), gravity=EARTH, size=(3.5, 8))
    most_kinetic = max(simulation.kinetic() for _ in watching(simulation, 16, PILE_ERROR))
    assert simulation.is_still
    simulation.shift_restitution(1)
    simulation.set_gravity(G * heading(-60))
    impacts = [simulation.ledger.collisions]
    highest = energy(simulation)
    for _ in steps(simulation, 3):
        impacts.append(simulation.ledger.collisions)
        assert abs(simulation.ledger.error) < PILE_ERROR * most_kinetic
        assert energy(simulation) <= highest + 1e-4 * abs(highest)
    assert np.diff(impacts).max() < 120 * 100


def test_a_lively_crowd_cools_alike_at_any_step_rate():
    def left_after_two_seconds(rate):
        simulation = world(swarm(150, radius=0.12, restitution=0.95), gravity=EARTH, size=(5, 6))
        run(simulation, 2, rate)
        return energy(simulation)

    assert [left_after_two_seconds(rate) for rate in (2, 30, 240)] == approx(
        [left_after_two_seconds(60)] * 3, rel=0.05
    )

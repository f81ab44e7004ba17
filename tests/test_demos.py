"""Each demo shows what its description promises."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from termbounce.physics.simulation import Simulation
from termbounce.scene.demos import demos
from termbounce.scene.loading import load
from tests.physics.worlds import G, books, energy, run, steps

HEADER_WIDTH = 78  # what is left for a description in 80 columns


def started(name):
    return Simulation(load(name))


@pytest.mark.parametrize("demo", demos(), ids=lambda demo: demo.name)
def test_a_demo_runs_with_a_balanced_ledger(demo):
    assert 0 < len(demo.description) <= HEADER_WIDTH
    simulation = started(demo.name)
    start = books(simulation)
    run(simulation, 1.5)
    assert books(simulation) == approx(start, rel=1e-9, abs=1e-9)
    assert (simulation.ledger.tunnelled > 0) == (demo.name == "tunnelling")


@pytest.mark.parametrize("name", ["welcome", "gas", "cradle"])
def test_the_endless_demos_lose_nothing(name):
    simulation = started(name)
    start = energy(simulation)
    run(simulation, 5)
    assert energy(simulation) == approx(start, rel=1e-9)


def test_friction_stops_one_twin_dead_while_the_other_creeps_on():
    balls = run(started("friction"), 5)
    assert balls.velocity == approx([0, 6 * math.exp(-2.5)])
    assert balls.position.real - 1.5 == approx([12, 12 * (1 - math.exp(-2.5))], abs=1e-3)


def test_an_edge_keeps_the_speed_along_it_and_returns_e_of_the_rest():
    assert run(started("edges"), 2.5).velocity == approx([2 + 4j, 2 + 3.6j, 2 + 2j])


def test_only_the_discrete_shot_gets_past_the_wall():
    simulation = started("tunnelling")
    assert run(simulation, 0.1).position.real == approx([7.55 - (12 - 6.55), 13])
    assert simulation.ledger.tunnelled == 1


def test_sliding_beats_skidding_beats_rolling():
    sine, cosine = math.sin(math.radians(20)), math.cos(math.radians(20))
    speeds = np.abs(run(started("rolling"), 2).velocity)
    assert speeds == approx(2 * G * np.array([sine, sine - 0.06 * cosine, sine * 2 / 3]), rel=1e-3)


def test_as_many_balls_leave_the_cradle_as_came_in():
    assert run(started("cradle"), 1.2).velocity == approx([0, 0, 0, 0, 4, 0, 0, 0, 4, 4])


def test_the_cycloid_wins_in_the_textbook_time():
    span = math.hypot(3 * math.pi, 6)
    places = np.array([balls.position.real for balls in steps(started("brachistochrone"), 2.2)])
    arrivals = (np.argmax(np.abs(places - 11) < 1, axis=0) + 1) / 60
    assert arrivals == approx([span * math.sqrt(2 / (6 * G)), math.pi * math.sqrt(3 / G)], abs=0.02)


def test_pi_counts_its_digits():
    simulation = started("pi")
    run(simulation, 12)
    assert simulation.ledger.collisions == int(100 * math.pi)


def test_the_galton_board_makes_a_bell():
    """Sent down all at once and passing through each other, which is far quicker."""
    scene = load("galton")
    rush = replace(scene.emitter[0], rate=5000, limit=1500)
    world = replace(scene.world, ball_collisions=False)
    places = run(Simulation(replace(scene, emitter=(rush,), world=world)), 7).position.real
    spread = np.abs(places - 7) / places.std()
    assert places.std() > 1.5
    assert [(spread < 1).mean(), (spread < 2).mean()] == approx([0.683, 0.954], abs=0.05)

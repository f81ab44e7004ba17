"""A step that is short of time pauses, and never gives another answer."""

import pickle
from itertools import pairwise

import pytest

from termbounce.physics.simulation import Simulation
from tests.physics.chance import random_scene
from tests.physics.worlds import EARTH, SAND, ball, bits, link, swarm, world

PAST = 0.0  # a deadline that has gone by, so that a step pauses wherever it can


def hot_gas():
    return world(swarm(50, radius=0.001, speed=150), size=(0.035, 0.035))


def stiff_chain():
    balls = [ball(4 + 1.01 * n + 6j, name=str(n), radius=0.1, mass=1) for n in range(1, 5)]
    ends = pairwise([4 + 6j, *(each.name for each in balls)])
    springs = [link("spring", *each, length=1, stiffness=1e8) for each in ends]
    return world(*balls, *springs, gravity=EARTH)


def pauses(simulation):
    """Take one step, and stop at each pause in it."""
    simulation.step(deadline=PAST)
    while simulation.is_mid_step:
        yield
        simulation.resume(PAST)


@pytest.mark.parametrize("busy", [hot_gas, stiff_chain])
def test_a_long_step_pauses_often_and_ends_with_the_same_bits(busy):
    whole, paused = busy(), busy()
    whole.step()
    times = [paused.time for _ in pauses(paused) if paused.steps == 0]
    assert len(set(times)) > 3
    assert times == sorted(times)
    assert (bits(paused), paused.time, paused.steps) == (bits(whole), whole.time, 1)


@pytest.mark.parametrize("busy", [hot_gas, stiff_chain])
def test_in_mid_step_a_world_can_be_read_copied_and_pickled(busy):
    whole, paused = busy(), busy()
    whole.step()
    twins = []
    for _ in pauses(paused):
        bits(paused), paused.links(), paused.forces(0), paused.surface_forces()
        twins = twins or [paused.copy(), pickle.loads(pickle.dumps(paused))]
    for twin in twins:
        assert twin.is_mid_step
        twin.resume(None)
    assert [bits(each) for each in (paused, *twins)] == [bits(whole)] * 3


def test_a_paused_step_records_the_same_events():
    whole, paused = (world(swarm(30, radius=0.001, speed=80), size=(0.03, 0.03)) for _ in "ab")
    whole.is_recording = paused.is_recording = True
    whole.step()
    assert list(pauses(paused))
    assert paused.events == whole.events


@pytest.mark.parametrize("seed", [*range(6), "pile"])
def test_pausing_changes_no_bit_of_any_scene(seed):
    if seed == "pile":
        whole = world(swarm(300, radius=0.1, **SAND), gravity=EARTH, size=(4, 5))
    else:
        whole = Simulation(random_scene(seed))
    paused = whole.copy()
    for _ in range(45):
        whole.step()
        list(pauses(paused))
    assert bits(paused) == bits(whole)

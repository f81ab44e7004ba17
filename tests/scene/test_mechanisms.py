"""A mechanism that only just passes the checks, or that makes no sense, still runs."""

import cmath
import math

import numpy as np
import pytest
from pytest import approx

from termbounce import SceneError, World
from termbounce.scene import limits
from termbounce.scene.validation import scene_from_data

BOB = {"name": "bob", "position": [8, 4], "mass": 1}


def started(**tables):
    return World(scene_from_data(tables))


def stays_in_the_box(world, seconds):
    """NaN is in no box."""
    for _ in range(round(60 * seconds)):
        world.step()
        assert ((world.positions >= 0) & (world.positions <= [16, 9])).all()
    assert math.isfinite(world.sample(balls=False)["energy"])


def test_one_link_too_many_is_refused():
    links = [{"kind": "string", "ends": ["bob", [8, 8]]}] * (limits.MAX_LINKS + 1)
    with pytest.raises(SceneError, match=r"10,001 links.*10,000"):
        started(ball=[BOB], link=links)


def test_as_many_links_as_allowed_hold_one_ball():
    world = started(ball=[BOB], link=[{"ends": ["bob", [8, 8]]}] * limits.MAX_LINKS)
    world.step()
    assert world.positions[0] == approx([8, 4])


def test_an_emitter_stops_at_the_limit_of_attracting_balls():
    swarm = {"count": limits.MAX_ATTRACTING - 2, "radius": 0.02}
    emitter = {"position": [8, 4], "radius": 0.001, "speed": 20, "rate": 1000}
    world = started(world={"attraction": 1e-3}, swarm=[swarm], emitter=[emitter])
    world.step()
    assert len(world.positions) == limits.MAX_ATTRACTING


def test_the_stiffest_spring_allowed_keeps_its_energy():
    stiffness, stretch = limits.MAX_SPRING_RATE**2, 0.001
    spring = {"kind": "spring", "ends": ["bob", [7, 4]], "length": 1 - stretch}
    world = started(world={"gravity": [0, 0]}, ball=[BOB], link=[spring | {"stiffness": stiffness}])
    stays_in_the_box(world, 0.1)
    assert world.sample(balls=False)["energy"] == approx(stiffness * stretch**2 / 2, rel=0.01)


def test_the_fastest_wall_allowed_lets_no_ball_through():
    motion = {"drive": "once", "shift": [10, 0], "period": 0.01}
    world = started(ball=[BOB], wall=[{"points": [[1, 0], [1, 9]], "motion": motion}])
    stays_in_the_box(world, 0.5)
    assert world.positions[0, 0] > 11


def test_rods_that_each_reach_but_contradict_each_other_share_the_error():
    rods = [{"ends": ["bob", [x, 4]], "length": 1.985} for x in (6, 10)]
    world = started(ball=[BOB], link=rods)
    with pytest.warns(RuntimeWarning, match="contradict"):
        stays_in_the_box(world, 2)
    assert world.positions[0] == approx([8, 4], abs=0.1)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("kind", ["rod", "string", "spring"])
def test_a_chain_tied_in_a_knot_stays_finite(kind):
    """A trefoil, so tight that its balls overlap, and hung from a hook."""
    turns = np.linspace(0, math.tau, 24, endpoint=False)
    places = [8 + 5j + 0.3 * (cmath.exp(1j * t) + 2 * cmath.exp(-2j * t)) for t in turns]
    balls = [{"name": str(n), "position": [at.real, at.imag]} for n, at in enumerate(places)]
    links = [{"kind": kind, "ends": [str(n), str((n + 1) % 24)]} for n in range(24)]
    stays_in_the_box(started(ball=balls, link=[*links, {"ends": ["0", [9, 8]]}]), 2)

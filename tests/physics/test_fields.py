"""Planets, balls that attract each other, and air."""

import cmath
import math

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    PILE_OVERLAP,
    SAND,
    G,
    ball,
    books,
    energy,
    events,
    gate,
    heading,
    peg,
    run,
    steps,
    swarm,
    until_still,
    world,
)

SUN = 8 + 4.5j
PULL = 40
YEAR = math.tau * math.sqrt(2.5**3 / PULL)  # of the orbit below, from 4 m to 1 m


def orbit(*things, speed=2, **settings):
    planet = ball(SUN + 4, speed * 1j, radius=0.1, mass=1)
    return world(planet, peg(SUN, 0.2, pull=PULL), *things, **settings)


def test_an_orbit_obeys_kepler():
    passes = events(orbit(gate(SUN - 0.3, SUN - 3)), 2 * YEAR, "gate")
    assert [each.t for each in passes] == approx([YEAR / 2, 1.5 * YEAR], rel=2e-4)
    assert (passes[0].position - SUN, passes[0].velocity_in) == approx((-1, -8j), rel=1e-3)


def test_an_orbit_keeps_its_energy_and_its_axis_for_a_hundred_turns():
    simulation = orbit()
    for _ in steps(simulation, 100 * YEAR, rate=7):
        assert energy(simulation) == approx(2 - PULL / 4, rel=1e-4)
    place, velocity = simulation.balls.position[0] - SUN, simulation.balls.velocity[0]
    turning = (place.conjugate() * velocity).imag
    to_the_nearest_point = -1j * velocity * turning - PULL * place / abs(place)  # Runge and Lenz
    assert abs(cmath.phase(-to_the_nearest_point)) < 0.01


@pytest.mark.parametrize(("share", "count"), [(0.9, 1), (1.1, 0)])
def test_an_open_edge_removes_a_ball_only_above_the_escape_speed(share, count):
    simulation = orbit(speed=share * math.sqrt(2 * PULL / 4), edges="open")
    assert len(run(simulation, 20)) == count


def test_a_ball_comes_to_rest_on_a_planet_and_weighs_on_it():
    simulation = world(
        ball(SUN + 3 * heading(40), **SAND), peg(SUN, 1.75, pull=PULL, name="ground")
    )
    assert until_still(simulation, 10)
    assert simulation.balls.position[0] - SUN == approx(2 * heading(40), abs=0.25 * PILE_OVERLAP)
    before = simulation.impulses()["ground"]
    run(simulation, 1)
    assert simulation.impulses()["ground"] - before == approx(PULL / 2**2, rel=0.01)


def test_two_stars_circle_their_centre_of_mass():
    rate = math.sqrt(2 * (3 + 1) / 2**3)
    stars = ball(SUN - 0.5, -0.5j * rate, mass=3), ball(SUN + 1.5, 1.5j * rate, mass=1)
    simulation = world(*stars, attraction=2)
    assert simulation.potential() == approx(-2 * 3 / 2)
    turned = cmath.rect(1, 30 * rate)
    assert run(simulation, 30).position - SUN == approx([-0.5 * turned, 1.5 * turned], abs=5e-3)
    assert simulation.momentum() == approx(0, abs=1e-9)


def test_two_balls_at_rest_fall_together_in_the_textbook_time():
    simulation = world(ball(SUN - 2), ball(SUN + 2), attraction=4)
    share = 0.5 / 4  # of the distance that is left when they touch
    fall = math.sqrt(4**3 / (2 * 8)) * (math.sqrt(share * (1 - share)) + math.acos(share**0.5))
    assert events(simulation, 4, "impact")[0].t == approx(fall, rel=1e-3)


def test_a_cluster_keeps_its_momentum_and_its_energy():
    stars = swarm(30, radius=0.1, mass=1, speed=1.5, region=((47, 47), (53, 53)))
    simulation = world(stars, attraction=0.5, size=(100, 100))
    momentum, start = simulation.momentum(), energy(simulation)
    run(simulation, 5)
    assert simulation.ledger.collisions > 0
    assert simulation.momentum() == approx(momentum, abs=1e-6)
    assert energy(simulation) == approx(start, rel=1e-3)


def test_balls_that_attract_and_pass_through_each_other_stay_sane():
    simulation = world(
        ball(SUN - 1), ball(SUN + 1), ball(SUN), ball(SUN), attraction=1, ball_collisions=False
    )
    assert all(np.abs(balls.velocity).max() < 20 for balls in steps(simulation, 5))
    assert np.isfinite(books(simulation))


@pytest.mark.parametrize("rate", [2, 60])
@pytest.mark.parametrize("drag", [0.01, 0.5, 500])
def test_a_fall_through_air_nears_its_terminal_speed(drag, rate):
    simulation = world(ball(8 + 99j, mass=2, air_drag=drag), gravity=EARTH, size=(16, 100))
    start, terminal = books(simulation), math.sqrt(2 * G / drag)
    for balls in steps(simulation, 3, rate):
        speed = terminal * math.tanh(G * simulation.time / terminal)
        assert balls.velocity[0] == approx(-1j * speed, rel=1e-3)
    fallen = terminal**2 / G * math.log(math.cosh(3 * G / terminal))
    assert 99 - balls.position[0].imag == approx(fallen, rel=1e-3)
    assert books(simulation) == approx(start, rel=1e-9)


@pytest.mark.parametrize("speed", [3, 3000])
def test_air_slows_a_ball_along_its_path(speed):
    simulation = world(ball(1 + 1j, speed * heading(25), air_drag=1))
    balls = run(simulation, 1)
    assert balls.velocity[0] == approx(speed / (1 + speed) * heading(25), rel=1e-3)
    assert balls.position[0] - (1 + 1j) == approx(math.log(1 + speed) * heading(25), rel=1e-3)

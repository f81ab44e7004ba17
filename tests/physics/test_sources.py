"""Swarms, emitters, drains, and changes made from outside."""

import numpy as np
import pytest
from pytest import approx

from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Drain, Emitter, Peg
from tests.physics.worlds import EARTH, G, ball, books, run, swarm, wall, world, worst_overlap


@pytest.mark.parametrize("count", [50, 330, 560])
def test_a_swarm_lies_in_its_region_clear_of_everything(count):
    things = ball(4 + 4j, radius=0.5), Peg(position=(6, 6), radius=0.3), wall(2 + 3j, 8 + 3j)
    balls = world(*things, swarm(count, radius=0.1, region=((2, 2), (8, 7)))).balls
    places = balls.position[1:]
    assert len(places) == count
    assert worst_overlap(balls) == 0
    assert np.abs(places.real - 5).max() <= 2.9 + 1e-9
    assert np.abs(places.imag - 4.5).max() <= 2.4 + 1e-9
    assert np.abs(places.imag - 3).min() >= 0.1 - 1e-9
    assert np.abs(places - (6 + 6j)).min() >= 0.4 - 1e-9


def test_a_swarms_speed_is_added_to_its_velocity_in_any_direction():
    velocity = world(swarm(500, radius=0.05, velocity=(7, 0), speed=2)).balls.velocity
    assert np.abs(velocity - 7) == approx(2)
    assert velocity.mean() == approx(7, abs=4 * 2 / 500**0.5)


def test_the_seed_decides_the_places():
    first, again, other = (world(swarm(9), seed=seed).balls.position for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).all()


def test_a_swarm_that_cannot_fit_is_refused():
    with pytest.raises(SceneError, match=r"swarm.*of its 200,000 balls fit"):
        world(swarm(200_000))


def test_balls_that_ignore_each_other_always_fit():
    assert len(world(swarm(5000), ball_collisions=False).balls) == 5000


def test_the_limit_on_balls_holds(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALLS", 3)
    simulation = world(swarm(2), Emitter(position=(8, 8), velocity=(9, 0), rate=60, radius=0.01))
    assert len(run(simulation, 0.2)) == 3
    with pytest.raises(SceneError, match="at most 3 balls"):
        simulation.add_ball(ball(1 + 1j))


@pytest.mark.parametrize("step_rate", [20, 60])
@pytest.mark.parametrize("rate", [1, 10, 45, 300])
def test_an_emitter_keeps_its_rate(rate, step_rate):
    jet = Emitter(position=(1, 4), velocity=(7, 0), rate=rate, radius=0.002)
    assert len(run(world(jet), 2, step_rate)) == 2 * rate


def test_an_emitter_stops_at_its_limit_and_scatters_within_its_cone():
    jet = Emitter(position=(1, 4), velocity=(5, 0), rate=600, limit=200, spread=40)
    balls = run(world(jet, ball_collisions=False), 0.5)
    angles = np.angle(balls.velocity, deg=True)
    assert len(balls) == 200
    assert np.abs(balls.velocity) == approx(5)
    assert -20 <= angles.min() < -17 < 17 < angles.max() <= 20


def test_an_emitter_waits_while_it_is_blocked_and_builds_no_backlog():
    simulation = world(ball(8 + 4j), Emitter(position=(8.3, 4), velocity=(9, 0), rate=10))
    assert len(run(simulation, 1)) == 1
    simulation.remove_balls([0])
    assert list(run(simulation, 0.25).id) == [1, 2, 3]


@pytest.mark.parametrize("speed", [3, 400])
def test_a_drain_takes_any_ball_whose_centre_enters(speed):
    drains = Drain(region=((8, 3), (8.01, 5))), Drain(region=((8.02, 3), (9, 5)), name="behind")
    simulation = world(ball(6 + 4j, speed), ball(6 + 5.1j, speed), *drains)
    start = books(simulation)
    assert list(run(simulation, 1).id) == [1]
    assert simulation.drained == {"drain1": 1, "behind": 0}
    assert books(simulation) == approx(start)


def test_a_ball_at_rest_in_a_drain_is_taken():
    assert len(run(world(ball(8 + 4j), Drain(region=((7, 3), (9, 5)))), 1 / 60)) == 0


def test_every_change_from_outside_is_booked():
    simulation = world(ball(8 + 4j, mass=2), gravity=EARTH)
    assert simulation.add_ball(ball(2 + 1j, 2, mass=1)) == 1
    assert simulation.ledger.added == approx(G + 2)
    simulation.set_velocity(0, 3j)
    assert simulation.ledger.added == approx(G + 11)
    simulation.set_gravity(-1j)
    assert simulation.ledger.added == approx(20 - 8 * G)
    simulation.clear()
    assert simulation.ledger.added == approx(-8 * G)
    assert simulation.add_ball(ball(2 + 1j)) == 2


def test_settings_reach_the_balls_that_emitters_make_later():
    simulation = world(Emitter(position=(8, 4), restitution=0.7))
    for _ in range(3):
        simulation.shift_restitution(0.1)
    simulation.set_drag(1.5, 0.5)
    simulation.set_method("discrete")
    balls = run(simulation, 1 / 60)
    assert (balls.restitution[0], balls.deceleration[0], balls.damping[0]) == (1, 1.5, 0.5)
    assert balls.discrete[0]


def test_a_drain_is_felt_across_a_seam():
    simulation = world(ball(15.9 + 4j, 30), Drain(region=((0.1, 3), (0.11, 5))), edges="wrap")
    assert len(run(simulation, 1 / 60)) == 0


@pytest.mark.parametrize(("rate", "speed"), [(45, 5), (100, 20), (600, 60)])
def test_an_emitters_stream_is_evenly_spaced_and_in_order(rate, speed):
    jet = Emitter(position=(1, 4), velocity=(speed, 0), rate=rate, radius=0.04)
    balls = run(world(jet), 0.2)
    ages = 0.2 - np.arange(rate / 5) / rate
    assert balls.position == approx(1 + 4j + speed * ages)

"""Lasting contact, sleep, and scenes with no room to move."""

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    PILE_ERROR,
    SAND,
    G,
    ball,
    books,
    energy,
    is_inside,
    run,
    steps,
    swarm,
    until_still,
    wall,
    watching,
    world,
    worst_error,
    worst_overlap,
)


def sleeping_tower(height=4):
    simulation = world(
        *(ball(8 + (0.25 + n / 2) * 1j, **SAND) for n in range(height)), gravity=EARTH
    )
    assert until_still(simulation, 2)
    return simulation


def test_a_thousand_balls_settle_into_a_still_pile():
    simulation = world(swarm(1000, radius=0.12, **SAND), gravity=EARTH)
    assert worst_error(simulation, 2) < PILE_ERROR
    assert until_still(simulation, 16)
    assert worst_overlap(simulation.balls) < 0.03
    assert simulation.balls.position.imag.min() > 0.12 - 1e-6


def test_a_tower_neither_sinks_nor_counts_impacts():
    simulation = sleeping_tower(10)
    assert simulation.balls.position == approx(8 + (0.25 + np.arange(10) / 2) * 1j, abs=1e-3)
    assert simulation.ledger.collisions == 0


def test_a_heavy_ball_pushes_no_small_one_through_a_funnel():
    corners = [2 + 9j, 8 + 1j, 14 + 9j]
    grains = swarm(60, radius=0.1, mass=1, region=((6.5, 3.2), (9.5, 5)), **SAND)
    heavy = ball(8 + 8j, radius=0.6, mass=500, **SAND)
    simulation = world(heavy, grains, wall(*corners), gravity=EARTH)
    start, lost = energy(simulation), 0
    for balls in watching(simulation, 4, PILE_ERROR):
        assert is_inside(balls.position, corners).all()
        assert energy(simulation) <= start * (1 + 1e-12)
        assert simulation.ledger.lost >= lost - 1e-5 * start
        lost = simulation.ledger.lost
    assert simulation.ledger.tunnelled == 0


@pytest.mark.parametrize("restitution", [0.5, 1])
@pytest.mark.parametrize(
    "places",
    [[8 + 4j, 8.1 + 4j], [8 + 4j] * 2, [8 + 4j] * 30, [3 + 4j], [3.1 + 4j] * 3, [0j] * 3],
    ids=["overlapping", "two on a point", "thirty", "on a wall", "across a wall", "in a corner"],
)
def test_balls_that_start_in_each_other_part_gently(places, restitution):
    simulation = world(*(ball(at, restitution=restitution) for at in places), wall(3, 3 + 9j))
    balls = run(simulation, 3)
    assert worst_overlap(balls) < 0.05
    assert np.abs(balls.position.real - 3).min() > 0.25 - 1e-6
    assert np.abs(balls.position - places).max() < 2.5
    assert not balls.velocity.any()
    assert simulation.ledger.tunnelled == 0


@pytest.mark.parametrize("velocity", [0, 3, 3j, -3, -3j, 60 + 20j])
@pytest.mark.parametrize("place", [9 + 3j, 7.5 + 3j, 6 + 3j], ids=["end", "middle", "joint"])
def test_a_ball_that_starts_with_its_centre_on_a_wall_has_not_tunnelled(place, velocity):
    simulation = world(ball(place, velocity), wall(9 + 3j, 6 + 3j, 8 + 5j))
    run(simulation, 0.2)
    assert simulation.ledger.tunnelled == 0


def test_a_ball_that_starts_across_both_walls_of_a_wedge_stays_between_them():
    wedge = wall(8 + 3.5j, 5 + 2.25j), wall(5 + 1.75j, 9.75 + 4j)
    too_large = ball(6 + 2.25j, 0.02 + 0.03j, radius=0.5, friction=1.5, rolling_resistance=0.1)
    simulation = world(too_large, *wedge, gravity=(0, -1.62))
    run(simulation, 0.2)
    assert simulation.ledger.tunnelled == 0


def test_thousands_on_one_point_spread_out():
    simulation = world(*[ball(8 + 4j, radius=0.05)] * 3000)
    balls = run(simulation, 0.1)
    assert 0 < np.abs(balls.position - (8 + 4j)).max() < 0.5
    assert not balls.velocity.any()


def test_a_box_that_is_too_full_keeps_its_balls():
    grid = [complex(x, y) for x in np.linspace(0.2, 1.8, 8) for y in np.linspace(0.2, 1.8, 8)]
    simulation = world(*(ball(at, 1 + 2j) for at in grid), gravity=EARTH, size=(2, 2))
    for balls in watching(simulation, 1, PILE_ERROR):
        assert is_inside(balls.position, [0, 2, 2 + 2j, 2j]).all()
        assert np.abs(balls.velocity).max() < 10


def test_an_elastic_ball_that_exactly_fits_goes_on_along_its_channel():
    simulation = world(ball(2 + 4.25j, 2 + 1j), wall(4j, 16 + 4j), wall(4.5j, 16 + 4.5j))
    start = books(simulation)
    assert run(simulation, 2).position[0] == approx(6 + 4.25j, abs=0.1)
    assert books(simulation) == approx(start)


@pytest.mark.parametrize("restitution", [0, 0.8, 1])
def test_a_ball_cannot_be_driven_through_a_narrowing_gap(restitution):
    jaws = wall(4.5j, 16 + 4.1j), wall(3.5j, 16 + 3.9j)
    simulation = world(ball(1 + 4j, 50, restitution=restitution), *jaws)
    assert max(balls.position[0].real for balls in steps(simulation, 1)) < 10.001
    assert simulation.ledger.tunnelled == 0


def test_a_sleeping_pile_does_not_move():
    simulation = sleeping_tower()
    before = simulation.balls.position.copy()
    simulation.add_ball(ball(2 + 5j))
    assert (run(simulation, 1).position[:4] == before).all()
    assert simulation.balls.asleep.tolist() == [True] * 4 + [False]


def test_a_sleeper_wakes_when_gravity_changes():
    simulation = sleeping_tower()
    simulation.set_gravity(1j)
    assert run(simulation, 1).velocity == approx([1j] * 4, abs=0.01)


def test_a_sleeper_falls_when_what_held_it_is_removed():
    simulation = sleeping_tower()
    simulation.remove_balls([0])
    assert run(simulation, 0.2).velocity == approx([-0.2j * G] * 3, abs=0.01)


@pytest.mark.parametrize("speed", [0.001, 1, 300])
def test_a_sleeper_takes_a_blow_like_any_ball(speed):
    simulation = world(ball(8 + 0.25j), gravity=EARTH)
    assert until_still(simulation, 1)
    simulation.add_ball(ball(7.5 - speed / 50 + 0.25j, speed))
    assert run(simulation, 2 / 60).velocity == approx([speed, 0], abs=1e-9)
    assert not simulation.balls.asleep.any()


def test_knocking_out_the_bottom_ball_brings_down_a_sleeping_tower():
    simulation = sleeping_tower()
    simulation.add_ball(ball(4 + 0.25j, 40))
    assert run(simulation, 0.7).position[1:4].imag.min() < 0.7


def test_a_slow_ball_never_falls_asleep():
    assert run(world(ball(8 + 4j, 1e-4)), 5).position[0] == approx(8.0005 + 4j, abs=1e-12)


def test_an_elastic_stack_keeps_its_energy_when_it_is_hit():
    stack = [ball(8 + (0.25 + n / 2) * 1j) for n in range(3)]
    simulation = world(*stack, ball(8.1 + 5j), gravity=EARTH)
    start = energy(simulation)
    run(simulation, 3)
    assert energy(simulation) == approx(start, rel=1e-9)


def test_an_elastic_pyramid_keeps_its_energy_as_it_collapses():
    pyramid = ball(7.75 + 0.25j), ball(8.25 + 0.25j), ball(8 + (0.25 + 0.75**0.5 / 2) * 1j)
    simulation = world(*pyramid, gravity=EARTH)
    start = energy(simulation)
    assert np.ptp(run(simulation, 1).position.real) > 1
    assert energy(simulation) == approx(start, rel=1e-9)


def test_a_ball_that_rides_on_another_does_not_sink_into_it():
    dull = {"radius": 0.4, "friction": 0.2}
    riders = ball(8 + 0.4j, restitution=0.2, **dull), ball(8.02 + 1.3j, restitution=0.9, **dull)
    simulation = world(*riders, gravity=EARTH)
    assert max(worst_overlap(balls) for balls in steps(simulation, 2)) < 0.02


def test_waiting_is_the_same_as_stepping_a_still_world():
    stepped, waited = sleeping_tower(), sleeping_tower()
    run(stepped, 1.5)
    waited.wait(90)
    assert (waited.time, waited.steps) == (stepped.time, stepped.steps)


@pytest.mark.parametrize(("mass", "restitution"), [(50, 0.3), (500, 0.8)])
def test_a_heavy_ball_stops_on_a_light_one_without_sinking_in(mass, restitution):
    light = ball(8 + 0.25j, restitution=restitution)
    heavy = ball(8 + 5j, radius=0.5, mass=mass, restitution=restitution)
    simulation = world(light, heavy, gravity=EARTH)
    assert max(worst_overlap(balls) for balls in steps(simulation, 1.5)) < 0.05
    assert simulation.ledger.added < 0.01 * mass * G


def test_an_elastic_column_passes_a_blow_down_and_back_up():
    simulation = world(ball(8 + 0.25j), ball(8 + 0.75j), ball(8 + 3j), gravity=EARTH)
    start = energy(simulation)
    run(simulation, 5)
    assert energy(simulation) == approx(start, rel=1e-9)


def test_a_stack_that_glides_slowly_stays_awake():
    stack = (ball(8 + height * 1j, 0.01, restitution=0.5) for height in (0.25, 0.75))
    assert run(world(*stack, gravity=EARTH), 2).velocity == approx([0.01, 0.01])


def test_a_ball_that_hits_a_large_pile_does_not_drive_others_through_it():
    simulation = world(swarm(120, radius=0.12, **SAND), gravity=EARTH, size=(3, 6))
    assert until_still(simulation, 10)
    simulation.add_ball(ball(1.5 + 4j, -20j, radius=0.3))
    assert max(worst_overlap(balls) for balls in steps(simulation, 0.5)) < 0.5

"""One ball against edges, walls and pegs."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce.scene.schema import Peg
from tests.physics.worlds import (
    EARTH,
    G,
    ball,
    books,
    energy,
    heading,
    is_inside,
    run,
    steps,
    wall,
    world,
)


@pytest.mark.parametrize("gravity", [-G * 1j, 3 + 2j])
def test_free_flight_is_a_parabola(gravity):
    simulation = world(ball(8 + 4j, 1 + 2j), gravity=(gravity.real, gravity.imag))
    balls = run(simulation, 0.5)
    assert balls.position[0] == approx(8 + 4j + (1 + 2j) * 0.5 + gravity * 0.125, abs=1e-12)
    assert balls.velocity[0] == approx(1 + 2j + gravity * 0.5, abs=1e-12)
    assert simulation.time == 0.5


def test_an_elastic_ball_keeps_its_energy_among_slopes_for_ten_minutes():
    slopes = wall(1 + 6j, 7 + 4j), wall(15 + 5j, 9 + 2j), wall(3, 6 + 1.5j, 9)
    simulation = world(ball(3 + 8j), *slopes, Peg(position=(11, 6), radius=0.4), gravity=EARTH)
    start = energy(simulation)
    highest = max(balls.position[0].imag for balls in steps(simulation, 600, rate=4))
    assert energy(simulation) == approx(start, rel=1e-9)
    assert highest <= 8 + 1e-9
    assert simulation.ledger.collisions > 300
    assert simulation.ledger.tunnelled == 0


def test_each_bounce_reaches_the_square_of_the_restitution_and_then_it_rests():
    simulation = world(ball(8 + 1.25j, restitution=0.8), gravity=EARTH)
    apexes = {}
    for balls in steps(simulation, 3):
        height = balls.position[0].imag - 0.25 + balls.velocity[0].imag ** 2 / (2 * G)
        apexes[simulation.ledger.collisions] = height
    assert [apexes[n] for n in range(1, 5)] == approx([0.64**n for n in range(1, 5)], rel=1e-9)

    resting_place = run(simulation, 1.1).position[0]
    assert resting_place == approx(8 + 0.25j, abs=1e-12)
    for balls in steps(simulation, 1):
        assert (balls.position[0], balls.velocity[0]) == (resting_place, 0)
    assert simulation.ledger.lost == approx(G)
    assert simulation.is_still


def test_the_last_impact_is_recorded_at_its_exact_instant():
    balls = run(world(ball(8 + 1.25j, restitution=0.5), gravity=EARTH), 0.5)
    assert balls.impact_time[0] == approx(math.sqrt(2 / G), abs=1e-12)
    assert balls.impact_speed_in[0] == approx(math.sqrt(2 * G))
    assert balls.impact_speed_out[0] == approx(math.sqrt(2 * G) / 2)


def test_a_fast_small_ball_spends_the_rest_of_the_step_coming_back():
    simulation = world(ball(8 + 4j, 500, radius=0.05), wall(9, 9 + 9j))
    assert run(simulation, 1 / 60).position[0] == approx(8 + 4j + 2 * 0.95 - 500 / 60)


@pytest.mark.parametrize("gravity", [(0, 0), EARTH])
def test_no_ball_escapes_a_spiky_polygon(gravity):
    corners = [8 + 4.5j + heading(20 * n) * (4 if n % 2 else 1.5) for n in range(18)]
    random = np.random.default_rng(1)
    velocities = np.geomspace(10, 10_000, 1000) * np.exp(2j * np.pi * random.random(1000))
    shots = [ball(8 + 4.5j, velocity, radius=0.05) for velocity in velocities]
    simulation = world(*shots, wall(*corners, closed=True), gravity=gravity, ball_collisions=False)
    start = energy(simulation)
    for balls in steps(simulation, 4 / 60):
        assert is_inside(balls.position, corners).all()
    assert simulation.ledger.tunnelled == 0
    assert energy(simulation) == approx(start, rel=1e-9)


@pytest.mark.parametrize("sink", [0.05, 1e-4, 1e-7])
def test_an_elastic_graze_never_sticks(sink):
    balls = run(world(ball(1 + (0.25 + sink / 10) * 1j, 5 - sink * 1j)), 0.5)
    assert balls.velocity[0].real == 5
    assert balls.velocity[0].imag == approx(sink, rel=1e-9)


@pytest.mark.parametrize(
    ("obstacle", "reach"),
    [(wall(8 + 4j, 12 + 4j), 0.25), (Peg(position=(8, 4), radius=0.5), 0.75)],
)
def test_an_end_or_a_peg_reflects_about_the_true_normal(obstacle, reach):
    """Aimed half the reach off centre, it meets a normal at 150 degrees and leaves at 120."""
    balls = run(world(ball(6 + (4 + reach / 2) * 1j, 3), obstacle), 1)
    assert balls.velocity[0] == approx(3 * heading(120), abs=1e-9)


def test_a_falling_ball_meets_a_peg_at_the_exact_instant():
    simulation = world(ball(8.3 + 6j), Peg(position=(8, 4), radius=0.25), gravity=EARTH)
    assert run(simulation, 0.6).impact_time[0] == approx(math.sqrt(2 * 1.6 / G), abs=1e-10)


@pytest.mark.parametrize("half_angle", [45, 30, 10, 3, 1])
def test_a_ball_comes_back_out_of_a_corner(half_angle):
    corner = wall(14 + 4j - 9 * heading(half_angle), 14 + 4j, 14 + 4j - 9 * heading(-half_angle))
    simulation = world(ball(12 + 4j, 4, radius=0.05), corner)
    balls = run(simulation, 0.6)
    assert abs(balls.velocity[0]) == approx(4)
    assert balls.velocity[0].real < 0
    assert simulation.ledger.tunnelled == 0


def test_a_corner_of_the_world_sends_a_ball_straight_back():
    assert run(world(ball(1.25 + 1.25j, -2 - 2j)), 1).position[0] == approx(1.25 + 1.25j)


def test_a_ball_thrown_up_past_an_end_lands_on_top_within_one_long_step():
    simulation = world(ball(4.8 + 3.8j, 1 + 4j, radius=0.05), wall(5 + 4j, 9 + 4j), gravity=EARTH)
    assert run(simulation, 1, rate=1).position[0].imag > 4
    assert (simulation.ledger.collisions, simulation.ledger.tunnelled) == (1, 0)


@pytest.mark.parametrize(("of_ball", "of_wall", "used"), [(0.9, 0.5, 0.5), (0.4, 1, 0.4)])
def test_the_smaller_restitution_counts(of_ball, of_wall, used):
    simulation = world(ball(8 + 4j, 2, restitution=of_ball), wall(9, 9 + 9j, restitution=of_wall))
    assert run(simulation, 1).velocity[0] == approx(-2 * used)


def test_a_rough_bounce_leaves_a_ball_rolling_at_two_thirds_of_its_speed():
    simulation = world(ball(2 + 1j, 3 - 4j, friction=1))
    start = books(simulation)
    balls = run(simulation, 0.5)
    assert (balls.velocity[0], balls.spin[0]) == approx((2 + 4j, -2 / 0.25))
    assert books(simulation) == approx(start)


def test_a_slippery_bounce_is_limited_by_friction():
    assert run(world(ball(2 + 1j, 3 - 4j, friction=0.05)), 0.5).velocity[0] == approx(2.6 + 4j)


def test_a_wrapping_ball_keeps_its_course_and_the_height_is_booked():
    simulation = world(ball(15 + 1j, 4), gravity=EARTH, edges="wrap")
    start = books(simulation)
    assert run(simulation, 1).position[0] == approx(3 + (10 - G / 2) * 1j)
    assert simulation.ledger.added == approx(9 * G)
    assert books(simulation) == approx(start)


@pytest.mark.parametrize("speed", [3, 3000])
def test_a_wall_is_felt_across_a_seam(speed):
    simulation = world(ball(15 + 4j, speed), wall(0.1, 0.1 + 9j), edges="wrap")
    simulation.step(1.85 / speed)
    assert simulation.balls.position[0] == approx(14.85 + 4j)


def test_an_open_edge_removes_only_the_balls_that_cannot_come_back():
    simulation = world(ball(4 + 8j, 10j), ball(15 + 8j, 9), gravity=EARTH, edges="open")
    start = books(simulation)
    assert list(run(simulation, 1).id) == [0]
    assert len(run(simulation, 2)) == 0
    assert books(simulation) == approx(start)

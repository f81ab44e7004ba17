"""The classic method, faults and all."""

import math

import pytest
from pytest import approx

from termbounce.scene.schema import Peg
from tests.physics.worlds import EARTH, G, ball, books, heading, run, wall, world

DT = 1 / 60


def classic(position, velocity=0j, **keys):
    return ball(position, velocity, method="discrete", **keys)


def test_velocity_changes_first_and_the_error_shows_in_the_ledger():
    simulation = world(classic(8 + 8j), gravity=EARTH)
    balls = run(simulation, 30 * DT)
    assert balls.position[0].imag == approx(8 - G * DT**2 * 30 * 31 / 2)
    assert books(simulation) == approx(8 * G - 30 * (G * DT) ** 2 / 2)


def test_attraction_is_taken_afresh_at_the_start_of_each_step():
    half, speed = 2.0, 0.0  # of the gap, and toward each other
    for _ in range(30):
        speed += 4 / (2 * half) ** 2 * DT
        half -= speed * DT
    balls = run(world(classic(6 + 4j), classic(10 + 4j), attraction=4), 30 * DT)
    assert balls.position == approx([8 - half + 4j, 8 + half + 4j], abs=1e-12)


def test_an_edge_clamps_and_the_rest_of_the_travel_is_lost():
    simulation = world(classic(15.7 + 4j, 12 + 6j, restitution=0.5))
    balls = run(simulation, DT)
    assert (balls.position[0], balls.velocity[0]) == approx((15.75 + 4.1j, -6 + 6j))
    assert simulation.ledger.collisions == 1


def test_a_slope_takes_the_four_steps():
    normal = heading(60)
    start = 8 + 4j + 0.27 * normal
    slope = wall(8 + 4j + 3j * normal, 8 + 4j - 3j * normal)
    balls = run(world(classic(start, -6j, restitution=0.5), slope, gravity=EARTH), DT)

    speed, sine = 6 + G * DT, math.sin(math.radians(60))
    back = (speed * DT * sine - 0.02) / sine
    incoming = -1j * speed * (1 - G * back / speed**2)
    assert balls.position[0] == approx(start - 0.02j / sine)
    assert balls.velocity[0] == approx(incoming + 1.5 * abs(incoming) * sine * normal)


def test_a_small_fast_ball_tunnels_and_is_counted():
    shots = classic(8 + 2j, 100, radius=0.05), ball(8 + 6j, 100, radius=0.05)
    simulation = world(*shots, wall(9, 9 + 9j))
    balls = run(simulation, 2 * DT)
    assert balls.position[0].real > 9 > balls.position[1].real
    assert simulation.ledger.tunnelled == 1


def test_a_centre_just_past_the_wall_is_brought_back():
    simulation = world(classic(8.7 + 4j, 24), wall(9, 9 + 9j))
    assert run(simulation, DT).position[0] == approx(8.75 + 4j)
    assert simulation.ledger.tunnelled == 0


def test_a_wall_end_is_not_felt():
    assert run(world(classic(7 + 4.1j, 3), wall(8, 8 + 4j)), 1).velocity[0] == 3


def test_a_peg_is_felt():
    assert run(world(classic(7 + 4j, 3), Peg(position=(8, 4))), 1).velocity[0] == approx(-3)


def test_resting_or_moving_along_inside_a_wall_divides_by_nothing():
    balls = run(world(classic(4 + 4.1j), classic(8 + 4.1j, 1), wall(4j, 16 + 4j)), 1)
    assert balls.position == approx([4 + 4.25j, 9 + 4.25j])


def test_there_is_no_contact_friction_and_resting_is_no_impact():
    simulation = world(classic(1 + 0.25j, 3, friction=1, restitution=0.5), gravity=EARTH)
    balls = run(simulation, 1)
    assert (balls.velocity[0].real, balls.spin[0], simulation.ledger.collisions) == (3, 0, 0)


def test_it_meets_other_balls_as_any_ball_does():
    balls = run(world(classic(4 + 4j, 200), ball(6 + 4j)), DT)
    assert balls.velocity == approx([0, 200])


@pytest.mark.parametrize("restitution", [0, 0.5])
def test_a_ball_on_a_slope_slides_down_it(restitution):
    down = heading(-30)
    resting = classic(1 + 8j + down * (0.5 + 0.25j), restitution=restitution)
    balls = run(world(resting, wall(1 + 8j, 1 + 8j + 12 * down), gravity=EARTH), 1)
    assert ((balls.position[0] - complex(*resting.position)) / down) == approx(G / 4, rel=0.02)

"""One ball that rests, slides or rolls, and the two friction laws."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce.scene.schema import Peg
from tests.physics.worlds import (
    EARTH,
    ERROR,
    G,
    arc,
    ball,
    books,
    clearance,
    energy,
    heading,
    run,
    steps,
    wall,
    watching,
    world,
)

RATES = [20, 60, 240]


def on_a_slope(degrees, pieces=1, **keys):
    down = heading(-degrees)
    slope = wall(*np.linspace(1 + 8j, 1 + 8j + 12 * down, pieces + 1))
    return world(ball(1 + 8j + down * (0.5 + 0.25j), **keys), slope, gravity=EARTH), down


@pytest.mark.parametrize("pieces", [1, 97])
@pytest.mark.parametrize(
    ("friction", "acceleration"),
    [(0, G / 2), (0.5, G / 3), (0.1, G * (0.5 - 0.1 * math.sqrt(0.75)))],
    ids=["slides", "rolls", "skids"],
)
def test_acceleration_down_a_30_degree_slope(friction, acceleration, pieces):
    simulation, down = on_a_slope(30, pieces, friction=friction)
    start, total = simulation.balls.position[0], books(simulation)
    balls = run(simulation, 1.5)
    assert balls.velocity[0] == approx(acceleration * 1.5 * down, rel=1e-7)
    assert balls.position[0] - start == approx(acceleration * 1.5**2 / 2 * down, rel=1e-7)
    assert simulation.ledger.collisions == 0
    assert books(simulation) == approx(total, rel=1e-10)


def test_a_skidding_ball_ends_up_rolling_at_two_thirds_of_its_speed():
    simulation = world(ball(1 + 0.25j, 3, friction=0.2), gravity=EARTH)
    balls = run(simulation, 1)
    assert (balls.velocity[0], balls.spin[0]) == approx((2, -8))
    assert simulation.ledger.lost == approx(4.5 / 3)


@pytest.mark.parametrize("rate", RATES)
def test_rolling_resistance_brings_a_ball_to_rest(rate):
    rolling = ball(1 + 0.25j, 2, spin=-8, friction=0.5, rolling_resistance=0.1)
    simulation = world(rolling, gravity=EARTH)
    assert run(simulation, 1, rate).velocity[0] == approx(2 - 0.1 * G)
    balls = run(simulation, 1.2, rate)
    assert (balls.velocity[0], balls.spin[0]) == (0, 0)
    assert balls.position[0].real == approx(1 + 4 / (0.2 * G), abs=1e-3)


def test_rolling_resistance_needs_friction():
    simulation = world(ball(1 + 0.25j, 2, spin=-8, rolling_resistance=0.1), gravity=EARTH)
    assert run(simulation, 1).velocity[0] == 2


@pytest.mark.parametrize("gravity", [EARTH, (0, 0)])
@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.parametrize("speed", [0.3, 5])
def test_the_joints_of_a_floor_are_not_felt(speed, restitution, gravity):
    floor = wall(*np.linspace(2j, 16 + 2j, 161))
    simulation = world(ball(1 + 2.25j, speed, restitution=restitution), floor, gravity=gravity)
    for balls in steps(simulation, 1):
        assert balls.position[0].imag == approx(2.25, abs=1e-9)
        assert balls.velocity[0] == approx(speed, abs=1e-7)
    assert simulation.ledger.collisions == 0


@pytest.mark.parametrize("restitution", [0, 0.8, 1])
@pytest.mark.parametrize("pieces", [19, 120])
def test_a_bowl_of_short_segments_is_followed_without_loss(pieces, restitution):
    points = arc(8 + 5j, 4, 180, 360, pieces)
    first = points[3] - points[2]
    start = points[2] + first / 2 + 0.25j * first / abs(first)
    simulation = world(ball(start, restitution=restitution), wall(*points), gravity=EARTH)
    total, reached = energy(simulation), 0
    for balls in steps(simulation, 3):
        gap = clearance(simulation, balls.position[0]) - 0.25
        assert gap == approx(0, abs=1e-7)
        reached = max(reached, balls.position[0].real)
    assert reached == approx(16 - start.real, abs=0.01)
    assert energy(simulation) == approx(total, rel=1e-9)
    assert simulation.ledger.collisions == 0


def test_a_fast_ball_loops_the_loop_without_loss():
    loop = wall(*arc(8 + 4j, 2, -92.5, 267.5, 72))
    bottom = 8 + (4.25 - 2 * math.cos(math.radians(2.5))) * 1j
    simulation = world(ball(bottom, 10, restitution=0.3), loop, gravity=EARTH)
    total = energy(simulation)
    assert max(balls.position[0].imag for balls in steps(simulation, 2)) > 5.7
    assert energy(simulation) == approx(total, rel=1e-9)
    assert simulation.ledger.collisions == 0


def test_a_sharp_joint_is_an_impact():
    track = wall(2j, 4 + 2j, 4 + 2j + 6 * heading(20))
    simulation = world(ball(3 + 2.25j, 5, restitution=0), track, gravity=EARTH)
    balls = run(simulation, 0.3)
    assert simulation.ledger.collisions == 1
    assert balls.impact_speed_out[0] == approx(5 * math.cos(math.radians(20)))


def test_a_ball_leaves_a_table_on_the_textbook_parabola():
    simulation = world(ball(3.01 + 5.25j, 3), wall(5j, 4 + 5j), gravity=EARTH)
    falling = 1 - 0.99 / 3
    assert run(simulation, 1).position[0] == approx(6.01 + (5.25 - G * falling**2 / 2) * 1j)


def test_a_ball_slides_off_a_dome_two_thirds_of_the_way_up():
    dome = Peg(position=(8, 2), radius=1.75)
    simulation = world(ball(8 + 2j + 2 * heading(89)), dome, gravity=EARTH, edges="open")
    total = energy(simulation)
    while simulation.balls.position[0].imag > 2:
        simulation.step()
    # From there on its sideways speed is constant: v cos(angle), with v^2 = 2 g R / 3.
    assert simulation.balls.velocity[0].real == approx(2 / 3 * math.sqrt(4 * G / 3), rel=0.02)
    assert energy(simulation) == approx(total, rel=1e-9)


@pytest.mark.parametrize("degrees", [3, 30, 85])
@pytest.mark.parametrize("friction", [0.3, 1])
def test_a_ball_comes_to_rest_in_a_v(degrees, friction):
    vee = wall(8 + 1j + 7 * heading(180 - degrees), 8 + 1j, 8 + 1j + 7 * heading(degrees))
    keys = {"restitution": 0.3, "friction": friction, "rolling_resistance": 0.03}
    simulation = world(ball(8.05 + 5j, **keys), vee, gravity=EARTH)
    *_, balls = watching(simulation, 10, ERROR)
    assert simulation.is_still
    assert balls.position[0] == approx(8 + 1j + 0.25j / heading(degrees).real, abs=1e-3)


@pytest.mark.parametrize("rate", RATES)
def test_damping_is_exponential_at_any_step_rate(rate):
    simulation = world(ball(1 + 4j, 10, damping=0.5))
    balls = run(simulation, 2, rate)
    assert balls.velocity[0] == approx(10 / math.e)
    assert balls.position[0].real == approx(1 + 20 * (1 - 1 / math.e), abs=1e-3)
    assert books(simulation) == approx(50)


@pytest.mark.parametrize("damping", [5, 200])
def test_damping_sets_a_terminal_velocity(damping):
    balls = run(world(ball(8 + 8j, damping=damping), gravity=EARTH), 10 / damping)
    assert balls.velocity[0] == approx(-1j * G / damping, rel=0.003)


@pytest.mark.parametrize("rate", RATES)
def test_deceleration_stops_a_ball_dead_at_any_step_rate(rate):
    simulation = world(ball(1 + 1j, 3 * heading(30), deceleration=1.5))
    assert abs(run(simulation, 1.9, rate).velocity[0]) == approx(0.15)
    assert run(simulation, 0.1, rate).velocity[0] == 0
    assert run(simulation, 1, rate).position[0] == approx(1 + 1j + 3 * heading(30))


def test_deceleration_holds_a_ball_on_a_gentle_slope():
    simulation, _ = on_a_slope(5, deceleration=1.5)
    start = run(simulation, 1 / 60).position[0]
    assert run(simulation, 2).position[0] == start


def test_a_rolling_ball_obeys_the_stated_deceleration():
    rolling = ball(1 + 0.25j, 3, spin=-12, friction=0.5, deceleration=1.5)
    assert run(world(rolling, gravity=EARTH), 3).position[0] == approx(4 + 0.25j, abs=0.01)


def test_a_weightless_ball_goes_round_the_inside_of_a_ring():
    ring = wall(*arc(8 + 4j, 2, -94.5, 265.5, 40))
    bottom = 8 + round(4.25 - 2 * math.cos(math.radians(4.5)), 3) * 1j
    simulation = world(ball(bottom, 14, restitution=0.5), ring)
    assert abs(run(simulation, 2).velocity[0]) == approx(14)
    assert simulation.ledger.collisions == 0


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("deceleration", [1.5, 9])
def test_from_rest_a_ball_gains_gravity_less_its_deceleration(deceleration, rate):
    balls = run(world(ball(8 + 8j, deceleration=deceleration), gravity=EARTH), 1, rate)
    assert balls.velocity[0] == approx(-1j * (G - deceleration))


def test_a_curve_typed_to_three_decimals_is_still_smooth():
    points = np.round(arc(8 + 5j, 4, 180, 360, 400), 3)
    along = (points[67] - points[66]) / abs(points[67] - points[66])
    start = np.round((points[66] + points[67]) / 2 + 0.25j * along, 3)
    simulation = world(ball(start, restitution=0.8), wall(*points), gravity=EARTH)
    run(simulation, 2)
    assert (simulation.ledger.lost, simulation.ledger.collisions) == approx((0, 0), abs=1e-9)


def test_a_ball_thrown_at_the_floor_from_contact_bounces():
    balls = run(world(ball(1 + 0.25j, 5 - 0.05j), gravity=EARTH), 1 / 240, rate=240)
    assert balls.velocity[0] == approx(5 + (0.05 - G / 240) * 1j)

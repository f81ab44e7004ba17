"""Ball against ball."""

import math
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    G,
    ball,
    books,
    energy,
    run,
    steps,
    swarm,
    world,
    worst_overlap,
)


def test_an_oblique_impact():
    simulation = world(ball(4 + 4j, 2, radius=0.5), ball(7 + 4.5j, radius=0.5))
    root = math.sqrt(0.75)
    assert run(simulation, 1.5).velocity == approx([0.5 - root * 1j, 1.5 + root * 1j])
    assert simulation.ledger.collisions == 1


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_head_on_impact_of_unequal_masses(restitution):
    simulation = world(ball(4 + 4j, 4, mass=3, restitution=restitution), ball(6 + 4j, mass=1))
    assert run(simulation, 1).velocity == approx([3 - restitution, 3 + 3 * restitution])
    assert simulation.ledger.lost == approx(6 * (1 - restitution**2))


def test_a_rough_impact_keeps_momentum_and_angular_momentum():
    def angular_momentum(balls):
        orbit = (balls.position.conjugate() * balls.velocity).imag
        return (balls.mass * (orbit + balls.radius**2 * balls.spin / 2)).sum()

    rough = {"friction": 0.4, "restitution": 0.7}
    simulation = world(ball(4 + 4j, 3, spin=9, **rough), ball(6 + 4.3j, radius=0.4, **rough))
    momentum, turning = simulation.momentum(), angular_momentum(simulation.balls)
    total = books(simulation)
    balls = run(simulation, 1)
    assert balls.spin[1] != 0
    assert (simulation.momentum(), angular_momentum(balls)) == approx((momentum, turning))
    assert books(simulation) == approx(total)


@pytest.mark.parametrize("gravity", [(0, 0), EARTH])
@pytest.mark.parametrize("speed", [1e-4, 0.02, 2, 200])
@pytest.mark.parametrize("length", [4, 25])
def test_exactly_one_ball_leaves_a_struck_row(length, speed, gravity):
    row = [ball(3 + 0.2 * n + 0.1j, radius=0.1) for n in range(length)]
    striker = ball(2.8 - speed / 100 + 0.1j, speed, radius=0.1)
    simulation = world(striker, *row, gravity=gravity)
    assert run(simulation, 2 / 60).velocity / speed == approx([0] * length + [1], abs=1e-9)
    assert simulation.ledger.collisions == length


def test_two_small_fast_balls_meet():
    simulation = world(ball(4 + 4j, 500, radius=0.01), ball(12 + 4j, -500, radius=0.01))
    assert run(simulation, 1 / 60).velocity == approx([-500, 500])


def test_balls_meet_across_a_seam():
    simulation = world(ball(15.5 + 8.5j, 1 + 1j), ball(0.3 + 0.3j), edges="wrap")
    assert run(simulation, 1).velocity == approx([0, 1 + 1j])


def test_a_light_ball_dropped_on_a_heavy_one_leaves_three_times_as_fast():
    simulation = world(ball(8 + 1.25j, mass=1e9), ball(8 + 1.75j, mass=1), gravity=EARTH)
    assert run(simulation, 0.5).impact_speed_out[1] == approx(3 * math.sqrt(2 * G))


@pytest.mark.parametrize(("ratio", "count"), [(1, 3), (100, 31), (10_000, 314)])
def test_colliding_blocks_count_out_pi(ratio, count):
    simulation = world(ball(1 + 4j, mass=1), ball(2 + 4j, -1, mass=ratio), size=(100, 9))
    run(simulation, 60, rate=2)
    assert simulation.ledger.collisions == count


@pytest.mark.parametrize("edges", ["bounce", "wrap"])
@pytest.mark.parametrize("gravity", [(0, 0), EARTH])
def test_an_elastic_gas_keeps_its_energy(gravity, edges):
    gas = swarm(200, radius=0.12, speed=3), swarm(10, radius=0.4, speed=1)
    simulation = world(*gas, gravity=gravity, edges=edges)
    start = energy(simulation)
    assert worst_overlap(run(simulation, 3)) < 1e-6
    assert energy(simulation) - simulation.ledger.added == approx(start, rel=1e-9)
    assert simulation.ledger.lost == approx(0, abs=1e-9)
    assert simulation.ledger.collisions > 500


@pytest.mark.parametrize("restitution", [0.2, 1])
def test_a_gas_with_no_edges_keeps_its_momentum(restitution):
    gas = swarm(300, radius=0.2, speed=3, restitution=restitution, friction=0.3, velocity=(1, 0))
    simulation = world(gas, edges="wrap")
    start = simulation.momentum()
    run(simulation, 3)
    assert simulation.momentum() == approx(start, rel=1e-10)


def one_event_at_a_time(balls, size, duration):
    """The plainest solver there is, for elastic balls in a box."""
    position, velocity = balls.position.copy(), balls.velocity.copy()
    radius, mass = balls.radius, balls.mass
    a, b = np.array(list(combinations(range(len(balls)), 2))).T
    while True:
        offset, relative = position[a] - position[b], velocity[a] - velocity[b]
        half_b, square = (offset * relative.conj()).real, abs(relative) ** 2
        with np.errstate(all="ignore"):
            root = np.sqrt(half_b**2 - square * (abs(offset) ** 2 - (radius[a] + radius[b]) ** 2))
            meet = np.where((half_b < 0) & (root > 0), (-half_b - root) / square, np.inf)
            side, floor = (
                (np.where(part(velocity) > 0, part(size) - radius, radius) - part(position))
                / part(velocity)
                for part in (np.real, np.imag)
            )
        wait = min(meet.min(), side.min(), floor.min(), duration)
        position += velocity * wait
        if wait == duration:
            return position, velocity
        duration -= wait
        if wait == meet.min():
            i, j = a[meet.argmin()], b[meet.argmin()]
            normal = (position[i] - position[j]) / abs(position[i] - position[j])
            change = 2 * ((velocity[i] - velocity[j]) / normal).real * normal / (mass[i] + mass[j])
            velocity[i] -= change * mass[j]
            velocity[j] += change * mass[i]
        elif wait == side.min():
            velocity[side.argmin()] = -velocity[side.argmin()].conjugate()
        else:
            velocity[floor.argmin()] = velocity[floor.argmin()].conjugate()


@pytest.mark.parametrize(("speed", "seconds"), [(4, 1), (30, 0.2)])
def test_each_step_of_a_mixed_gas_agrees_with_the_plain_solver(speed, seconds):
    sizes = (2, 0.6), (30, 0.2), (70, 0.08)
    gas = [swarm(count, radius=radius, speed=speed) for count, radius in sizes]
    simulation = world(*gas, size=(6, 5))
    position, velocity = one_event_at_a_time(simulation.balls, 6 + 5j, 1 / 60)
    for balls in steps(simulation, seconds):
        assert balls.position == approx(position, abs=1e-8)
        assert balls.velocity == approx(velocity, abs=1e-6)
        assert worst_overlap(balls) < 1e-9
        position, velocity = one_event_at_a_time(balls, 6 + 5j, 1 / 60)
    assert simulation.ledger.collisions > 500


@pytest.mark.parametrize(("speed", "dt"), [(3, 1), (200, 1 / 60)])
def test_a_gas_that_crosses_its_box_in_a_step_keeps_its_energy(speed, dt):
    simulation = world(swarm(300, radius=0.1, speed=speed), gravity=EARTH)
    start = energy(simulation)
    simulation.step(dt)
    assert worst_overlap(simulation.balls) < 1e-6
    assert energy(simulation) == approx(start, rel=1e-9)


@pytest.mark.parametrize("speed", [0.02, 2])
def test_a_shock_crosses_a_long_lossy_row(speed):
    """Each impact passes on (1 + e) / 2 of the speed."""
    row = [ball(3 + 0.2 * n + 4j, radius=0.1, restitution=0.99) for n in range(60)]
    striker = ball(2.8 - speed / 100 + 4j, speed, radius=0.1, restitution=0.99)
    assert run(world(striker, *row), 0.1).velocity[-1] == approx(speed * 0.995**60)


def test_a_drop_onto_a_resting_ball_is_three_impacts():
    simulation = world(ball(8 + 0.25j), ball(8 + 5j), gravity=EARTH)
    run(simulation, 1.5)
    assert simulation.ledger.collisions == 3

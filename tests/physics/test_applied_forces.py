"""What acts from outside: forces and torques, their laws, hands, and values changed in mid-run."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce import SceneError, loads
from termbounce.physics.simulation import Simulation
from tests.physics.shapes import KINDS, body, least_gap, outlines
from tests.physics.worlds import (
    EARTH,
    ERROR,
    PILE_ERROR,
    G,
    ball,
    box,
    curve,
    energy,
    events,
    link,
    period_of,
    run,
    scene,
    steps,
    until_still,
    wall,
    world,
)

MIDDLE = 8 + 4.5j
WOOD = {"restitution": 0.2, "friction": 0.5}


@pytest.mark.parametrize("kind", KINDS)
def test_a_constant_force_and_torque_are_exact_and_their_work_is_added(kind):
    simulation = world(body(kind, 2 + 2j, 1j, mass=2, spin=-1, force=(3, 1), torque=0.4))
    start, before = energy(simulation), simulation.balls
    turning = 0.4 / (2 * before.inertia[0] * before.radius[0] ** 2)
    after = run(simulation, 2, rate=7)
    assert after.position == approx([2 + 4j + (3 + 1j)], abs=1e-12)
    assert after.acceleration == approx([1.5 + 0.5j])
    assert after.angle - before.angle == approx([2 * turning - 2], rel=1e-12)
    work = 3 * 3 + 1 * 3 + 0.4 * (2 * turning - 2)
    assert (simulation.ledger.added, energy(simulation) - start) == approx((work, work), rel=1e-9)


def test_a_force_or_a_torque_rolls_a_wheel_along_the_floor():
    rough = {"radius": 0.5, "mass": 2, "friction": 1, "restitution": 0}
    wheels = ball(1 + 0.5j, force=(6, 0), **rough), ball(8 + 0.5j, torque=-1.5, **rough)
    assert run(world(*wheels, gravity=EARTH), 1).velocity == approx([2, 1], rel=1e-6)


@pytest.mark.parametrize("kind", ["ball", "box"])
def test_a_force_wakes_a_sleeper_and_acts_until_it_is_changed(kind):
    simulation = world(body(kind, 8 + 0.4j, degrees=45, mass=2, **WOOD), gravity=EARTH)
    assert until_still(simulation, 3)
    simulation.set_force(0, 2j * (G + 3))
    assert run(simulation, 1).velocity == approx([3j], abs=1e-3)
    assert simulation.forces(0) == approx({"weight": -2j * G, "applied": 2j * (G + 3)})
    simulation.set_force(0, 0j)
    assert run(simulation, 0.5).velocity == approx([3j - 0.5j * G], abs=1e-3)


def test_parting_bodies_that_a_force_presses_together_leaves_no_error():
    boxes = [box(MIDDLE + side * 0.3, 1 + 1j, force=(-50 * side, 0), **WOOD) for side in (1, -1)]
    simulation = world(*boxes)
    run(simulation, 1)
    assert least_gap(simulation) > -0.02
    assert simulation.ledger.error == approx(0, abs=1e-6)


# Laws


def driven(keys, table="ball", gravity=0, height=4.5):
    """One body of 2 kg in the middle, with a gate through where it starts."""
    text = f"""
        world = {{ gravity = [0, {gravity}] }}
        params = {{ k = 50 }}
        gate = [{{ points = [[8, 0], [8, 9]] }}]
        {table} = [{{ position = [8, {height}], mass = 2, {keys} }}]
    """
    return Simulation(loads(text))


def test_a_law_of_position_is_as_accurate_as_a_spring():
    simulation = driven('velocity = [3, 0], force = ["-k * (x - 8)", 0]')
    assert period_of(events(simulation, 8, "gate")) == approx(math.tau / 5, rel=2e-5)
    assert simulation.kinetic() - simulation.ledger.added == approx(9, rel=1e-4)


def test_a_law_of_rotation_makes_a_torsion_pendulum():
    simulation = driven('size = [3, 3], rotation = 20, torque = "-27 * rotation * pi / 180"', "box")
    for balls in steps(simulation, 3, rate=7):
        assert balls.angle == approx([math.radians(20) * math.cos(3 * simulation.time)], abs=1e-4)


@pytest.mark.parametrize(
    ("keys", "velocity"),
    [
        (
            'force = ["3 * cos(360 * t)", "t^2"]',
            lambda t: 1.5 * math.sin(math.tau * t) / math.tau + 1j * t**3 / 6,
        ),
        (
            'force = ["90 * sin(3600 * t)", 0]',
            lambda t: 4.5 * (1 - math.cos(10 * math.tau * t)) / math.tau,
        ),
        ('velocity = [3, 0], force = ["-4 * vx", 0]', lambda t: 3 * math.exp(-2 * t)),
        ('velocity = [3, 0], force = ["-1000 * (vx - 1)", 0]', lambda t: 1),
        ('velocity = [3, 0], force = ["-8 * vy", "8 * vx"]', lambda t: 3 * np.exp(4j * t)),
    ],
    ids=["of time", "fast", "drag", "stiff drag", "magnetic"],
)
def test_a_law_gives_the_motion_that_calculus_does(keys, velocity):
    simulation = driven(keys)
    for balls in steps(simulation, 2, rate=7):
        assert balls.velocity[0] == approx(velocity(simulation.time), abs=3e-4)


@pytest.mark.parametrize(
    ("law", "impulse"),
    [
        ("1 * (t < 2)", 2),
        ("10 * (t < 0.1234)", 1.234),
        ("500 * (t > 1.003) * (t < 1.007)", 2),
        ("9000 * (abs(t - 1.004) < 1e-4)", 1.8),
        ("700 * (t % 0.511 < 0.001)", 3.5),
        ("90 * (sin(300 * t + 1) > cos(0.5))", 0.6),
        ("t % 0.7", 3 * 0.7**2 / 2 + 0.4**2 / 2),
    ],
)
def test_a_law_that_jumps_in_time_gives_its_whole_impulse(law, impulse):
    assert run(driven(f'force = ["{law}", 0]'), 2.5).velocity == approx([impulse / 2], rel=1e-4)


@pytest.mark.parametrize(
    ("law", "impulse"),
    [
        ("max(0, 6e6 * t - 2e9 * t^2)", 9),
        ("max(0, min(1e6 * t, 2000 - 1e6 * t))", 1),
        ("max(0, 1000 - 1e9 * (t - 0.105)^2)", 4 / 3),
        ("-min(0, 1e7 * abs(t - 0.0713) - 1000)", 0.1),
        ("100 * ((t - 0.105)^2 < 4e-6)", 0.4),
        ("5 + 1000 * exp(-((t - 0.11) / 1e-4)^2)", 1 + 0.1 * math.sqrt(math.pi)),
        ("5 + 1e4 / (1 + ((t - 0.1) / 1e-5)^2)", 1 + 0.2 * math.atan(1e4)),
    ],
)
def test_a_pulse_far_shorter_than_a_step_gives_its_whole_impulse(law, impulse):
    assert run(driven(f'force = ["{law}", 0]'), 0.2).velocity == approx([impulse / 2], rel=1e-4)


@pytest.mark.parametrize("law", ["20 * vx * abs(vx)", "3e4 * vx", "1e12 * (7 - x)", "-1e7 * vx"])
def test_a_law_that_runs_away_or_is_too_stiff_stops_with_a_message(law):
    with pytest.raises(SceneError, match="too quick to follow") as failure:
        run(driven(f'velocity = [3, 0], force = ["{law}", 0]'), 1)
    assert law in str(failure.value)


def test_a_growing_pull_breaks_a_string_at_the_instant_that_it_passes_its_strength():
    text = """
        ball = [{ name = "bob", position = [8, 6], force = [0, "-10 * t"] }]
        link = [{ kind = "string", ends = ["bob", [8, 8]], breaks = 20 }]
    """
    simulation = Simulation(loads(text))
    run(simulation, 0.5)
    assert simulation.links()[0].force == approx(G + 5, rel=1e-6)
    assert [event.t for event in events(simulation, 0.6)] == approx([(20 - G) / 10], rel=1e-6)


def test_a_law_that_jumps_in_space_returns_a_ball_at_the_speed_that_it_came():
    simulation = driven('velocity = [3, 0], force = ["-70 * (x > 9.01)", 0]')
    assert run(simulation, 1).velocity == approx([-3], rel=1e-4)


def test_a_law_that_jumps_with_the_velocity_stops_a_ball_and_does_not_hang():
    simulation = driven('velocity = [3, 0], force = ["-6 * ((vx > 0) - (vx < 0))", 0]')
    balls = run(simulation, 2)
    assert (balls.position[0], balls.velocity[0]) == approx((MIDDLE + 1.5, 0), abs=2e-3)


def test_a_growing_push_starts_a_resting_box_when_it_passes_static_friction():
    keys = 'size = [1, 0.4], friction = 0.3, static_friction = 0.5, force = ["5 * t", 0]'
    simulation, starts = driven(keys, "box", -G, 0.2), 0.5 * 2 * G / 5
    assert run(simulation, 1.95).position == approx([8 + 0.2j], abs=1e-4)
    speed = 1.25 * (2.5**2 - starts**2) - 0.3 * G * (2.5 - starts)
    assert run(simulation, 0.55).velocity == approx([speed], rel=1e-3)


@pytest.mark.parametrize("law", ["sqrt(1 - t)", "1 / (t < 1)", "log(1 - t)", "exp(9999 * (t > 1))"])
def test_a_law_that_fails_in_mid_run_stops_with_a_message_that_quotes_it(law):
    simulation = driven(f'force = ["{law}", 0]')
    with pytest.raises(SceneError) as failure:
        run(simulation, 1.2)
    assert law in str(failure.value)
    assert simulation.time == approx(1, abs=0.02)
    assert np.isfinite([simulation.balls.position, simulation.balls.velocity]).all()


# Hands


@pytest.mark.parametrize("mass", [1e-3, 1e4])
@pytest.mark.parametrize("kind", KINDS)
def test_a_hand_carries_a_body_of_any_mass_by_the_point_that_it_gripped(kind, mass):
    simulation = world(body(kind, 3 + 3j, mass=mass, damping=1), gravity=EARTH)
    simulation.grab(7, 0, 3.25 + 3j)
    simulation.move_hand(7, 12 + 6j)
    run(simulation, 10)
    hand = simulation.hands()[7]
    assert (hand.body, hand.target) == (0, 12 + 6j)
    assert hand.grip == approx(12 + 6j, abs=0.1)
    assert simulation.balls.position == approx([hand.grip - 0.25j], abs=0.02)
    assert abs(simulation.ledger.error) < PILE_ERROR * mass * G * 3


def test_a_body_that_is_let_go_keeps_the_speed_of_the_hand():
    simulation = world(ball(2 + 4j))
    simulation.grab(0, 0, 2 + 4j)
    for number in range(60):
        simulation.move_hand(0, 2 + 4j + 5 * (number + 1) / 60)
        simulation.step()
    held = simulation.balls.velocity[0]
    simulation.release(0)
    assert held == approx(5, rel=0.15)
    assert run(simulation, 0.5).velocity == approx([held], rel=1e-3)
    assert simulation.ledger.added - simulation.ledger.lost == approx(
        simulation.kinetic(), rel=ERROR
    )


@pytest.mark.parametrize(
    "pen",
    [wall(7 + 3j, 9 + 3j, 9 + 6j, 7 + 6j, closed=True), curve(MIDDLE, 1)],
    ids=["walls", "ring"],
)
@pytest.mark.parametrize("kind", KINDS)
def test_no_hand_pulls_a_body_through_a_wall_or_pushes_another_through(kind, pen):
    things = body(kind, MIDDLE, mass=50, **WOOD), ball(MIDDLE + 0.7, radius=0.1, mass=0.5, **WOOD)
    simulation = world(*things, pen, gravity=EARTH)
    simulation.grab(0, 0 if kind == "ball" else 1, MIDDLE + 0.2)
    for target in 15 + 4.5j, -900 + 4j, 8 + 9000j, 16:
        simulation.move_hand(0, target)
        for _ in steps(simulation, 0.4):
            for corners, rounding in outlines(simulation):
                out = corners - MIDDLE
                beyond = (
                    np.abs(out) - 1
                    if hasattr(pen, "radius")
                    else np.maximum(abs(out.real) - 1, abs(out.imag) - 1.5)
                )
                assert beyond.max() + rounding < 0.03
    assert least_gap(simulation) > -0.03


def test_a_hand_lets_go_of_a_body_that_is_removed_and_cannot_stretch_a_rod():
    simulation = world(ball(MIDDLE, name="bob"), link("rod", "bob", MIDDLE + 2j), gravity=EARTH)
    simulation.grab(0, 0, MIDDLE)
    simulation.move_hand(0, 16 + 6.5j)
    run(simulation, 2)
    assert simulation.links()[0].length == approx(2, rel=1e-3)
    assert simulation.trouble is None
    simulation.remove_balls([0])
    assert simulation.hands() == {}


def test_a_body_that_is_put_elsewhere_keeps_its_velocity_and_the_lift_is_added():
    simulation = world(box(3 + 3j, 1 + 1j, 2, mass=2), gravity=EARTH)
    simulation.set_position(0, 5 + 8j)
    assert simulation.ledger.added == approx(2 * G * 5)
    assert run(simulation, 0.5).position == approx([6 + 8j - 0.125j * G])


# Values changed in mid-run


def oscillator(mass=1, stiffness=100):
    spring = link("spring", "bob", MIDDLE - 3, length=3, stiffness=stiffness)
    return scene(ball(MIDDLE, 2, mass=mass, name="bob"), spring)


@pytest.mark.parametrize(("mass", "stiffness"), [(4, 100), (1, 900)])
def test_a_new_mass_or_stiffness_moves_nothing_and_sets_a_new_period(mass, stiffness):
    simulation = Simulation(oscillator())
    before = run(simulation, 0.1)
    simulation.retune(oscillator(mass, stiffness))
    assert simulation.balls.position == approx(before.position, abs=1e-12)
    assert simulation.balls.velocity == approx(before.velocity, abs=1e-6)
    rate, out, speed = math.sqrt(stiffness / mass), 0.2 * math.sin(1), 2 * math.cos(1)
    wanted = out * math.cos(rate) + speed / rate * math.sin(rate)
    assert run(simulation, 1).position == approx([MIDDLE + wanted], abs=2e-4)
    assert abs(simulation.ledger.error) < ERROR * 2


@pytest.mark.parametrize("change", [{"grip": 0.1}, {"floor": 0.1}, {"push": 3 + 0.4 * G}])
@pytest.mark.parametrize("kind", ["ball", "box"])
def test_a_new_friction_or_force_sets_a_sleeping_block_going(kind, change):
    def pushed(grip=0.5, floor=0.5, push=3):
        keys = {"mass": 1, "restitution": 0, "friction": grip, "force": (push, 0)}
        block = (
            box(2 + 1.25j, 2 + 0.5j, **keys)
            if kind == "box"
            else ball(2 + 1.25j, rolls=False, **keys)
        )
        return scene(block, wall(1j, 16 + 1j, friction=floor), gravity=EARTH)

    simulation = Simulation(pushed())
    assert until_still(simulation, 2)
    simulation.retune(pushed(**change))
    assert run(simulation, 1).velocity == approx([3 - 0.1 * G], rel=1e-3)

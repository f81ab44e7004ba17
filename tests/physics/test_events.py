"""What the core reports: events at their exact instants, impulses and forces."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce.scene.schema import Drain, Emitter
from tests.physics.worlds import (
    EARTH,
    SAND,
    G,
    ball,
    bits,
    books,
    curve,
    events,
    gate,
    heading,
    link,
    peg,
    run,
    steps,
    swarm,
    until_still,
    wall,
    world,
)

RATES = pytest.mark.parametrize("rate", [1, 60, 1000])


def busy():
    source = Emitter(position=(8, 8), velocity=(0, -3), spread=90, rate=20, radius=0.15, **SAND)
    pendulum = ball(5 + 5j, name="bob"), link("rod", "bob", 7 + 5j)
    fittings = peg(8 + 3j, 0.5), gate(6j, 16 + 6j), Drain(region=((9, 0), (11, 1)))
    return world(source, *pendulum, *fittings, swarm(20, **SAND), gravity=EARTH)


@RATES
def test_a_bounce_is_reported_at_its_instant(rate):
    [impact] = events(world(ball(3 + 8j, mass=2, restitution=0.8), gravity=EARTH), 2, rate=rate)
    speed = math.sqrt(2 * G * 7.75)
    assert (impact.kind, impact.ball, impact.other, impact.against) == ("impact", 0, None, "edges")
    numbers = impact.t, impact.position, impact.normal, impact.impulse
    assert numbers == approx((speed / G, 3 + 0.25j, 1j, 2 * 1.8 * speed), rel=1e-12)
    assert (impact.velocity_in, impact.velocity_out) == approx((-1j * speed, 0.8j * speed))


@pytest.mark.parametrize("order", [1, -1])
def test_two_balls_make_one_event_told_from_the_lower_id(order):
    pair_of_balls = [ball(4 + 4j, 2), ball(6.5 + 4j)][::order]
    [impact] = events(world(*pair_of_balls), 2)
    assert (impact.ball, impact.other, impact.against) == (0, 1, None)
    assert (impact.t, impact.normal, impact.impulse) == approx((1, -order, 2))
    assert (impact.velocity_in, impact.other_velocity_in) == approx((2, 0)[::order])
    assert (impact.velocity_out, impact.other_velocity_out) == approx((0, 2)[::order])


def test_an_impacts_detail_accounts_for_the_whole_change():
    simulation = world(ball(8 + 1j, 3 - 4j, spin=5, mass=2, restitution=0.5, friction=0.1))
    [impact] = events(simulation, 0.5)
    detail = impact.detail
    assert (detail.restitution, detail.friction, detail.kick) == (0.5, 0.1, 0)
    assert (impact.impulse, detail.friction_impulse) == approx((12, 1.2))
    assert (impact.velocity_out, detail.spin_in, detail.spin_out) == approx((2.4 + 2j, 5, 0.2))


def test_surfaces_without_a_name_are_numbered_by_kind():
    things = wall(1, 1 + 1j), wall(3 + 1j, 3 + 3j), peg(3 + 4j, 0.2), curve(3 + 6j, 0.2)
    simulation = world(*things, *(ball(5 + y * 1j, -9 + y) for y in (2, 4, 6)))
    assert [impact.against for impact in events(simulation, 0.6)] == ["wall2", "peg1", "arc1"]


def test_a_dead_landing_is_an_impact_and_resting_is_not():
    [impact] = events(world(ball(8 + 2j, restitution=0), gravity=EARTH), 5)
    assert (impact.velocity_out, impact.impulse) == approx((0, math.sqrt(2 * G * 1.75)))


@RATES
def test_a_gate_times_a_centre_both_ways_and_touches_nothing(rate):
    gates = gate(7 + 4j, 9 + 4j, name="beam"), gate(8.1 + 3j, 9 + 3j)
    simulation = world(ball(8 + 1j, 9j), *gates, gravity=EARTH)
    up, down = events(simulation, 2, "gate", rate)
    speed = math.sqrt(81 - 2 * G * 3)
    assert (up.t, down.t) == approx(((9 - speed) / G, (9 + speed) / G), rel=1e-12)
    assert (up.position, up.velocity_in, up.velocity_out) == approx(
        (8 + 4j, speed * 1j, speed * 1j)
    )
    assert (up.against, up.normal, up.impulse) == ("beam", None, None)
    assert simulation.crossings == {"beam": approx((down.t, speed))}


@pytest.mark.parametrize("method", ["continuous", "discrete"])
@pytest.mark.parametrize("speed", [1, 500])
def test_a_gate_counts_a_ball_once_even_at_a_joint(speed, method):
    simulation = world(
        ball(3 + 4j, speed, method=method), gate(5 + 3j, 4 + 4j, 5 + 5j), size=(2000, 9)
    )
    assert [each.t for each in events(simulation, 2)] == approx([1 / speed])


def test_a_gate_is_felt_on_every_lap_of_a_wrapping_world():
    simulation = world(ball(8 + 4j, 100), gate(0.05, 0.05 + 9j), edges="wrap")
    assert [each.t for each in events(simulation, 1, rate=1)] == approx(
        0.0805 + 0.16 * np.arange(6)
    )


@RATES
def test_a_drain_reports_where_the_centre_entered(rate):
    simulation = world(ball(8 + 8j), Drain(region=((7, 2), (9, 3)), name="cup"), gravity=EARTH)
    [event] = events(simulation, 2, rate=rate)
    assert (event.kind, event.against, event.impulse) == ("drain", "cup", None)
    assert (event.t, event.position) == approx((math.sqrt(10 / G), 8 + 3j))


def test_a_step_stops_at_an_awaited_event_and_can_go_on():
    simulation = world(ball(1 + 0.25j, speed=10, angle=45), gate(5, 5 + 9j), gravity=EARTH)
    assert not simulation.step(1, until=lambda event: event.kind == "impact")
    assert simulation.step(1, until=lambda event: event.kind == "impact")
    flight = 10 * math.sqrt(2) / G
    assert (simulation.time, simulation.balls.position[0]) == approx((flight, 1 + 100 / G + 0.25j))
    assert not simulation.step(0.5, until=lambda event: event.kind == "impact")
    assert simulation.time == approx(flight + 0.5)


def test_events_come_in_order_and_agree_with_the_counts():
    simulation = busy()
    every = events(simulation, 3)
    times, kinds = [event.t for event in every], [event.kind for event in every]
    assert times == sorted(times)
    assert kinds.count("impact") == simulation.ledger.collisions > 50
    assert kinds.count("drain") == simulation.drained["drain1"] > 0


def test_looking_changes_nothing():
    watched, unwatched = busy(), busy()
    watched.is_recording = True
    for balls in steps(watched, 2):
        (
            watched.forces(int(balls.id[-1])),
            watched.links(),
            bits(watched),
            books(watched),
            watched.copy(),
        )
        unwatched.step()
    assert bits(watched) == bits(unwatched)
    assert not unwatched.events


def force_on(simulation, name, seconds=1):
    before = simulation.impulses()[name]
    run(simulation, seconds, rate=10)
    return (simulation.impulses()[name] - before) / seconds


def test_a_floor_reports_the_weight_of_a_ball_awake_or_asleep():
    simulation = world(ball(8 + 0.25j, mass=3), gravity=EARTH)
    assert [force_on(simulation, "edges", 0.3) for _ in range(5)] == approx([3 * G] * 5)
    assert simulation.is_still
    simulation.wait(600)
    assert simulation.impulses()["edges"] == approx(3 * G * simulation.time)


def test_a_floor_reports_the_weight_of_a_sleeping_pile():
    grains = swarm(60, radius=0.15, mass=1, region=((0, 1), (3, 9)), **SAND)
    floor = wall(1j, 1.4 + 1j, name="floor"), wall(1.4 + 1j, 3 + 1j, name="floor")
    sides = [wall(x + 1j, x + 9j, friction=0) for x in (0.01, 2.99)]
    simulation = world(grains, *floor, *sides, gravity=EARTH, size=(3, 9))
    assert until_still(simulation, 15)
    assert force_on(simulation, "floor") == approx(60 * G, rel=0.01)


def test_all_the_momentum_that_a_floor_gives_is_counted_through_bounces_and_rest():
    simulation = world(ball(8 + 3j, restitution=0.7), gravity=EARTH)
    for _ in steps(simulation, 6):
        assert simulation.impulses()["edges"] == approx(
            G * simulation.time + simulation.momentum().imag, abs=1e-6
        )


@pytest.mark.parametrize("cover", [0.01, 0.2])
def test_a_gas_presses_as_hard_discs_do(cover):
    """By Henderson's equation of state, which is good to 1% at these densities."""
    radius = math.sqrt(cover * 100 / (400 * math.pi))
    simulation = world(swarm(400, radius=radius, speed=5), size=(10, 10))
    side, crowding = 10 - 2 * radius, (1 + cover**2 / 8) / (1 - cover) ** 2
    pressure = force_on(simulation, "edges", 30) / (4 * side)
    assert pressure * side**2 == approx(simulation.kinetic() * crowding, rel=0.04)


DOWN = heading(-30)
ON_THE_SLOPE, SLOPE = 2 + 8j + (1 + 0.25j) * DOWN, wall(2 + 8j, 2 + 8j + 12 * DOWN)
WEIGHT, NORMAL = -1j * G, 1j * DOWN * G * DOWN.real


@pytest.mark.parametrize(
    ("things", "forces"),
    [
        ([ball(8 + 8j)], {}),
        ([ball(ON_THE_SLOPE), SLOPE], {"normal": NORMAL}),
        ([ball(ON_THE_SLOPE, friction=1), SLOPE], {"normal": NORMAL, "friction": -DOWN * G / 6}),
        (
            [ball(ON_THE_SLOPE, friction=1, rolls=False), SLOPE],
            {"normal": NORMAL, "friction": -DOWN * G / 2},
        ),
        ([ball(8 + 0.25j, **SAND), ball(8 + 0.75j, **SAND)], {"normal": -WEIGHT}),
        ([ball(8 + 4j, name="b"), link("string", "b", 8 + 6j)], {"tension": -WEIGHT}),
        (
            [ball(8 + 4j, name="b"), link("spring", "b", 8 + 6j, length=1, stiffness=G)],
            {"spring": -WEIGHT},
        ),
        ([ball(8 + 8j, -1j, air_drag=G)], {"drag": -WEIGHT}),
        ([ball(8 + 4j), peg(8 + 8j, 0.1, pull=16 * G)], {"pull": -WEIGHT}),
    ],
    ids=["falling", "sliding", "rolling", "held", "stacked", "string", "spring", "air", "planet"],
)
@pytest.mark.parametrize("seconds", [0.2, 1])
def test_a_free_body_diagram(things, forces, seconds):
    simulation = world(*things, gravity=EARTH)
    run(simulation, seconds)
    assert simulation.forces(0) == approx({"weight": WEIGHT, **forces}, rel=5e-3)

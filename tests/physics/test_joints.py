"""Hinges, welds and rails, and links to points of bodies."""

import math
import time
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    ERROR,
    G,
    ball,
    bar,
    box,
    energy,
    events,
    gate,
    heading,
    joint,
    link,
    on,
    pendulum_period,
    period_of,
    run,
    steps,
    until_still,
    world,
    worst_error,
)

HOOK = 8 + 6j
HANG = 30  # s of the wall clock, after which a step counts as endless


def hinged_bar(degrees=0, **keys):
    """It is 2 m long and weighs 3 kg."""
    arm = bar(HOOK, HOOK + 2 * heading(degrees), mass=3, name="arm")
    return arm, joint("hinge", "arm", position=HOOK, name="pivot", **keys)


def ends_of(simulation, length):
    """Of bars that began level."""
    half = length / 2 * np.exp(1j * simulation.balls.angle)
    return simulation.balls.position - half, simulation.balls.position + half


def test_a_bar_hinged_at_its_end_swings_as_a_pendulum_two_thirds_as_long():
    simulation = world(*hinged_bar(), gate(HOOK - 0.5j, HOOK - 2j), gravity=EARTH)
    assert simulation.joints()[0].force == approx(3j * G / 4, rel=1e-3)
    assert simulation.step(1, until=lambda event: event.kind == "gate")
    [pivot] = simulation.joints()
    assert (pivot.name, pivot.position) == ("pivot", approx(HOOK))
    assert (pivot.force, pivot.torque) == approx((3j * G * 5 / 2, 0), rel=1e-3, abs=1e-6)
    assert period_of(events(simulation, 8, "gate")) == approx(pendulum_period(4 / 3, 90), rel=1e-4)


def test_a_blow_at_the_centre_of_percussion_is_not_felt_at_the_hinge():
    shot = ball(HOOK - 4j / 3 - 0.5, 6, radius=0.1, mass=1)
    simulation = world(shot, *hinged_bar(-90))
    [impact] = events(simulation, 0.1, "impact")
    assert impact.velocity_out + 3 * impact.other_velocity_out == approx(6, rel=1e-6)
    assert simulation.kinetic() == approx(18, rel=1e-5)


def test_clay_that_sticks_to_a_door_keeps_the_angular_momentum_about_its_hinge():
    clay = ball(HOOK - 1.8j - 0.5, 6, radius=0.01, mass=1, sticky=True)
    simulation = world(clay, *hinged_bar(-90))
    assert run(simulation, 0.5).spin == approx([6 * 1.8 / (4 + 1.8**2)] * 2, rel=1e-3)


def test_a_torque_winds_up_a_hinged_wheel():
    wheel = ball(HOOK, radius=0.5, mass=4, name="wheel", torque=3)
    simulation = world(wheel, joint("hinge", "wheel"), gravity=EARTH)
    balls = run(simulation, 2)
    assert (balls.position[0], balls.spin[0], balls.angle[0]) == approx((HOOK, 12, 12), rel=1e-6)
    assert simulation.ledger.added == approx(36, rel=1e-6)


def chain(count, length):
    bars = [bar(HOOK + n * length, HOOK + (n + 1) * length, name=str(n)) for n in range(count)]
    names = [[], *([each.name] for each in bars)]
    hinges = [
        joint("hinge", *after, *before, position=HOOK + n * length)
        for n, (before, after) in enumerate(pairwise(names))
    ]
    return *bars, *hinges


@pytest.mark.parametrize(("count", "seconds"), [(2, 20), (25, 2)])
def test_a_chain_of_hinged_bars_keeps_its_energy_and_holds_together(count, seconds):
    simulation = world(*chain(count, 4 / count), gravity=EARTH, ball_collisions=False)
    start = energy(simulation)
    assert worst_error(simulation, seconds, rate=7) < ERROR
    assert energy(simulation) == approx(start, abs=ERROR * simulation.balls.mass.sum() * G * 2)
    near, far = ends_of(simulation, 4 / count)
    assert near == approx([HOOK, *far[:-1]], abs=4e-3 / count)


def test_two_free_bodies_on_a_hinge_keep_both_momenta_and_pass_through_each_other():
    blades = bar(6 + 4j, 9 + 4j, name="a", spin=5), bar(7 + 3j, 7 + 6j, name="b", spin=-3)
    simulation = world(*blades, joint("hinge", "a", "b", position=7 + 4j))
    run(simulation, 0.1)
    kept = simulation.momentum(), simulation.angular_momentum()
    start = energy(simulation)
    assert events(simulation, 3, "impact") == []
    assert (simulation.momentum(), simulation.angular_momentum()) == approx(
        kept, rel=1e-6, abs=1e-9
    )
    assert energy(simulation) == approx(start, rel=ERROR)


def test_a_parallelogram_of_bars_swings_by_its_own_period():
    """The top hinges are fixed, so this is a closed loop."""
    drop = 2 * heading(-60)
    arms = [bar(top, top + drop, mass=3, name=name) for name, top in (("a", HOOK), ("b", HOOK + 3))]
    seat = bar(HOOK + drop, HOOK + 3 + drop, mass=5, name="seat")
    hinges = [
        joint("hinge", name, *others, position=top + drop * len(others))
        for name, top in (("a", HOOK), ("b", HOOK + 3))
        for others in ([], ["seat"])
    ]
    simulation = world(*arms, seat, *hinges, gate(HOOK - 0.5j, HOOK - 1.5j), gravity=EARTH)
    length = (2 * 4 + 5 * 4) / (2 * 3 + 5 * 2)
    assert period_of(events(simulation, 7, "gate")) == approx(pendulum_period(length, 30), rel=1e-4)


def test_a_weld_bears_a_force_and_a_moment():
    shelf = bar(HOOK, HOOK + 2, mass=3, name="shelf")
    load = ball(HOOK + 2 - 1j, mass=50, name="load"), link("string", "load", on("shelf", HOOK + 2))
    simulation = world(shelf, joint("weld", "shelf"), *load, gravity=EARTH)
    for seconds in 0, 2:
        run(simulation, seconds)
        [weld] = simulation.joints()
        assert (weld.force, weld.torque) == approx((53j * G, 50 * G), rel=1e-3)
    assert simulation.is_still
    assert simulation.balls.angle[1] == approx(0, abs=1e-5)


def test_welded_bodies_turn_as_one():
    head, handle = (
        box(HOOK + 1, 0.3 + 0.6j, mass=4, name="head"),
        bar(HOOK - 1, HOOK + 1, mass=1, name="handle"),
    )
    simulation = world(head, handle, joint("weld", "head", "handle"))
    simulation.set_torque(1, 2)
    inertia = 4 * (0.45 / 12 + 0.2**2) + 1 / 3 + 0.8**2
    assert run(simulation, 2).angle == approx([4 / inertia] * 2, rel=1e-3)
    assert simulation.center_of_mass() == approx(HOOK + 0.8)


# Rails


@pytest.mark.parametrize("degrees", [2, 80])
def test_a_pendulum_on_a_cart_keeps_their_centre_of_mass_over_one_spot(degrees):
    cart = box(HOOK, 1 + 0.4j, mass=3, name="cart"), joint("rail", "cart", points=[2 + 6j, 14 + 6j])
    bob = ball(HOOK + 2 * heading(degrees - 90), mass=1, name="bob"), link("rod", "bob", "cart")
    middle = HOOK + 0.5 * math.sin(math.radians(degrees))
    simulation = world(*cart, *bob, gate(middle - 1j, middle - 3j), gravity=EARTH)
    start, crossings = energy(simulation), events(simulation.copy(), 6, "gate")
    for balls in steps(simulation, 3, rate=7):
        assert simulation.center_of_mass().real == approx(middle.real, abs=1e-6)
        assert (balls.position[1].imag, balls.angle[1]) == approx((6, 0), abs=1e-5)
    assert energy(simulation) == approx(start, abs=ERROR * G * 2 * (1 - heading(degrees).real))
    if degrees < 5:
        assert period_of(crossings) == approx(math.tau * math.sqrt(2 * 3 / (4 * G)), rel=1e-3)


TRACK = [1 + 8j, 4 + 4j, 7 + 4j, 7 + 2j, 10 + 6j, 13 + 5j]


def on_the_track(**keys):
    car = box(TRACK[0], 0.6 + 0.3j, rotation=20, restitution=0, name="car", **keys)
    return world(car, joint("rail", "car", points=TRACK), gravity=EARTH)


def test_a_car_takes_every_corner_of_its_rail_at_the_speed_of_its_fall_and_stops_at_the_end():
    simulation = on_the_track(mass=1)
    speeds = np.sqrt(2 * G * (8 - np.imag(TRACK)))
    trip = (2 * np.abs(np.diff(TRACK)) / (speeds[1:] + speeds[:-1])).sum()
    for balls in steps(simulation, 0.99 * trip, rate=100 / trip):
        assert abs(balls.velocity[0]) ** 2 == approx(2 * G * (8 - balls.position[0].imag), rel=1e-3)
        assert balls.angle == approx([math.radians(20)], abs=1e-6)
    assert abs(TRACK[-1] - balls.position[0]) == approx(0.01 * trip * speeds[-1], abs=0.01)
    assert until_still(simulation, 2)
    assert simulation.balls.position == approx([TRACK[-1]], abs=1e-3)
    assert simulation.ledger.lost == approx(3 * G, rel=1e-3)


@pytest.mark.parametrize("speed", [5, 5000])
def test_no_speed_takes_a_bead_off_its_rail(speed):
    zigzag = [1 + 4j + n / 10 + n % 2 * 0.1j for n in range(101)]
    bead = ball(zigzag[0], speed * heading(45), radius=0.05, restitution=0, name="bead")
    simulation = world(bead, joint("rail", "bead", points=zigzag))
    simulation.step(5.05 * 2**0.5 / speed)
    assert simulation.balls.position == approx([6.05 + 4.05j], abs=1e-3)
    run(simulation, 2)
    assert simulation.balls.position == approx([zigzag[-1]], abs=1e-3)


def test_a_damped_bead_comes_to_rest_in_a_corner_of_its_rail():
    bead = ball(6 + 6j, damping=2, name="bead")
    simulation = world(bead, joint("rail", "bead", points=[5 + 7j, 8 + 4j, 10 + 7j]), gravity=EARTH)
    assert until_still(simulation, 30)
    assert simulation.balls.position == approx([8 + 4j], abs=1e-3)


def test_a_sloping_rail_pushes_across_itself():
    simulation = on_the_track(mass=2)
    run(simulation, 0.3)
    assert simulation.joints()[0].force == approx(2 * G * 0.6 * (0.8 + 0.6j), rel=1e-3)


# Links to points of bodies


@pytest.mark.parametrize(("inertia", "drum"), [(0.5, 0.5), (1, 0.5), (0.5, 0.2)])
def test_two_weights_turn_a_wheel_that_has_mass(inertia, drum):
    wheel = ball(8 + 8j, radius=0.5, mass=4, inertia=inertia, name="wheel"), joint("hinge", "wheel")
    weights = [
        ball(8 + side + 4j, radius=0.1, mass=mass, name=str(mass))
        for side, mass in ((-drum, 3), (drum, 2))
    ]
    cords = [
        link("string", each.name, on("wheel", each.position[0] + 8j, wound=True))
        for each in weights
    ]
    simulation = world(*wheel, *weights, *cords, gravity=EARTH)
    speed = G * (3 - 2) / (3 + 2 + inertia * 4 * 0.5**2 / drum**2)
    assert run(simulation, 2).velocity == approx([0, -2j * speed, 2j * speed], rel=1e-3, abs=1e-6)
    assert simulation.balls.spin[0] == approx(2 * speed / drum, rel=1e-3)
    assert [each.force for each in simulation.links()] == approx(
        [3 * (G - speed), 2 * (G + speed)], rel=1e-3
    )
    assert simulation.links()[0].path[-1] == approx(8 - drum + 8j, abs=1e-3)


@pytest.mark.parametrize("axle", [0.4, 0.1, -0.1])
def test_a_yo_yo_unwinds_down_its_string(axle):
    yo_yo = ball(8 + 8j, radius=0.4, mass=0.2, name="yo-yo")
    cord = link("string", 8 + axle + 8.9j, on("yo-yo", 8 + axle + 8j, wound=True))
    simulation = world(yo_yo, cord, gravity=EARTH)
    speed = G / (1 + 0.5 * 0.4**2 / axle**2)
    balls = run(simulation, 1)
    assert balls.position - (8 + 8j) == approx([-0.5j * speed], rel=1e-3)
    assert balls.spin == approx([speed / axle], rel=1e-3)


@pytest.mark.parametrize("side", [1, -1], ids=["from the top", "from below"])
def test_a_spool_rolls_toward_a_level_pull_on_its_string(side):
    spool = ball(3 + 0.5j, radius=0.5, mass=2, friction=1, restitution=0, name="spool")
    level = (0.5 + 0.25 * side) * 1j
    puller = ball(8 + level, radius=0.1, mass=1, force=(3, G), name="puller")
    cord = link("string", "puller", on("spool", 3 + level, wound=True))
    gearing = 1 + side / 2
    wanted = 3 * gearing / (2 * 1.5 + gearing**2)
    balls = run(world(spool, puller, cord, gravity=EARTH), 1)
    assert balls.velocity == approx([wanted, wanted * gearing], rel=1e-3)


def test_when_one_of_a_bars_two_strings_is_cut_the_other_bears_a_quarter():
    cords = [link("string", on("arm", end), end + 2j) for end in (HOOK, HOOK + 2)]
    simulation = world(bar(HOOK, HOOK + 2, mass=3, name="arm"), *cords, gravity=EARTH)
    assert until_still(simulation, 2)
    assert [each.force for each in simulation.links()] == approx([1.5 * G] * 2, rel=1e-3)
    simulation.remove_link(1)
    assert simulation.links()[0].force == approx(0.75 * G, rel=1e-3)
    assert worst_error(simulation, 3) < ERROR


def test_a_spring_at_the_end_of_a_hinged_bar_sets_its_period():
    spring = link("spring", on("arm", HOOK + 2), HOOK + 2 - 4j, length=3.998, stiffness=100)
    line = HOOK - 0.001j
    simulation = world(*hinged_bar(), spring, gate(line + 0.5, line + 1.5))
    assert period_of(events(simulation, 3, "gate")) == approx(math.tau / 10, rel=1e-4)


# Breaking

HOLDERS = {
    "hinge": lambda **keys: joint("hinge", "load", **keys),
    "weld": lambda **keys: joint("weld", "load", **keys),
    "rail": lambda **keys: joint("rail", "load", points=[HOOK - 1, HOOK + 1], **keys),
    "rod": lambda **keys: link("rod", "load", HOOK - 1j, **keys),
    "string": lambda **keys: link("string", "load", HOOK + 1j, **keys),
    "spring": lambda **keys: link("spring", "load", HOOK + 1j, length=0.5, stiffness=4 * G, **keys),
}


@pytest.mark.parametrize(("share", "breaks"), [(1.001, False), (0.999, True)])
@pytest.mark.parametrize("kind", HOLDERS)
def test_a_joint_or_a_link_breaks_just_past_its_strength(kind, share, breaks):
    holder = HOLDERS[kind](breaks=share * 2 * G, name="holder")
    simulation = world(box(HOOK, 0.4 + 0.4j, mass=2, name="load"), holder, gravity=EARTH)
    assert [each.against for each in events(simulation, 0.5, "break")] == ["holder"] * breaks
    assert simulation.balls.velocity == approx([-0.5j * G * breaks], rel=0.01, abs=1e-6)
    assert len(simulation.links() + simulation.joints()) == (not breaks)
    assert abs(simulation.ledger.error) < ERROR * G


def test_a_pendulums_string_breaks_where_its_tension_reaches_its_strength():
    """From level the tension is 3 m g times the sine of the angle fallen."""
    cord = link("string", "bob", HOOK, breaks=1.5 * G)
    simulation = world(ball(HOOK + 2, mass=1, name="bob"), cord, gravity=EARTH)
    [snap] = events(simulation, 0.8, "break")
    assert snap.position == approx(HOOK + 2 * heading(-30), abs=0.02)


def test_a_joint_goes_with_its_body_or_when_it_is_removed():
    simulation = world(*chain(3, 1), gravity=EARTH)
    simulation.remove_balls([1])
    [kept] = simulation.joints()
    simulation.remove_joint(kept.id)
    assert run(simulation, 0.5).velocity == approx([-0.5j * G] * 2)


# Nonsense


def too_many_hinges():
    hinges = [joint("hinge", "arm", position=HOOK + n / 2) for n in range(5)]
    return bar(HOOK, HOOK + 2, spin=4, name="arm"), *hinges, joint("weld", "arm")


def crossed_rails():
    rails = [joint("rail", "car", points=[HOOK - way, HOOK + way]) for way in (1, 1j, 1 + 1j)]
    return box(HOOK, 1 + 1j, 3, name="car"), *rails


def hinge_against_a_short_rod():
    return *hinged_bar(), link("rod", on("arm", HOOK + 2), HOOK + 5, length=2.98)


def welded_inside_a_neighbour():
    boxes = [box(HOOK + n / 4, 1 + 1j, name=str(n)) for n in range(2)]
    return *boxes, *(joint("weld", each.name) for each in boxes)


def straight_bridge():
    """Only an endless tension could hold it level."""
    return *chain(4, 1), joint("hinge", "3", position=HOOK + 4)


@pytest.mark.parametrize(
    "things",
    [
        too_many_hinges,
        crossed_rails,
        hinge_against_a_short_rod,
        welded_inside_a_neighbour,
        straight_bridge,
    ],
)
def test_joints_that_make_no_sense_neither_hang_nor_explode(things):
    simulation = world(*things(), gravity=EARTH)
    start, deadline = simulation.balls.position, time.monotonic() + HANG
    for _ in range(90):
        simulation.step(deadline=deadline)
        assert not simulation.is_mid_step
        assert np.isfinite(
            [energy(simulation), *(each.force for each in simulation.joints())]
        ).all()
    assert simulation.balls.position == approx(start, abs=0.5)
    if things in (hinge_against_a_short_rod, welded_inside_a_neighbour):
        assert simulation.trouble

"""Rods, strings and springs."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    G,
    ball,
    books,
    energy,
    events,
    gate,
    heading,
    is_inside,
    link,
    pendulum_period,
    run,
    steps,
    until_still,
    wall,
    world,
)

HOOK = 8 + 6j
ODD_RATE = 7  # steps a second, so that samples fall between the core's own ticks


def bob(position, velocity=0j, **keys):
    return ball(position, velocity, **{"name": "bob", "radius": 0.1, "mass": 1} | keys)


def chain(places, kind="rod", hook=HOOK, **keys):
    names = [str(number) for number in range(len(places))]
    balls = [bob(at, name=name, **keys) for at, name in zip(places, names, strict=True)]
    return *balls, *(link(kind, *ends) for ends in pairwise([hook, *names]))


def worst_drift(simulation, seconds):
    start = books(simulation)
    return max(abs(books(simulation) - start) for _ in steps(simulation, seconds, ODD_RATE))


@pytest.mark.parametrize(
    ("kind", "degrees"), [("rod", 5), ("rod", 90), ("rod", 150), ("string", 5), ("string", 80)]
)
def test_a_pendulums_period_grows_with_its_swing(kind, degrees):
    pendulum = bob(HOOK + 2 * heading(degrees - 90)), link(kind, "bob", HOOK)
    simulation = world(*pendulum, gate(HOOK - 1j, HOOK - 3j), gravity=EARTH)
    first, _, third, *_ = events(simulation, 8, "gate")
    assert third.t - first.t == approx(pendulum_period(2, degrees), rel=1e-4)


def test_a_pendulum_keeps_its_energy_for_ten_minutes():
    simulation = world(*chain([HOOK + 2]), gravity=EARTH)
    assert worst_drift(simulation, 600) < 1e-5 * G * 2
    assert (simulation.ledger.lost, simulation.ledger.added) == (0, 0)


def test_a_double_pendulum_keeps_its_energy():
    """A tenth of the error that ten minutes are allowed, in one."""
    simulation = world(*chain([HOOK + 1, HOOK + 2]), gravity=EARTH)
    assert worst_drift(simulation, 60) < 1e-4 * G * 3
    assert (simulation.ledger.lost, simulation.ledger.added) == (0, 0)


@pytest.mark.parametrize("kind", ["rod", "string"])
def test_a_whirled_ball_keeps_its_speed_and_pulls_with_m_v_squared_over_l(kind):
    simulation = world(bob(HOOK + 1, 5j, mass=2), link(kind, "bob", HOOK))
    assert abs(run(simulation, 60, ODD_RATE).velocity[0]) == approx(5, rel=1e-5)
    [reading] = simulation.links()
    assert (reading.length, reading.force) == approx((1, 2 * 5**2), rel=1e-3)


def test_a_rod_can_push_and_a_string_cannot():
    rod, string = (world(*chain([HOOK + 1j], kind), gravity=EARTH) for kind in ("rod", "string"))
    assert run(rod, 0.3).position == approx([HOOK + 1j])
    assert run(string, 0.3).position == approx([HOOK + 1j - 0.5j * G * 0.3**2])
    assert (rod.links()[0].force, string.links()[0].force) == approx((-G, 0), rel=1e-3)


def test_a_slack_string_lets_a_ball_fall_and_then_takes_the_speed_along_it():
    simulation = world(bob(HOOK + 0.6), link("string", "bob", HOOK, length=1), gravity=EARTH)
    start = books(simulation)
    assert run(simulation, 0.4).position == approx([HOOK + 0.6 - 0.5j * G * 0.4**2])
    assert simulation.ledger.lost == 0
    assert all(abs(balls.position[0] - HOOK) < 1.001 for balls in steps(simulation, 2))
    assert simulation.ledger.lost == approx(0.8**2 * G * 0.8, rel=1e-3)
    assert books(simulation) == approx(start, abs=1e-4 * G)


def test_a_string_goes_slack_where_its_tension_would_turn_to_a_push():
    """With v^2 = 3.5 g L at the bottom, that is 30 degrees above level."""
    simulation = world(
        bob(HOOK - 1j, math.sqrt(3.5 * G)), link("string", "bob", HOOK), gravity=EARTH
    )
    top = max(balls.position[0].imag for balls in steps(simulation, 1, 1000))
    assert top - HOOK.imag == approx(0.5 + 0.5 * 0.75 / 2, abs=1e-3)


@pytest.mark.parametrize("kind", ["rod", "string"])
@pytest.mark.parametrize("push", [0, 3])
def test_a_light_chain_holds_a_heavy_load(kind, push):
    places = [HOOK - 0.5j * number for number in range(1, 10)]
    load = bob(HOOK - 5j, push, mass=100), link(kind, "8", "bob")
    simulation = world(*chain(places, kind, mass=0.1), *load, gravity=EARTH)
    for balls in steps(simulation, 5):
        assert np.abs(np.diff([HOOK, *balls.position])).sum() == approx(5, rel=1e-3)
    if not push:
        assert simulation.links()[0].force == approx(100.9 * G, rel=1e-3)


@pytest.mark.parametrize("kind", ["rod", "string"])
def test_a_cradle_sends_one_ball_out_for_one_in_a_hundred_times(kind):
    hooks = HOOK + 0.5 * np.arange(5)
    rest, swing = hooks - 2j, 2 * math.sin(math.radians(30))
    places = [hooks[0] + 2 * heading(-120), *rest[1:]]
    balls = [ball(at, name=str(number)) for number, at in enumerate(places)]
    cords = [link(kind, str(number), hook) for number, hook in enumerate(hooks)]
    simulation, period = world(*balls, *cords, gravity=EARTH), pendulum_period(2, 30)
    for click in range(100):
        run(simulation, period / 2, rate=4 / period)
        wanted = [-swing, 0, 0, 0, 0] if click % 2 else [0, 0, 0, 0, swing]
        assert (simulation.balls.position - rest).real == approx(wanted, abs=0.01)


@pytest.mark.parametrize("pulleys", [(7 + 8j, 9 + 8j), (7 + 8j, 8 + 7j, 9 + 8j)])
def test_atwoods_machine(pulleys):
    weights = bob(7 + 6j, name="heavy", mass=3), bob(9 + 3j)
    simulation = world(*weights, link("string", "heavy", "bob", over=pulleys), gravity=EARTH)
    balls = run(simulation, 1)
    assert balls.velocity == approx([-0.5j * G, 0.5j * G], rel=1e-5)
    assert balls.position == approx([7 + 6j - 0.25j * G, 9 + 3j + 0.25j * G], abs=1e-4)
    assert simulation.links()[0].force == approx(14.715, rel=1e-4)


@pytest.mark.parametrize("heavy", [1.5, 3, 100])
@pytest.mark.parametrize("ends", [("heavy", "bob"), ("bob", "heavy")])
def test_a_ball_that_is_drawn_up_to_its_pulley_stops_there(ends, heavy):
    places = {"heavy": 7 + 6j, "bob": 9 + 6j}
    weights = bob(places["heavy"], name="heavy", mass=heavy), bob(places["bob"])
    cord = link("string", *ends, over=[places[end] + 2j for end in ends])
    simulation = world(*weights, cord, gravity=EARTH)
    start, rise = books(simulation), 2 - weights[1].radius
    impact = events(simulation, 4, "impact")[0]
    assert impact.against == "pulley"
    assert impact.t == approx(math.sqrt(2 * rise * (heavy + 1) / (heavy - 1) / G), rel=1e-4)
    assert simulation.balls.position == approx([7 + (6 - rise) * 1j, 9 + (6 + rise) * 1j], abs=1e-3)
    assert simulation.ledger.lost == approx((heavy - 1) * G * rise, rel=1e-3)
    assert simulation.links()[0].force == approx(heavy * G, rel=1e-3)
    assert books(simulation) == approx(start, rel=1e-5)
    assert simulation.is_still


def test_a_pulley_stops_no_ball_but_its_own():
    weights = bob(7 + 6j, name="heavy"), bob(9 + 6j)
    cord = link("string", "heavy", "bob", over=[7 + 8j, 9 + 8j])
    assert run(world(*weights, cord, ball(5 + 8j, 6)), 1).position[2] == approx(11 + 8j)


def test_a_hanging_weight_drags_a_block_across_a_table():
    block = bob(2 + 5.1j, name="block", mass=2, rolls=False, friction=0.25)
    cord = link("string", "block", "bob", over=[8.2 + 5.1j])
    simulation = world(block, bob(8.2 + 4j), wall(5j, 8 + 5j), cord, gravity=EARTH)
    speed = G * (1 - 0.25 * 2) / 3
    assert run(simulation, 1).velocity == approx([speed, -1j * speed], rel=1e-3)


@pytest.mark.parametrize("stiffness", [10, 1e3, 1e5, 1e8])
def test_a_spring_swings_at_its_own_period_however_stiff(stiffness):
    rate = math.sqrt(stiffness)
    spring = link("spring", "bob", HOOK, length=1, stiffness=stiffness)
    simulation = world(bob(HOOK + 1.1), spring, gate(HOOK + 1 - 1j, HOOK + 1 + 1j))
    crossings = events(simulation, max(40 / rate, 0.5), "gate")
    period = 2 * (crossings[-1].t - crossings[0].t) / (len(crossings) - 1)
    assert period == approx(math.tau / rate, rel=1e-3)
    assert [abs(each.velocity_in) for each in crossings] == approx(
        [0.1 * rate] * len(crossings), rel=5e-3
    )


@pytest.mark.parametrize("rate", [10, 60, 1000])
def test_an_overdamped_spring_creeps_home(rate):
    spring = link("spring", "bob", HOOK, length=1, stiffness=20, damping=1)
    simulation = world(bob(HOOK + 2, mass=0.01), spring)
    start, (fast, slow) = books(simulation), sorted(np.roots([0.01, 1, 20]))
    left = (fast * math.exp(slow / 10) - slow * math.exp(fast / 10)) / (fast - slow)
    assert run(simulation, 0.1, rate).position[0] - HOOK - 1 == approx(left, abs=5e-4)
    assert books(simulation) == approx(start, abs=1e-3 * 10)


def test_two_balls_on_a_spring_swing_with_their_reduced_mass():
    pair_of_balls = bob(6 + 4j, 1j, name="heavy", mass=3), bob(8.4 + 4j, 1j)
    simulation = world(*pair_of_balls, link("spring", "heavy", "bob", length=2, stiffness=75))
    assert simulation.potential() == approx(75 * 0.4**2 / 2)
    first, second = run(simulation, 1).position
    assert second - first == approx(2 + 0.4 * math.cos(10), abs=2e-3)
    assert simulation.momentum() == approx(4j)


def test_a_damped_spring_comes_to_hold_the_weight():
    spring = link("spring", "bob", HOOK, stiffness=50, damping=10)
    simulation = world(bob(HOOK - 1j), spring, gravity=EARTH)
    assert until_still(simulation, 10)
    [reading] = simulation.links()
    assert (reading.length, reading.force) == approx((1 + G / 50, G), rel=2e-3)


@pytest.mark.parametrize(("kind", "direction"), [("rod", 1), ("rod", -1), ("string", -1)])
def test_an_impact_passes_through_a_rod_or_a_taut_string(kind, direction):
    """So the striker meets one body of twice its mass."""
    dumbbell = bob(8 + 4j), bob(8 + 2 * direction + 4j, name="far"), link(kind, "bob", "far")
    simulation = world(bob(7 + 4j, 3, name="striker"), *dumbbell)
    assert run(simulation, 0.5).velocity == approx([-1, 2, 2], abs=1e-6)
    assert simulation.ledger.lost == approx(0, abs=1e-6)


def test_a_blow_along_a_pendulums_rod_is_a_blow_on_the_hook():
    simulation = world(bob(HOOK - 3j, 4j, name="striker"), *chain([HOOK - 2j]))
    assert run(simulation, 0.5).velocity == approx([-4j, 0], abs=1e-6)


def test_a_free_dumbbell_keeps_its_momentum_and_its_turning():
    simulation = world(
        bob(3 + 4j, 1 + 3j), bob(4 + 4j, 1 - 1j, name="b", mass=3), link("rod", "bob", "b")
    )
    light, heavy = run(simulation, 5).position
    assert simulation.center_of_mass() == approx(8.75 + 4j)
    assert heavy - light == approx(heading(math.degrees(-4 * 5)), abs=2e-3)


def test_a_triangle_of_rods_bounces_as_one_rigid_body():
    corners = {str(turn): 8 + 4j + 0.6 * heading(turn) for turn in (10, 130, 250)}
    sides = [link("rod", *ends) for ends in combinations(corners, 2)]
    simulation = world(*(bob(at, name=name) for name, at in corners.items()), *sides, gravity=EARTH)
    start = energy(simulation)
    for balls in steps(simulation, 5):
        assert np.abs(balls.position - np.roll(balls.position, 1)) == approx(0.6 * 3**0.5, rel=1e-3)
    assert simulation.ledger.collisions > 2
    assert energy(simulation) == approx(start, rel=1e-3)


def test_a_link_goes_with_its_ball_and_what_it_held_falls():
    simulation = world(*chain([HOOK - 1j, HOOK - 2j]), gravity=EARTH)
    assert until_still(simulation, 2)
    simulation.remove_balls([0])
    assert simulation.links() == []
    assert run(simulation, 0.5).velocity == approx([-0.5j * G], abs=1e-3)


def test_adding_and_cutting_a_stretched_spring_is_booked():
    simulation = world(bob(HOOK + 2))
    spring = simulation.add_link(link("spring", "bob", HOOK, length=1, stiffness=4), (0, HOOK))
    assert (simulation.potential(), simulation.ledger.added) == approx((2, 2))
    run(simulation, 0.5)
    simulation.remove_link(spring)
    assert run(simulation, 0.5).velocity == approx([-2 * math.sin(1)], rel=1e-3)
    assert books(simulation) == approx(0, abs=2e-3)


def test_an_open_edge_never_removes_a_linked_ball():
    simulation = world(bob(11 + 1j), link("rod", "bob", 8 + 1j), gravity=EARTH, edges="open")
    assert min(balls.position[0].imag for balls in steps(simulation, 3)) == approx(-2, abs=0.01)


def impossible_rods():
    """Each is 1% short, which a file may be, so they cannot all hold."""
    rods = [link("rod", "bob", HOOK + heading(turn), length=0.991) for turn in (0, 120, 240)]
    return bob(HOOK, 2), *rods


def doubled_rods():
    return bob(HOOK + 1), *(link("rod", "bob", HOOK, length=each) for each in (0.992, 1, 1, 1.008))


def straight_tightrope():
    """Only an endless tension could hold it level."""
    return *chain([HOOK + 0.5 * n for n in range(1, 6)]), link("rod", "4", HOOK + 3)


def braced_every_way():
    names = [str(turn) for turn in range(0, 360, 45)]
    balls = [bob(HOOK + heading(int(name)), int(name) / 100, name=name) for name in names]
    return *balls, *(link("rod", *ends) for ends in combinations(names, 2))


def knot():
    """Its balls overlap, and its rods cross each other."""
    return chain([HOOK + 0.3 * heading(137.5 * n) for n in range(1, 31)], restitution=0.5)


def rod_shorter_than_its_balls():
    return bob(HOOK), bob(HOOK + 0.1, name="other"), link("rod", "bob", "other")


def string_through_its_pulley():
    weights = bob(7 + 7j, name="heavy", mass=5), bob(9 + 7j)
    return *weights, link("string", "heavy", "bob", over=[7 + 8j, 9 + 8j])


def spring_through_its_anchor():
    return bob(HOOK, 1), link("spring", "bob", HOOK, length=0.001)


@pytest.mark.parametrize(
    "things",
    [
        impossible_rods,
        doubled_rods,
        straight_tightrope,
        braced_every_way,
        knot,
        rod_shorter_than_its_balls,
        string_through_its_pulley,
        spring_through_its_anchor,
    ],
)
def test_links_that_make_no_sense_neither_hang_nor_explode(things):
    simulation = world(*things(), gravity=EARTH)
    most = simulation.kinetic() + simulation.balls.mass.sum() * G * 9
    for balls in steps(simulation, 3):
        assert is_inside(balls.position, [0, 16, 16 + 9j, 9j]).all()
        assert simulation.kinetic() < most
        assert np.isfinite([books(simulation), *(each.force for each in simulation.links())]).all()

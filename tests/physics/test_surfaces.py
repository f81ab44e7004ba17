"""What slopes and curves do to wheels and blocks; one-way walls, bumpers and bricks."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    SAND,
    G,
    arc,
    ball,
    books,
    box,
    curve,
    events,
    gate,
    heading,
    peg,
    run,
    steps,
    until_still,
    wall,
    world,
)

MIDDLE = 8 + 4.5j


def on_a_slope(degrees, **keys):
    down = heading(-degrees)
    slope = wall(1 + 8j, 1 + 8j + 14 * down)
    return world(ball(1 + 8j + (1 + 0.25j) * down, **keys), slope, gravity=EARTH), down


def track(pieces):
    """A ring of radius 2 with a level floor, and where a ball rests on that."""
    if not pieces:
        return curve(MIDDLE, 2), MIDDLE - 1.75j
    half = 180 / pieces
    corners = arc(MIDDLE, 2 / heading(half).real, half - 90, 270 - half, pieces - 1)
    return wall(*corners, closed=True), MIDDLE - 1.75j


TRACKS = pytest.mark.parametrize("pieces", [0, 60, 200], ids=["arc", "60 sides", "200 sides"])


@pytest.mark.parametrize("inertia", [1, 0.5, 0.4], ids=["hoop", "disc", "sphere"])
def test_a_wheel_rolls_down_a_slope_by_its_inertia(inertia):
    simulation, down = on_a_slope(25, inertia=inertia, friction=1)
    balls, speed = run(simulation, 1), G * math.sin(math.radians(25)) / (1 + inertia)
    assert (balls.velocity[0], balls.spin[0]) == approx((speed * down, -speed / 0.25))
    assert simulation.ledger.lost == approx(0, abs=1e-9)


@pytest.mark.parametrize("degrees", [10, 26, 27, 45])
def test_a_block_holds_on_a_slope_up_to_its_angle_of_friction(degrees):
    simulation, down = on_a_slope(degrees, rolls=False, friction=0.5)
    balls, speed = run(simulation, 1), G * max(-down.imag - 0.5 * down.real, 0)
    assert (balls.velocity[0], balls.spin[0]) == approx((speed * down, 0), abs=1e-9)
    assert simulation.is_still == (speed == 0)


def test_a_block_slides_to_a_dead_stop():
    simulation = world(ball(1 + 0.25j, 4, rolls=False, friction=0.2), gravity=EARTH)
    assert run(simulation, 3).position == approx([1 + 4**2 / (2 * 0.2 * G) + 0.25j])


def test_a_ball_is_launched_by_speed_and_angle():
    assert world(ball(MIDDLE, 1, speed=2, angle=120)).balls.velocity == approx(
        [1 + 2 * heading(120)]
    )


@TRACKS
@pytest.mark.parametrize("inertia", [0.5, 1])
def test_turning_presses_a_skidding_wheel_on_a_ring_until_it_rolls(pieces, inertia):
    ring, floor = track(pieces)
    simulation = world(ball(floor, 15, friction=0.5, restitution=0.3, inertia=inertia), ring)
    start, balls, speed = books(simulation), run(simulation, 3), 15 / (1 + inertia)
    assert (abs(balls.velocity[0]), balls.spin[0]) == approx((speed, -speed / 0.25), rel=1e-3)
    assert books(simulation) == approx(start, rel=1e-9)


@TRACKS
@pytest.mark.parametrize(("height", "stays"), [(3, True), (2.85, True), (2.5, False)])
def test_a_rolling_disc_needs_a_drop_of_two_and_three_quarter_radii_to_loop(pieces, height, stays):
    (ring, floor), speed = track(pieces), math.sqrt(4 / 3 * G * height * 1.75)
    disc = ball(floor, speed, spin=-speed / 0.25, friction=1, restitution=0.3)
    simulation = world(disc, ring, gravity=EARTH)
    gap = max(1.75 - abs(balls.position[0] - MIDDLE) for balls in steps(simulation, 2.2))
    assert gap < 0.01 if stays else gap > 0.1


@pytest.mark.parametrize(
    ("dome", "radius"),
    [
        (peg(8 + 5j, 0.1), 0.1),
        (peg(8 + 5j, 2), 2),
        (wall(8, 8 + 5j), 0),
        (curve(8 + 5j, 2, 0, 180), 2),
        (wall(*arc(8 + 5j, 2 / heading(1).real, 0, 180, 90)), 2),
    ],
    ids=["small peg", "large peg", "end of a wall", "arc", "segments"],
)
def test_a_rough_disc_rolls_off_a_dome_where_the_cosine_is_four_sevenths(dome, radius):
    """Even the roughest slips for the last degree, which costs under 1% of the spin."""
    reach, cosine = radius + 0.25, 4 / 7 * heading(3).real
    disc = ball(8 + 5j + reach * heading(87), friction=10, restitution=0.3)
    simulation = world(disc, dome, gravity=EARTH)
    balls = next(balls for balls in steps(simulation, 5) if balls.position[0].imag < 5)
    speed = math.sqrt(G * reach * cosine)
    assert (balls.spin[0], balls.velocity[0].real) == approx(
        (-speed / 0.25, speed * cosine), rel=0.02
    )


def test_a_disc_rocks_in_a_bowl_as_a_pendulum_half_as_long_again():
    disc = ball(MIDDLE + 1.75 * heading(-88), friction=1, restitution=0.3)
    simulation = world(disc, curve(MIDDLE, 2, 180, 0), gate(MIDDLE, MIDDLE - 2j), gravity=EARTH)
    first, _, third, *_ = events(simulation, 5, "gate")
    assert third.t - first.t == approx(math.tau * math.sqrt(1.5 * 1.75 / G), rel=1e-3)


@pytest.mark.parametrize("restitution", [0.3, 1])
@pytest.mark.parametrize(("friction", "inertia"), [(0, 0), (10, 0.5)], ids=["sliding", "rolling"])
def test_a_ball_runs_down_a_ramp_and_into_a_loop(friction, inertia, restitution):
    ramp, loop = curve(7 + 7j, 7, 180, 270), curve(12 + 2j, 2, one_way=True)
    rider = ball(7 + 7j + 6.75 * heading(190), friction=friction, restitution=restitution)
    simulation = world(rider, ramp, loop, gate(12 + 3j, 12 + 4j), gravity=EARTH)
    top = events(simulation, 4, "gate")[0]
    speed = math.sqrt(2 * G * (rider.position[1] - 3.75) / (1 + inertia))
    assert (top.position, top.velocity_in) == approx((12 + 3.75j, -speed), rel=1e-3)


@pytest.mark.parametrize("speed", [3, 3000])
def test_a_ball_in_a_ring_keeps_its_angle_of_incidence(speed):
    simulation = world(ball(MIDDLE + 1, speed * 1j), curve(MIDDLE, 2))
    impacts = events(simulation, 60 / speed, "impact", rate=speed)
    chord = 2 * math.sqrt(1.75**2 - 1)
    assert [each.t * speed for each in impacts] == approx(chord * (0.5 + np.arange(21)))


def test_an_arc_has_ends_and_an_opening():
    cup = curve(MIDDLE, 2, 90, 270)
    simulation = world(ball(12 + 4.5j, -4), ball(12 + 6.5j, -4), cup)
    assert run(simulation, 2).position == approx([8.5 + 4.5j, 12.5 + 6.5j])


@pytest.mark.parametrize("method", ["continuous", "discrete"])
def test_a_one_way_wall_lets_a_ball_up_and_then_holds_it(method):
    jumper = ball(8 + 1j, 9j, restitution=0, method=method)
    simulation = world(jumper, wall(6 + 3j, 10 + 3j, one_way=True), gravity=EARTH)
    assert run(simulation, 3).position == approx([8 + 3.25j], abs=0.01)
    assert simulation.ledger.tunnelled == 0


@pytest.mark.parametrize("speed", [1, 2, 3])
def test_a_ball_that_turns_back_just_short_of_clearing_a_one_way_arc_is_kept_in(speed):
    """It slides up a slope into a ring, whose lowest point it misses by 2 cm."""
    slider = ball(9.98 - speed**2 / 2 + 0.25j, speed)
    simulation = world(slider, curve(10 + 3j, 3, one_way=True), gravity=(-1, -G))
    run(simulation, speed)
    reach = [abs(balls.position[0] - 10 - 3j) for balls in steps(simulation, 3)]
    assert max(reach) < 2.75 + 1e-3


@pytest.mark.parametrize(
    ("place", "velocity"),
    [(4 + 3.1j, 4), (10.1 + 5j, -2j), (8 + 2.9j, 0), (8 + 2.9j, -0.1j)],
    ids=["at its end", "past its end", "part way through", "backing out"],
)
def test_a_one_way_wall_has_no_ends_and_pushes_nothing_out(place, velocity):
    simulation = world(ball(place, velocity), wall(6 + 3j, 10 + 3j, one_way=True))
    assert run(simulation, 2).position == approx([place + 2 * velocity])


@pytest.mark.parametrize(
    "bumper", [wall(10, 10 + 9j, kick=3), peg(11 + 4j, 1, kick=3), curve(8 + 4j, 2, kick=3)]
)
def test_a_bumper_adds_its_kick_to_the_rebound(bumper):
    simulation = world(ball(9 + 4j, 2, restitution=0.5), bumper)
    assert run(simulation, 0.5).velocity == approx([-4])
    assert (simulation.ledger.lost, simulation.ledger.added) == approx((1.5, 7.5))


def test_a_dead_ball_hops_on_a_bumper_for_ever():
    simulation = world(ball(8 + 3j, restitution=0), wall(2j, 16 + 2j, kick=2), gravity=EARTH)
    times = [impact.t for impact in events(simulation, 5, "impact")]
    assert np.diff(times) == approx([4 / G] * 11)


def test_a_brick_returns_its_last_hit_and_is_gone():
    simulation = world(ball(1 + 4j, 3), wall(2 + 3j, 2 + 5j, hits=3, name="brick"))
    layout, twin = simulation.layout, simulation.copy()
    against = [impact.against for impact in events(simulation, 4, "impact")]
    assert against == ["brick", "edges"] * 3
    assert simulation.balls.position[0].real > 2
    assert (simulation.surfaces(), simulation.impulses()["brick"]) == ([], approx(18))
    assert simulation.layout is not layout
    assert (twin.layout is layout, len(twin.surfaces())) == (True, 1)


@pytest.mark.parametrize("how", ["broken", "removed"])
def test_a_sleeper_falls_when_its_shelf_goes(how):
    simulation = world(ball(8 + 5.25j, **SAND), gravity=EARTH)
    shelf = simulation.add_surface(wall(4 + 5j, 9 + 5j, hits=1))
    assert until_still(simulation, 2)
    assert simulation.balls.position == approx([8 + 5.25j])
    if how == "broken":
        simulation.add_ball(ball(5 + 4j, 9j))
    else:
        simulation.remove_surface(shelf)
    assert run(simulation, 0.8).position[0].imag < 3


def test_a_new_wall_stops_a_ball_that_was_already_on_its_way():
    simulation = world(ball(2 + 4j, 4))
    run(simulation, 0.5)
    simulation.add_surface(wall(6.25, 6.25 + 9j))
    assert run(simulation, 1).position == approx([4 + 4j])


@pytest.mark.parametrize(("height", "speed"), [(-1.75, 0), (-1.75, 5), (1.75, 6), (2.25, 3)])
def test_a_ball_typed_on_an_arc_bears_on_it_from_the_first_instant(height, speed):
    rider = ball(MIDDLE + 1j * height, speed, mass=2)
    simulation = world(rider, curve(MIDDLE, 2, name="track"), gravity=EARTH)
    inward = -1j * speed**2 / height
    assert simulation.surface_forces()["track"] == approx(2 * (inward + 1j * G), rel=1e-3)
    assert simulation.balls.acceleration == approx([inward], abs=0.01)


def test_the_force_on_a_ball_that_slides_off_a_dome_is_that_of_each_instant():
    rider = ball(MIDDLE + 2.25j, 0.5, mass=1)
    simulation = world(rider, peg(MIDDLE, 2, name="dome"), gravity=EARTH)
    run(simulation, 0.1)
    for balls in steps(simulation, 0.85):
        up = (balls.position[0] - MIDDLE) / 2.25
        load = G * (3 * up.imag - 2) - 0.5**2 / 2.25
        assert simulation.surface_forces()["dome"] == approx(load * up, abs=1e-3 * G)


@pytest.mark.parametrize("size", [0.5 + 0.5j, 1 + 0.2j, 0.2 + 1j])
@pytest.mark.parametrize("end", [9, 5.05], ids=["wholly", "partly"])
def test_a_bumper_adds_its_kick_to_a_box_that_lands_flat_on_it(size, end):
    bumper = wall(2 + 1j, end + 1j, kick=3, restitution=0)
    simulation = world(box(5 + 2j, size, restitution=0), bumper, gravity=EARTH)
    [impact] = events(simulation, 0.5)
    assert (impact.velocity_out, simulation.balls.spin[0]) == approx((3j, 0), abs=1e-6)

"""Boxes, bars and polygons in flight and in impacts, with each other and with every surface."""

import math
import pickle
from itertools import combinations_with_replacement

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from termbounce.scene.schema import Drain, Emitter
from tests.physics.shapes import KINDS, body, gap, least_gap, outlines, row_of
from tests.physics.worlds import (
    EARTH,
    ERROR,
    PILE_ERROR,
    G,
    ball,
    bar,
    bits,
    box,
    curve,
    energy,
    events,
    gate,
    heading,
    joint,
    link,
    motion,
    on,
    peg,
    polygon,
    run,
    steps,
    swarm,
    until_still,
    wall,
    world,
    worst_error,
)

MIDDLE = 8 + 4.5j
CORNERED = KINDS[1:]
PAIRS = list(combinations_with_replacement(KINDS, 2))
WOOD = {"restitution": 0.2, "friction": 0.5}


@pytest.mark.parametrize(
    ("thing", "centre", "gyration", "reach"),
    [
        (box(MIDDLE, 3 + 4j), MIDDLE, 25 / 12, 2.5),
        (bar(5 + 4j, 8 + 8j, thickness=0.4), 6.5 + 6j, 25 / 12, 2.7),
        (polygon([4 + 1j, 10 + 1j, 4 + 4j]), 6 + 2j, 45 / 18, 17**0.5),
        (polygon([4 + 4j, 10 + 1j, 4 + 1j]), 6 + 2j, 45 / 18, 17**0.5),
    ],
    ids=["box", "bar", "triangle", "clockwise"],
)
def test_a_body_has_the_textbook_centre_and_moment_of_inertia(thing, centre, gyration, reach):
    balls = world(thing).balls
    assert (balls.position[0], balls.radius[0]) == approx((centre, reach))
    assert balls.inertia * balls.radius**2 == approx([gyration])


@pytest.mark.parametrize("kind", CORNERED)
def test_a_thrown_body_follows_a_parabola_with_a_steady_spin(kind):
    simulation = world(body(kind, 2 + 2j, 5 + 9j, spin=40), gravity=EARTH)
    start, angle = energy(simulation), simulation.balls.angle[0]
    balls = run(simulation, 1.5)
    assert balls.position == approx([9.5 + 15.5j - 0.5j * G * 1.5**2], abs=1e-12)
    assert balls.angle - angle == approx([60], abs=1e-12)
    assert energy(simulation) == approx(start, rel=1e-12)


@pytest.mark.parametrize(
    "thing",
    [
        box(8 + 4.2j, 1.5 + 0.4j, restitution=0.5, friction=0.4),
        bar(7 + 4.2j, 9 + 4.2j, thickness=0.4, restitution=0.5),
        polygon([7 + 4j, 10 + 4j, 7.5 + 5j], restitution=0.5),
    ],
    ids=CORNERED,
)
def test_a_body_dropped_flat_rises_level_to_a_quarter_of_the_height(thing):
    simulation = world(thing, gravity=EARTH)
    start, fall = simulation.balls.position[0], math.sqrt(8 / G)
    simulation.step(1.5 * fall)
    assert simulation.balls.position - start == approx([-3j], abs=1e-3)
    assert (simulation.balls.angle[0], simulation.balls.spin[0]) == approx((0, 0), abs=1e-6)
    assert until_still(simulation, 4)


@pytest.mark.parametrize("restitution", [0, 0.6, 1])
@pytest.mark.parametrize("lever", [0, 0.3, -0.9])
def test_a_ball_that_hits_a_bar_off_centre_gives_it_the_textbook_impulse(lever, restitution):
    stick = bar(MIDDLE - 1j, MIDDLE + 1j, thickness=0.1, mass=3, restitution=restitution)
    simulation = world(ball(MIDDLE - 0.7 + lever * 1j, 4, mass=0.5), stick)
    [impact] = events(simulation, 7 / 60, "impact")
    impulse = (1 + restitution) * 4 / (1 / 0.5 + 1 / 3 + lever**2 / 1)
    assert (impact.t, impact.impulse, impact.normal) == approx((0.1, impulse, -1), rel=1e-7)
    assert impact.detail.point == approx(MIDDLE - 0.05 + lever * 1j, abs=1e-6)
    after = impact.velocity_out, impact.other_velocity_out, impact.detail.other_spin_out
    assert after == approx((4 - impulse / 0.5, impulse / 3, -impulse * lever), abs=1e-7)


@pytest.mark.parametrize("friction", [0, 5])
def test_a_tilted_bar_lands_on_one_end_and_is_set_turning(friction):
    """A rough floor stops that end dead, which keeps the angular momentum about it."""
    along = heading(50)
    thin = {"thickness": 0.001, "restitution": 0, "friction": friction}
    simulation = world(bar(8 + 0.1j, 8 + 0.1j + 2 * along, -3j, **thin))
    [impact, *_] = events(simulation, 0.05, "impact")
    spin = 3 * along.real / (4 / 3 if friction else 1 / 3 + along.real**2)
    assert impact.detail.spin_out == approx(-spin, rel=2e-3)


@pytest.mark.parametrize("degrees", [25, 45, 65])
@pytest.mark.parametrize("velocity", [-4 - 1j, 4 - 1j])
def test_a_very_rough_bar_is_stopped_from_closing_by_one_impact(velocity, degrees):
    """Painleve's case: friction can drive its end into the floor harder than the floor resists."""
    end, along = 8 + 0.02j, heading(degrees)
    rough = {"thickness": 0.02, "restitution": 0, "friction": 3}
    simulation = world(bar(end, end + 2 * along, velocity, **rough))
    [impact] = events(simulation, 1 / 60, "impact")
    arm = impact.detail.point - impact.position
    assert (impact.velocity_out + 1j * impact.detail.spin_out * arm).imag == approx(0, abs=1e-9)
    assert impact.impulse > 0


def test_a_sliding_cube_that_trips_on_a_ridge_keeps_its_angular_momentum_about_it():
    cube = box(7 + 4.5j, 1 + 1j, 2, restitution=0, friction=10)
    simulation = world(cube, peg(7.601 + 4.002j, 0.001))
    [impact, *_] = events(simulation, 0.1, "impact")
    assert impact.detail.spin_out == approx(-2 * 0.75, rel=5e-3)


@pytest.mark.parametrize("keys", [{}, WOOD, {"sticky": True}], ids=["elastic", "rough", "sticky"])
@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_two_bodies_that_meet_off_centre_keep_both_momenta(first, second, keys):
    simulation = world(
        body(first, MIDDLE - 1 + 0.15j, 3, degrees=70, spin=2, mass=1, **keys),
        body(second, MIDDLE + 0.2, -1 + 0.2j, degrees=100, spin=-1, mass=2.5, **keys),
    )
    momenta, start = (simulation.momentum(), simulation.angular_momentum()), energy(simulation)
    for _ in steps(simulation, 1, rate=30):
        assert gap(*outlines(simulation)) > -0.01
    assert simulation.ledger.collisions > 0
    assert (simulation.momentum(), simulation.angular_momentum()) == approx(momenta, rel=1e-9)
    assert abs(simulation.ledger.error) < (ERROR if keys else 1e-9) * start
    if keys.get("sticky"):
        balls = simulation.balls
        assert balls.spin[0] == approx(balls.spin[1], rel=1e-6)
        assert np.diff(balls.velocity) == approx(
            1j * balls.spin[0] * np.diff(balls.position), rel=1e-3
        )
    assert (energy(simulation) == approx(start, rel=1e-9)) == (not keys)


def surfaces(**keys):
    """Each is first met at x = 9, by what comes along y = 4.5 from the left."""
    return {
        "face": wall(9 + 3j, 9 + 6j, **keys),
        "one way": wall(9 + 3j, 9 + 6j, one_way=True, **keys),
        "end": wall(9 + 4.5j, 11 + 4.5j, **keys),
        "peg": peg(9.3 + 4.5j, 0.3, **keys),
        "outside of an arc": curve(11 + 4.5j, 2, 120, 240, **keys),
        "inside of an arc": curve(7 + 4.5j, 2, -60, 60, **keys),
        "end of an arc": curve(9 + 5.5j, 1, 270, 330, **keys),
    }


@pytest.mark.parametrize("speed", [0, 1.5], ids=["fixed", "moving"])
@pytest.mark.parametrize("name", surfaces())
@pytest.mark.parametrize("kind", ["box", "polygon", "bar"])
def test_a_body_that_meets_any_surface_squarely_comes_straight_back(kind, name, speed):
    """It leads with a corner into a wall or a hollow, and with a side onto anything else."""
    by_corner = name in ("face", "one way", "inside of an arc")
    degrees = 0 if by_corner else {"box": 45, "bar": 90, "polygon": 60}[kind]
    front = 0.4 if by_corner else {"box": 0.4 / 2**0.5, "bar": 0.04, "polygon": 0.2}[kind]
    drive = {"motion": motion("steady", 1, -speed)} if speed else {}
    thing = body(kind, MIDDLE, 4, degrees=degrees, restitution=0.5)
    simulation = world(thing, surfaces(name="it", **drive)[name])
    [impact] = events(simulation, 0.4, "impact")
    assert (impact.against, impact.t) == ("it", approx((1 - front) / (4 + speed), rel=1e-6))
    assert simulation.balls.velocity == approx([-speed - 0.5 * (4 + speed)], abs=1e-5)
    assert simulation.balls.spin == approx([0], abs=1e-4)


@pytest.mark.parametrize("kind", CORNERED)
def test_a_one_way_wall_lets_a_body_through_from_behind(kind):
    simulation = world(body(kind, MIDDLE, 4, spin=9), wall(9 + 6j, 9 + 3j, one_way=True))
    assert run(simulation, 1).position == approx([MIDDLE + 4])


@pytest.mark.parametrize("kind", CORNERED)
def test_a_bumper_kicks_a_body_and_a_brick_goes_at_its_last_hit(kind):
    simulation = world(body(kind, MIDDLE, 4, restitution=0.5), wall(9 + 3j, 9 + 6j, kick=3, hits=1))
    assert run(simulation, 0.5).velocity == approx([-5], abs=1e-5)
    assert simulation.surfaces() == []


BEDS = {
    "floor": [],
    "groove": [wall(6 + 3j, 8 + 1j, 10 + 3j)],
    "bowl": [curve(8 + 3j, 2, 180, 360)],
    "pegs": [peg(6 + n / 5 + (1 + abs(n - 10) / 8) * 1j, 0.08) for n in range(21)],
    "lift": [wall(5 + 3j, 6 + 1j, 10 + 1j, 11 + 3j, motion=motion("once", 1.5, 0.5j))],
}


@pytest.mark.parametrize("bed", BEDS)
@pytest.mark.parametrize("kind", CORNERED)
def test_a_body_tumbles_to_rest_on_any_surface_which_then_bears_its_weight(kind, bed):
    thing = body(kind, 8.3 + 3j, degrees=17, spin=2, mass=2, **WOOD)
    ground = [replace(each, name="bed") for each in BEDS[bed]]
    simulation = world(thing, *ground, gravity=EARTH)
    assert worst_error(simulation, 2) < PILE_ERROR
    assert until_still(simulation, 10)
    assert simulation.surface_forces()["bed" if ground else "edges"] == approx(2j * G, rel=1e-3)


@pytest.mark.parametrize(("gravity", "seconds"), [((0, 0), 60), (EARTH, 10)])
def test_elastic_smooth_bodies_in_a_room_keep_their_energy_and_never_overlap(gravity, seconds):
    things = [
        body(kind, 0.7 + 1.2 * (n % 4) + (1.2 + n // 4 * 1.2) * 1j, 2 * heading(77 * n), spin=n - 3)
        for n, kind in enumerate(KINDS + CORNERED + ("polygon",))
    ]
    simulation = world(*things, size=(5, 4), gravity=gravity)
    start = energy(simulation)
    for _ in steps(simulation, seconds, rate=5):
        assert least_gap(simulation) > -1e-6
    assert energy(simulation) == approx(start, rel=1e-6)
    assert simulation.ledger.collisions > 5 * seconds


@pytest.mark.parametrize(("speed", "spin"), [(3000, 0), (60, 5000), (900, -2500)])
@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.parametrize("pen", ["walls", "ring", "turning"])
@pytest.mark.parametrize(
    "sliver",
    [
        bar(7.6 + 4.4j, 8.4 + 4.6j, thickness=0.001),
        box(MIDDLE, 0.8 + 0.002j, rotation=20),
        polygon([7.6 + 4.5j, 8.4 + 4.5j, 8 + 4.503j]),
    ],
    ids=["bar", "box", "polygon"],
)
def test_no_body_is_thin_or_fast_enough_to_get_out_of_a_pen(sliver, pen, restitution, speed, spin):
    square = [MIDDLE + 0.8 * heading(turn) for turn in (10, 100, 190, 280)]
    shell = {
        "walls": wall(*square, closed=True),
        "ring": curve(MIDDLE, 0.6),
        "turning": wall(*square, closed=True, motion=motion("steady", 0.1, pivot=MIDDLE, turn=360)),
    }[pen]
    thrown = replace(sliver, speed=speed, angle=33, spin=spin, restitution=restitution)
    simulation = world(thrown, shell)
    for _ in steps(simulation, 0.006, rate=2000):
        [(corners, _)] = outlines(simulation)
        turned = (corners - MIDDLE) * np.exp(-1j * simulation.surfaces()[0].turn) * heading(35)
        outside = (
            np.abs(turned) - 0.6 if pen == "ring" else np.abs(turned.view(float)) - 0.8 / 2**0.5
        )
        assert outside.max() < 0.01
    assert simulation.ledger.collisions > 0


@pytest.mark.parametrize("spin", [30, 3000, 90_000])
@pytest.mark.parametrize(
    "target",
    [peg(MIDDLE + 0.8j, 0.001), ball(MIDDLE + 0.8j, radius=0.001), wall(8 + 5.3j, 8 + 6j)],
    ids=["peg", "ball", "wall"],
)
def test_a_whirling_bar_hits_a_speck_on_its_first_turn(target, spin):
    simulation = world(bar(MIDDLE - 1, MIDDLE + 1, thickness=0.002, spin=spin), target)
    assert simulation.step(0.1, until=lambda event: event.kind == "impact")
    assert simulation.time * spin == approx(math.pi / 2, abs=0.003)


def test_two_thin_bars_that_cross_at_speed_do_not_pass():
    upright = bar(9 + 4j, 9 + 5j, -2000, thickness=0.001, mass=1)
    simulation = world(bar(6 + 4.5j, 7 + 4.5j, 2000, thickness=0.001, mass=1), upright)
    simulation.step(1e-3)
    assert simulation.balls.velocity == approx([-2000, 2000])


@pytest.mark.parametrize("kind", CORNERED)
def test_gates_and_drains_go_by_a_bodys_centre(kind):
    things = body(kind, 2 + 4j, 4, spin=7), gate(4 + 3j, 4 + 5j), Drain(region=((6, 3), (7, 5)))
    simulation = world(*things)
    assert [(each.kind, each.t) for each in events(simulation, 2)] == [
        ("gate", approx(0.5)),
        ("drain", approx(1)),
    ]
    assert simulation.count == 0
    assert simulation.ledger.error == approx(0, abs=1e-9)


@pytest.mark.parametrize("kind", CORNERED)
def test_a_body_leaves_by_an_open_edge_and_comes_round_by_a_wrapping_one(kind):
    thing = body(kind, 15 + 4j, 4, spin=3)
    assert len(run(world(thing, edges="open"), 1)) == 0
    assert run(world(thing, edges="wrap"), 1).position == approx([3 + 4j])


@pytest.mark.parametrize("kind", CORNERED)
def test_a_body_feels_drag_as_a_ball_does(kind):
    laws = {"deceleration": 1.5}, {"damping": 0.5}, {"air_drag": 0.4}
    things = [body(kind, 1 + (2 + 2 * n) * 1j, 4, mass=2, **law) for n, law in enumerate(laws)]
    assert run(world(*things), 2).velocity == approx([1, 4 / math.e, 4 / 2.6], rel=1e-3)


@pytest.mark.parametrize("kind", CORNERED)
def test_a_body_orbits_a_planet_and_attracts_another_by_its_centre(kind):
    moon = body(kind, MIDDLE + 3, 2j, spin=1)
    simulation = world(moon, peg(MIDDLE, 0.5, pull=12))
    assert run(simulation, 3).position == approx([MIDDLE + 3 * np.exp(2j)], abs=3e-3)
    twins = [body(kind, MIDDLE + 2 * side, 1j * side, mass=1) for side in (1, -1)]
    assert run(world(*twins, attraction=8), 3).position[0] == approx(
        MIDDLE + 2 * np.exp(1.5j), abs=2e-3
    )


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_bodies_of_one_group_pass_through_each_other_and_hit_the_rest(first, second):
    def impacts(group):
        pair = body(first, MIDDLE - 1, 3, group="car"), body(second, MIDDLE, group=group)
        return len(events(world(*pair), 0.7, "impact"))

    assert impacts("car") == 0
    assert impacts("lorry") > 0


def test_a_sticky_ball_shot_into_a_hanging_box_swings_it_to_the_textbook_height():
    block = box(8 + 4j, 0.8 + 0.4j, mass=2, name="block")
    cords = [link("string", on("block", x + 4.2j), x + 7j) for x in (7.7, 8.3)]
    shot = ball(7.5 + 4j, 300, radius=0.02, mass=0.02, sticky=True)
    simulation = world(shot, block, *cords, gravity=EARTH)
    top = max(balls.position[1].imag for balls in steps(simulation, 1.2, rate=200))
    assert top - 4 == approx((300 * 0.02 / 2.02) ** 2 / (2 * G), rel=1e-3)
    assert np.diff(simulation.balls.position) == approx([0.42], abs=1e-3)
    assert simulation.ledger.lost == approx(900 * 2 / 2.02, rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shift", [0, 1j], ids=["fixed", "rising"])
def test_a_sticky_body_stays_where_it_hits_a_wall(kind, shift):
    drive = {"motion": motion("steady", 1, shift)} if shift else {}
    dart = body(kind, MIDDLE, 8, spin=3, sticky=True)
    simulation = world(dart, wall(9 + 1j, 9 + 8j, **drive), gravity=EARTH)
    stuck = run(simulation, 0.25)
    later = run(simulation, 1)
    assert later.position - stuck.position == approx([shift], abs=1e-3)
    assert later.angle == approx(stuck.angle, abs=1e-3)
    assert simulation.is_still == (not shift)


@pytest.mark.parametrize("kind", CORNERED)
def test_a_body_typed_into_the_floor_is_set_down_on_it_with_its_velocity_whole(kind):
    simulation = world(body(kind, 3 + 2.01j, 2, degrees=10), wall(2j, 16 + 2j), gravity=EARTH)
    assert gap(*outlines(simulation), (np.array([2j, 16 + 2j]), 0)) == approx(0, abs=1e-6)
    assert simulation.balls.velocity == approx([2])


def test_boxes_that_start_in_each_other_part_gently():
    simulation = world(
        *(box(MIDDLE + 0.1 * n, 1 + 0.5j, rotation=25 * n, **WOOD) for n in range(4))
    )
    run(simulation, 3)
    assert least_gap(simulation) > -0.02
    assert simulation.kinetic() == approx(0, abs=1e-9)


def test_a_belt_carries_a_box_and_a_press_waits_for_it():
    belt = wall(-20 + 2j, 16 + 2j, motion=motion("steady", 1, 2))
    crate = box(2 + 2.25j, 1 + 0.5j, **WOOD)
    assert run(world(crate, belt, gravity=EARTH), 1).position == approx(
        [4 - 2 / (0.5 * G) + 2.25j], abs=2e-3
    )
    press = wall(4j, 16 + 4j, motion=motion("once", 0.5, -3j))
    simulation = world(crate, wall(2j, 16 + 2j), press, gravity=EARTH)
    assert run(simulation, 1).position == approx([2 + 2.25j], abs=0.01)
    assert simulation.surfaces()[1].offset == approx(-1.5j, abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_a_press_waits_for_a_body_that_has_stuck_to_it(kind):
    press = wall(2j, 16 + 2j, motion=motion("once", 1, -2j))
    simulation = world(body(kind, 8 + 1.3j, 9j, degrees=80, sticky=True), press)
    run(simulation, 1.5)
    assert least_gap(simulation) == approx(0, abs=0.01)
    assert simulation.surfaces()[0].offset.imag > -1.5


def heap():
    return [
        body(
            KINDS[n % 4], 0.5 + 0.7 * (n % 4) + (0.5 + 0.7 * (n // 4)) * 1j, 0, 0.3, 47 * n, **WOOD
        )
        for n in range(28)
    ]


def test_a_heap_of_every_shape_settles_with_little_overlap():
    things = [replace(each, damping=0.3) for each in heap()]
    simulation = world(*things, gravity=EARTH, size=(3.1, 6))
    assert worst_error(simulation, 2) < PILE_ERROR
    assert until_still(simulation, 20)
    assert least_gap(simulation) > -0.03 * 0.3


@pytest.mark.parametrize("speed", [8, 12])
def test_boxes_that_crash_on_a_slope_do_not_swing_their_corners_into_each_other(speed):
    places = [0.5 + x / 4 + (1.6 + y / 4) * 1j for x in range(5) for y in range(5)]
    boxes = [box(at, 0.16 + 0.16j, -speed * 1j, restitution=0, friction=0.5) for at in places]
    simulation = world(*boxes, wall(1j, 2.5), gravity=EARTH, size=(2.5, 9))
    assert min(least_gap(simulation) for _ in steps(simulation, 0.3, 120)) > -0.15 * 0.08


def test_a_copy_and_a_pickle_of_bodies_and_joints_go_on_bit_for_bit():
    original = world(
        *heap()[:12],
        swarm(5, radius=0.1, region=((0, 4), (3, 5)), sticky=True),
        Emitter(position=(5, 5), velocity=(0, -2), radius=0.1, group="spray"),
        bar(4 + 3j, 6 + 3j, name="arm"),
        joint("hinge", "arm", position=4.8 + 3j, breaks=400),
        box(6 + 2j, 0.4 + 0.4j, name="load"),
        link("string", on("arm", 6 + 3j), on("load", 6.1 + 2.2j)),
        gravity=EARTH,
    )
    run(original, 0.8)
    original.grab(0, int(original.balls.id[row_of(original, "load")]), 6 + 2j)
    twins = original.copy(), pickle.loads(pickle.dumps(original))
    for simulation in original, *twins:
        run(simulation, 0.7)
    assert [(bits(twin), twin.joints()) for twin in twins] == [
        (bits(original), original.joints())
    ] * 2

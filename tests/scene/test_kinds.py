"""What follows from the schema's types."""

import pytest
from pytest import approx

from termbounce.scene.kinds import (
    balls_named,
    keys_of,
    moved_values,
    points_of,
    renamed_values,
    with_points,
)
from termbounce.scene.schema import Arc, Ball, Link, Motion, Peg, View, Wall

MOTION = Motion(drive="once", period=1, shift=(5, 5), pivot=(7, 8))
WALL = Wall(points=((0, 1), (2, 3)), motion=MOTION)
STRING = Link(kind="string", ends=("bob", (1, 2)), over=((3, 4),))


def rightward(point):
    return point[0] + 10, point[1]


def test_a_key_knows_its_shape_unit_and_range():
    mass, velocity = keys_of(Ball)["mass"], keys_of(Ball)["velocity"]
    assert (mass.shape, mass.unit, mass.lowest, mass.optional) == ("number", "kg", 1e-60, True)
    assert (velocity.shape, velocity.unit, velocity.default) == ("pair", "m/s", (0, 0))
    assert keys_of(Wall)["motion"].table is Motion
    assert keys_of(Link)["kind"].choices == ("rod", "string", "spring")
    assert [key.name for key in keys_of(Arc).values() if key.required] == ["position", "radius"]


def test_places_move_and_other_pairs_do_not():
    moved = with_points(WALL, rightward)
    assert points_of(moved) == [(17, 8), (10, 1), (12, 3)]
    assert moved.motion.shift == (5, 5)
    assert with_points(STRING, rightward) == Link(
        kind="string", ends=("bob", (11, 2)), over=((13, 4),)
    )


def test_plain_data_moves_alike():
    values = {"position": [1, 2], "radius": 3, "motion": {"period": 1, "pivot": [0, 0]}}
    assert moved_values(Peg, values, rightward) == {
        "position": [11, 2],
        "motion": {"period": 1, "pivot": [10, 0]},
    }


def test_references_to_balls_are_found_and_renamed():
    assert balls_named(STRING) == balls_named(View(select="bob")) == ["bob"]
    assert renamed_values(Link, {"ends": ["a", [1, 2]]}, "a", "b") == {"ends": ["b", [1, 2]]}
    assert renamed_values(View, {"select": "a"}, "a", "b") == {"select": "b"}
    assert renamed_values(Link, {"ends": ["c", "d"], "name": "a"}, "a", "b") == {}


@pytest.mark.parametrize(
    ("angles", "sweep"),
    [((0, 360), 360), ((270, 90), 180), ((-30, 30), 60), ((90, 0), 270), ((152.2, 512.2), 360)],
)
def test_an_arc_runs_anticlockwise(angles, sweep):
    assert Arc(position=(0, 0), radius=1, angles=angles).sweep == sweep


def test_a_closed_wall_joins_up_and_drops_repeated_points():
    a, b, c = (0, 0), (1, 0), (0, 1)
    assert Wall(points=(a, b, b, c), closed=True).segments == [(a, b), (b, c), (c, a)]
    assert Wall(points=(a, b, c, a), closed=True).segments == [(a, b), (b, c), (c, a)]


def test_a_surface_turns_about_its_first_point_or_centre_unless_told():
    assert WALL.pivot == (7, 8)
    assert Wall(points=WALL.points).pivot == (0, 1)
    assert Peg(position=(2, 2), motion=Motion(drive="once", period=1)).pivot == (2, 2)


def test_speed_at_an_angle_adds_to_velocity():
    ball = Ball(position=(0, 0), velocity=(1, 0), speed=2, angle=30)
    assert ball.launch_velocity == approx(1 + 3**0.5 + 1j)

"""The Python API that version 1.0.0 documented."""

import copy

import numpy as np
import pytest
from pytest import approx

import termbounce
from tests.released.record import SCENES

BALL_KEYS = {
    "velocity": (1, 0),
    "spin": 2,
    "name": "every key",
    "radius": 0.5,
    "mass": 3,
    "restitution": 0.5,
    "friction": 0.1,
    "deceleration": 0,
    "damping": 0,
    "rolling_resistance": 0.02,
    "method": "discrete",
    "color": "#ff8800",
}


def test_the_public_names():
    assert {"load", "World", "SceneError", "__version__"} <= set(termbounce.__all__)
    assert issubclass(termbounce.SceneError, ValueError)


def test_load_takes_a_name_or_a_path():
    path = SCENES["slopes"]
    assert termbounce.load(path) == termbounce.load(str(path)) == termbounce.load(name_or_path=path)
    assert termbounce.load("SLOPES") == termbounce.load("slopes")


def test_an_empty_world_is_a_box_on_earth():
    world = termbounce.World(scene=None)
    assert (world.time, world.gravity) == (0, (0, -9.81))
    assert (world.ids.shape, world.positions.shape, world.velocities.shape) == (
        (0,),
        (0, 2),
        (0, 2),
    )


def test_adding_stepping_and_removing():
    world = termbounce.World(termbounce.load(SCENES["manual-lesson"]))
    ball = world.add_ball(position=np.array([2, 8]), velocity=[1, 0])
    world.gravity = (0, -1.62)
    for _ in range(30):
        world.step()
    world.step(dt=0.5)
    assert (ball, world.time) == (1, 1)
    assert world.positions[world.ids == ball][0] == approx([3, 8 - 0.81])
    assert world.velocities[world.ids == ball][0] == approx([1, -1.62])
    world.remove_ball(ball_id=ball)
    assert world.add_ball((4, 4), **BALL_KEYS) == 2
    assert world.ids.tolist() == [0, 2]


def test_the_arrays_are_the_callers_to_keep_and_change():
    world = termbounce.World()
    world.add_ball((4, 4))
    kept = world.positions
    for array in world.ids, world.positions, world.velocities:
        array += 1
    assert (world.ids.tolist(), world.positions.tolist()) == ([0], [[4, 4]])
    assert world.velocities.tolist() == [[0, 0]]
    world.step()
    assert kept.tolist() == [[4, 4]]


def test_a_sample_is_a_dict():
    world = termbounce.World()
    world.gravity = (0, 0)
    world.add_ball((4, 4), velocity=(3, 0), mass=2, restitution=1)
    world.add_ball((6, 4), mass=1, restitution=1)
    world.step(1)
    totals = world.sample(balls=False)
    assert [*totals["momentum"], totals["kinetic"], totals["collisions"]] == approx([6, 0, 9, 1])
    assert "balls" not in totals
    assert [ball["velocity"][0] for ball in world.sample()["balls"]] == approx([1, 4])


@pytest.mark.parametrize("copy_of", [termbounce.World.copy, copy.copy, copy.deepcopy])
def test_a_copy_has_the_same_future(copy_of):
    world = termbounce.World(termbounce.load(SCENES["manual-sources"]))
    world.step(0.25)
    twin = copy_of(world)
    world.step(0.25)
    assert twin.time == 0.25
    twin.step(0.25)
    assert twin.sample() == world.sample()


@pytest.mark.parametrize(
    "call",
    [
        lambda world: world.add_ball((1, 1), restitution=1.5),
        lambda world: world.add_ball((100, 1)),
        lambda world: world.remove_ball(7),
        lambda world: world.step(2),
        lambda world: setattr(world, "gravity", (0, 1e9)),
        lambda world: termbounce.load("no such scene"),
    ],
)
def test_a_refused_call_raises_and_changes_nothing(call):
    world = termbounce.World()
    before = world.sample()
    with pytest.raises(termbounce.SceneError):
        call(world)
    assert world.sample() == before

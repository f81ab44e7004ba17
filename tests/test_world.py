import copy
import math

import numpy as np
import pytest
from pytest import approx

import termbounce
from termbounce import SceneError, World, load


def test_the_public_names():
    assert termbounce.__all__ == ["SceneError", "World", "__version__", "load"]
    assert all(hasattr(termbounce, name) for name in dir(termbounce))
    assert not hasattr(termbounce, "Wrold")


def test_a_thrown_ball_follows_its_parabola():
    world = World()
    assert world.positions.shape == world.velocities.shape == (0, 2)
    assert world.add_ball(position=(8, 8), velocity=(1, 0)) == 0
    world.gravity = (0, -1.62)
    world.step()
    world.step(0.5 - 1 / 60)
    assert (world.time, world.gravity) == (approx(0.5), (0, -1.62))
    assert world.positions == approx(np.array([[8.5, 8 - 1.62 / 8]]))
    assert world.velocities == approx(np.array([[1, -0.81]]))
    assert world.sample()["balls"][0]["velocity"] == approx([1, -0.81])
    assert "balls" not in world.sample(balls=False)


def test_numpy_values_and_lists_are_taken():
    world = World()
    world.add_ball(np.array([1, 2]), velocity=[np.float32(0.5), np.int8(1)], mass=np.float64(2))
    world.add_ball([3, 4], method="Discrete", name=np.str_("a"))
    world.gravity = np.zeros(2)
    world.step(np.float32(0.5))
    assert world.positions == approx(np.array([[1.25, 2.5], [3, 4]]))


def test_arrays_are_copies():
    world = World(load("slopes"))
    before = world.sample()
    for array in (world.positions, world.velocities, world.ids):
        array += 1
    assert world.sample() == before


def test_ids_are_never_reused():
    world = World()
    for x in (1, 2, 3):
        world.add_ball((x, 1))
    world.remove_ball(world.ids[2])
    world.remove_ball(0)
    world.add_ball((4, 1))
    assert (world.ids.tolist(), world.positions[:, 0].tolist()) == ([1, 3], [2, 4])


def test_balls_just_added_get_their_ids_and_go_into_a_copy():
    world = World()
    assert [world.add_ball((x, 1)) for x in (1, 2, 3)] == [0, 1, 2]
    twin = world.copy()
    assert twin.add_ball((4, 1)) == 3
    assert (world.ids.tolist(), twin.ids.tolist()) == ([0, 1, 2], [0, 1, 2, 3])


def test_a_ball_past_the_limit_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("termbounce.scene.limits.MAX_BALLS", 2)
    world = World()
    world.add_ball((1, 1))
    world.add_ball((2, 1))
    with pytest.raises(SceneError, match="The limit is 2"):
        world.add_ball((3, 1))
    assert len(world.ids) == 2


@pytest.mark.parametrize("duplicate", [World.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_apart_and_has_the_same_future(duplicate):
    world = World(load("welcome"))
    twin = duplicate(world)
    for each in (world, twin):
        assert each.time == 0
        for _ in range(30):
            each.step()
    assert twin.sample() == world.sample()


@pytest.mark.parametrize(
    ("misuse", "phrase"),
    [
        (lambda world: world.add_ball((1, 1), raduis=1), 'Did you mean "radius"'),
        (lambda world: world.add_ball((99, 1)), "outside"),
        (lambda world: world.add_ball((1, 1), radius=9), "too big"),
        (lambda world: world.add_ball((1, 1, 1)), "not a pair"),
        (lambda world: world.add_ball(1 + 1j), "not a pair"),
        (lambda world: world.add_ball(None), "not a pair"),
        (lambda world: world.add_ball(np.zeros((2, 2))), "not a number"),
        (lambda world: world.add_ball((1, 1), velocity=(1e9, 0)), "100,000 m/s"),
        (lambda world: world.add_ball((1, 1), mass=np.nan), "not a finite number"),
        (lambda world: setattr(world, "gravity", 9.81), "gravity = [0, -9.81]"),
        (lambda world: setattr(world, "gravity", (0, math.nan)), "not a finite number"),
        (lambda world: setattr(world, "gravity", (0, 1e6)), "out of range"),
        (lambda world: world.remove_ball(99), "no ball with the id 99"),
        (lambda world: world.remove_ball(False), "no ball"),
        (lambda world: world.remove_ball(10**40), "no ball"),
        (lambda world: world.remove_ball("0"), "no ball"),
        *(
            (lambda world, dt=dt: world.step(dt), "to 1 s")
            for dt in (0, -1, 2, math.nan, math.inf, "0.1", None, True)
        ),
    ],
)
def test_misuse_is_explained_and_changes_nothing(misuse, phrase):
    world = World(load("slopes"))
    before = world.sample()
    with pytest.raises(SceneError) as caught:
        misuse(world)
    assert phrase in str(caught.value)
    assert world.sample() == before


def test_a_name_in_place_of_a_scene_is_explained():
    with pytest.raises(TypeError, match=r"World\(load"):
        World("slopes")

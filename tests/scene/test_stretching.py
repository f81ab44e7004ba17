import numpy as np
import pytest
from msgspec.structs import replace

from termbounce import World
from termbounce.scene.demos import demo_paths
from termbounce.scene.loading import load, parse
from termbounce.scene.stretching import stretched

SCENE = parse("""
world = { size = [10, 10], stretch = true }
ball = [{ position = [1, 2], velocity = [3, 4], radius = 0.5 }]
wall = [{ points = [[0, 1], [5, 6]] }]
peg = [{ position = [7, 8] }]
emitter = [{ position = [9, 9] }]
swarm = [{ count = 1, region = [[1, 1], [4, 4]] }, { count = 1 }]
gate = [{ points = [[1, 0], [2, 3]] }]
view = { center = [3, 3] }
drain = [{ region = [[2, 0], [3, 1]] }]
""")


def test_a_wide_canvas_scales_x_but_not_radii_or_speeds():
    wide = stretched(SCENE, 2.0)
    assert wide.world.size == (20, 10)
    assert wide.ball == (replace(SCENE.ball[0], position=(2, 2)),)
    assert wide.wall[0].points == ((0, 1), (10, 6))
    assert (wide.peg[0].position, wide.emitter[0].position) == ((14, 8), (18, 9))
    assert [swarm.region for swarm in wide.swarm] == [((2, 1), (8, 4)), None]
    assert wide.drain[0].region == ((4, 0), (6, 1))
    assert (wide.gate[0].points, wide.view.center) == (((2, 0), (4, 3)), (6, 3))


def test_a_tall_canvas_grows_the_height():
    assert stretched(SCENE, 0.5).world.size == (10, 20)


def test_only_a_scene_that_asks_is_stretched():
    fixed = replace(SCENE, world=replace(SCENE.world, stretch=False))
    assert stretched(fixed, 2.0) == fixed


def test_the_size_stays_within_the_limit():
    huge = parse("world = { size = [8e29, 8e29], stretch = true }")
    assert 9e29 < stretched(huge, 3.0).world.size[0] <= 1e30


@pytest.mark.parametrize("aspect", [0.0, 1 / 400, 0.5, 1.25, 2.0, 250.0, np.inf])
def test_every_stretching_demo_keeps_its_balls_at_any_shape(aspect):
    scenes = [scene for scene in map(load, demo_paths()) if scene.world.stretch]
    assert scenes
    for scene in scenes:
        world = World(stretched(scene, aspect))
        assert len(world.ids) == len(scene.ball) + sum(swarm.count for swarm in scene.swarm)
        world.step()
        assert np.isfinite(world.positions).all()

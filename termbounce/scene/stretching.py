"""Giving a scene the shape of the canvas."""

from typing import TypeVar

from msgspec.structs import replace

from termbounce.scene import limits
from termbounce.scene.schema import Ball, Drain, Emitter, Peg, Point, Scene, Swarm

Placed = TypeVar("Placed", Ball, Peg, Emitter)
Spread = TypeVar("Spread", Swarm, Drain)

MOST_STRETCH = 4.0  # a sliver of a window gets margins, not a scene beyond recognition


def stretched(scene: Scene, aspect: float) -> Scene:
    """The scene with width over height equal to `aspect`, if it asks to be stretched.

    One side grows and neither shrinks, so whatever fitted still fits. Radii and speeds stay.
    """
    if not scene.world.stretch or not aspect > 0:
        return scene
    width, height = scene.world.size
    widening = aspect * height / width
    x_scale, y_scale = _growth(widening, width), _growth(1 / widening, height)

    def moved(point: Point) -> Point:
        return point[0] * x_scale, point[1] * y_scale

    def at_new_position(thing: Placed) -> Placed:
        return replace(thing, position=moved(thing.position))

    def over_new_region(thing: Spread) -> Spread:
        return replace(thing, region=thing.region and tuple(map(moved, thing.region)))

    return replace(
        scene,
        world=replace(scene.world, size=moved(scene.world.size)),
        wall=tuple(replace(wall, points=tuple(map(moved, wall.points))) for wall in scene.wall),
        ball=tuple(at_new_position(ball) for ball in scene.ball),
        peg=tuple(at_new_position(peg) for peg in scene.peg),
        emitter=tuple(at_new_position(emitter) for emitter in scene.emitter),
        swarm=tuple(over_new_region(swarm) for swarm in scene.swarm),
        drain=tuple(over_new_region(drain) for drain in scene.drain),
    )


def _growth(wanted: float, side: float) -> float:
    return max(1.0, min(wanted, MOST_STRETCH, limits.MAX_WORLD_SIZE / side))

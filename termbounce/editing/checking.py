"""Validate an edit without going through all the things that it left alone."""

from itertools import takewhile
from operator import is_

from msgspec.structs import replace

from termbounce.editing.draft import Draft, Entry, Kind
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Scene
from termbounce.scene.validation import check_totals, scene_from_data

# A scene can hold very many of these, and whether one is valid does not depend on the others.
NUMEROUS: tuple[Kind, ...] = ("ball", "wall", "peg")


def scene_after(draft: Draft, known: Draft, known_scene: Scene) -> Scene:
    """What validating all of `draft` gives or raises, given that `known` gave `known_scene`."""
    if draft.world.get("size") == known.world.get("size"):
        try:
            return _from_differences(draft, known, known_scene)
        except SceneError as error:
            if error.keys[:1] not in [(kind,) for kind in NUMEROUS]:
                raise
            # It counted rows among the differences alone; the full check names the true one.
    return scene_from_data(draft.to_data())


def _from_differences(draft: Draft, known: Draft, known_scene: Scene) -> Scene:
    shared = {kind: _shared_ends(draft.things[kind], known.things[kind]) for kind in NUMEROUS}
    differences = {
        kind: draft.things[kind][head : len(draft.things[kind]) - tail]
        for kind, (head, tail) in shared.items()
    }
    scene = scene_from_data(replace(draft, things=draft.things | differences).to_data())
    for kind, (head, tail) in shared.items():
        before, between = getattr(known_scene, kind), getattr(scene, kind)
        scene = replace(scene, **{kind: before[:head] + between + before[len(before) - tail :]})
    balls = len(scene.ball) + sum(swarm.count for swarm in scene.swarm)
    segments = len(scene.peg) + sum(len(wall.points) - 1 + wall.closed for wall in scene.wall)
    check_totals(balls=balls, segments=segments, swarms=0, emitters=0, drains=0)
    return scene


def _shared_ends(one: tuple[Entry, ...], other: tuple[Entry, ...]) -> tuple[int, int]:
    """How many entries the two share at their start, and then at their end."""
    head = sum(takewhile(bool, map(is_, one, other)))
    tail = sum(takewhile(bool, map(is_, reversed(one[head:]), reversed(other[head:]))))
    return head, tail

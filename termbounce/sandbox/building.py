"""Adding surfaces, links and joints to a running world, under the limits of a scene file."""

import copy
from collections.abc import Callable, Sequence
from typing import Self

from termbounce.physics.simulation import LinkEnd, Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.links import End, check_joint, check_link
from termbounce.scene.schema import Arc, Joint, Link, Peg, Scene, Wall, body_at
from termbounce.scene.validation import check_totals, segment_count


class Builder:
    """Keeps count of what the limits depend on, so that an addition need not look at everything.

    Surfaces break and links go with their bodies unseen, so the counts can only be too high. They
    are taken afresh before anything is refused.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        scene = simulation.scene
        self._segments = sum(map(segment_count, (*scene.surfaces, *scene.gate)))
        self._links = len(scene.link)
        self._springs: dict[int, dict[int, Link]] = {}  # by the body's id, then by their own
        self._joints = len(scene.joint)
        ids = _ids_by_name(scene) if scene.link else {}
        for link_id, link in enumerate(scene.link):
            self._note(link_id, link, [ids[name] for name in map(body_at, link.ends) if name])

    def copy_for(self, simulation: Simulation) -> Self:
        twin = copy.copy(self)
        twin._simulation = simulation
        twin._springs = {body: springs.copy() for body, springs in self._springs.items()}
        return twin

    def check_surface(self, surface: Wall | Peg | Arc) -> None:
        self._check(lambda: check_totals(segments=self._segments + segment_count(surface)))

    def add_surface(self, surface: Wall | Peg | Arc) -> int:
        self._segments += segment_count(surface)
        return self._simulation.add_surface(surface)

    def check_link(self, link: Link, ends: tuple[LinkEnd, LinkEnd]) -> None:
        self._check(lambda: check_totals(links=self._links + 1))
        world = self._simulation.scene.world
        self._check(lambda: check_link(link, (self._end(ends[0]), self._end(ends[1])), world))

    def add_link(self, link: Link, ends: tuple[LinkEnd, LinkEnd]) -> int:
        link_id = self._simulation.add_link(link, ends)
        self._links += 1
        self._note(link_id, link, [body for body in map(_body_at, ends) if body is not None])
        return link_id

    def check_joint(self, joint: Joint, bodies: Sequence[int]) -> None:
        self._check(lambda: check_totals(joints=self._joints + 1))
        ends = [self._end(body) for body in bodies]
        if joint.kind == "rail":
            ends[0] = ends[0]._replace(reach=self._simulation.traits_of(bodies[0]).reach)
        check_joint(joint, ends)

    def add_joint(self, joint: Joint, bodies: Sequence[int]) -> int:
        self._joints += 1
        return self._simulation.add_joint(joint, bodies)

    def _check(self, check: Callable[[], None]) -> None:
        try:
            check()
        except SceneError:
            self._recount()
            check()

    def _end(self, end: LinkEnd) -> End:
        if isinstance(end, complex):
            return End((end.real, end.imag))
        end = end[0] if isinstance(end, tuple) else end
        body, springs = self._simulation.ball(end), self._springs.get(end, {}).values()
        assert body is not None
        return End(
            (body.position.real, body.position.imag),
            body.mass,
            sum(spring.actual_stiffness for spring in springs),
            sum(spring.actual_damping for spring in springs),
        )

    def _note(self, link_id: int, link: Link, body_ids: list[int]) -> None:
        for body_id in body_ids if link.kind == "spring" else ():
            self._springs.setdefault(body_id, {})[link_id] = link

    def _recount(self) -> None:
        simulation = self._simulation
        tables = (*(surface.table for surface in simulation.surfaces()), *simulation.scene.gate)
        self._segments = sum(map(segment_count, tables))
        links = {link.id for link in simulation.links()}
        self._links, self._joints = len(links), len(simulation.joints())
        for springs in self._springs.values():
            for gone in springs.keys() - links:
                del springs[gone]


def _body_at(end: LinkEnd) -> int | None:
    return end[0] if isinstance(end, tuple) else end if isinstance(end, int) else None


def _ids_by_name(scene: Scene) -> dict[str, int]:
    """Ids go through the balls, the swarms, and then the other bodies."""
    swarmed = sum(swarm.count for swarm in scene.swarm)
    return {
        body.name: row if row < len(scene.ball) else row + swarmed
        for row, body in enumerate(scene.bodies)
    }

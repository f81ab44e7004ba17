"""Adding surfaces and links to a running world, under the limits that hold for a scene file."""

import copy
from collections.abc import Callable
from typing import Self

from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.links import End, check_link
from termbounce.scene.schema import Arc, Link, Peg, Wall
from termbounce.scene.validation import check_totals, segment_count

LinkEnd = int | complex  # a body's id, or a fixed point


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
        ids = {ball.name: ball_id for ball_id, ball in enumerate(scene.ball)} if scene.link else {}
        for link_id, link in enumerate(scene.link):
            self._note(link_id, link, [ids[end] for end in link.ends if isinstance(end, str)])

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
        self._note(link_id, link, [end for end in ends if isinstance(end, int)])
        return link_id

    def _check(self, check: Callable[[], None]) -> None:
        try:
            check()
        except SceneError:
            self._recount()
            check()

    def _end(self, end: LinkEnd) -> End:
        if not isinstance(end, int):
            return End((end.real, end.imag))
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
        self._links = len(links)
        for springs in self._springs.values():
            for gone in springs.keys() - links:
                del springs[gone]

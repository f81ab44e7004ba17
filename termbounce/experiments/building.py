"""Adding surfaces and links to a running world, under the rules that hold for a scene file."""

import copy
from collections.abc import Mapping
from typing import Any, Self, cast

from termbounce.physics.readings import BallReading
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.links import End, check_link
from termbounce.scene.schema import REPEATED_TABLES, Arc, Link, Peg, Wall
from termbounce.scene.validation import check_totals, segment_count, table_at


def is_id(value: object) -> bool:
    return (
        hasattr(value, "__index__")
        and not isinstance(value, bool)
        and not hasattr(value, "__len__")
    )


def ball_of(simulation: Simulation, ball_id: Any) -> BallReading:
    """Refuses anything but the id of a ball that exists."""
    is_issued = is_id(ball_id) and 0 <= ball_id < simulation.next_id
    if is_issued and (ball := simulation.ball(int(ball_id))):
        return ball
    cure = "World.ids lists the balls that there are."
    raise SceneError(f"there is no ball with the id {shown(ball_id)}", cure=cure)


class Builder:
    """Keeps count of what the limits depend on, so that an addition need not look at everything.

    Surfaces break and links go with their balls unseen, so the counts can only be too high. They
    are taken afresh before anything is refused.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        scene = simulation.scene
        self._segments = sum(map(segment_count, (*scene.surfaces, *scene.gate)))
        self._links = len(scene.link)
        self._springs: dict[int, dict[int, Link]] = {}  # by the ball's id, then by their own
        if scene.link:
            ids = {ball.name: ball_id for ball_id, ball in enumerate(scene.ball)}
            for link in simulation.links():
                ball_ids = [ids[end] for end in link.table.ends if isinstance(end, str)]
                self._note(link.id, link.table, ball_ids)

    def copy_for(self, simulation: Simulation) -> Self:
        twin = copy.copy(self)
        twin._simulation = simulation
        twin._springs = {ball: springs.copy() for ball, springs in self._springs.items()}
        return twin

    def add_surface(self, kind: str, data: Mapping[str, Any]) -> int:
        simulation = self._simulation
        surface = cast(Wall | Peg | Arc, table_at(kind, data, simulation.scene.world))
        try:
            check_totals(segments=self._segments + segment_count(surface))
        except SceneError:
            self._recount()
            check_totals(segments=self._segments + segment_count(surface))
        self._segments += segment_count(surface)
        return simulation.add_surface(surface)

    def remove_surface(self, kind: str, surface_id: Any) -> None:
        surfaces = self._simulation.surfaces()
        ids = [each.id for each in surfaces if isinstance(each.table, REPEATED_TABLES[kind])]
        self._simulation.remove_surface(_one_of(ids, kind, surface_id))

    def add_link(self, ends: Any, keys: Mapping[str, Any]) -> int:
        simulation = self._simulation
        if not isinstance(ends, list | tuple) or len(ends) != 2 or str in map(type, ends):
            cure = "Give two, each a ball's id or a point, like (0, (8, 8))."
            raise SceneError(f"{shown(ends)} is not a link's ends", place="ends", cure=cure)
        for end in filter(is_id, ends):
            if ball_of(simulation, end).discrete:
                problem = f"ball {end} uses the discrete method, which knows nothing of links"
                raise SceneError(problem, place="ends", cure='Give it method="continuous".')
        named = [str(end) if is_id(end) else end for end in ends]
        link = cast(Link, table_at("link", {**keys, "ends": named}, simulation.scene.world))
        first, last = (int(end) if isinstance(end, str) else complex(*end) for end in link.ends)
        try:
            self._check(link, first, last)
        except SceneError:
            self._recount()
            self._check(link, first, last)
        link_id = simulation.add_link(link, (first, last))
        self._links += 1
        self._note(link_id, link, [end for end in (first, last) if isinstance(end, int)])
        return link_id

    def remove_link(self, link_id: Any) -> None:
        ids = [link.id for link in self._simulation.links()]
        self._simulation.remove_link(_one_of(ids, "link", link_id))

    def _check(self, link: Link, first: int | complex, last: int | complex) -> None:
        check_totals(links=self._links + 1)
        check_link(link, (self._end(first), self._end(last)))

    def _end(self, end: int | complex) -> End:
        if not isinstance(end, int):
            return End((end.real, end.imag))
        ball, springs = ball_of(self._simulation, end), self._springs.get(end, {}).values()
        return End(
            (ball.position.real, ball.position.imag),
            ball.mass,
            sum(spring.actual_stiffness for spring in springs),
            sum(spring.actual_damping for spring in springs),
        )

    def _note(self, link_id: int, link: Link, ball_ids: list[int]) -> None:
        for ball_id in ball_ids if link.kind == "spring" else ():
            self._springs.setdefault(ball_id, {})[link_id] = link

    def _recount(self) -> None:
        simulation = self._simulation
        tables = (*(surface.table for surface in simulation.surfaces()), *simulation.scene.gate)
        self._segments = sum(map(segment_count, tables))
        links = {link.id for link in simulation.links()}
        self._links = len(links)
        for springs in self._springs.values():
            for gone in springs.keys() - links:
                del springs[gone]


def _one_of(ids: list[int], kind: str, wanted: Any) -> int:
    if not is_id(wanted) or wanted not in ids:
        cure = f"Those that there are have the ids {shown(ids)}." if ids else "The world has none."
        raise SceneError(f"there is no {kind} with the id {shown(wanted)}", cure=cure)
    return int(wanted)

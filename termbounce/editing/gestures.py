"""Drawing a new thing, and carrying or turning an old one: what each leaves if it ends now."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from termbounce.editing.consequences import with_own_name
from termbounce.editing.document import Document
from termbounce.editing.draft import Draft, Ref
from termbounce.editing.grid import Grid
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.measures import pair
from termbounce.editing.tools import new_thing
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Ball, Box, Emitter, Link, LinkKind, Placed, Table, names_of
from termbounce.scene.tables import stated

REACH = 0.71  # steps: just over half a square's diagonal, so that nothing hides between the lines
SNAP = 0.5  # steps between a body and a surface: so one of any two cursor steps sets it down
ALONG_PER_STEP = 10  # places on a surface, since a slope does not follow the grid


class Outcome(NamedTuple):
    draft: Draft
    selection: Spot
    note: str = ""


class Cursor(NamedTuple):
    """The cursor, and what it moves over."""

    point: complex
    grid: Grid
    layout: Layout
    document: Document

    @property
    def body(self) -> Ref | None:
        return self.body_at(self.point)

    def body_at(self, point: complex) -> Ref | None:
        return next(iter(self.layout.bodies_at(point, self.reach)), None)

    @property
    def reach(self) -> float:
        return REACH * self.grid.step

    def grip(self, point: complex) -> complex:
        """Where a link that is put down at a point takes hold."""
        body = self.body_at(point)
        return self.layout.grip(body, point, self.reach) if body else point

    def placing(self, kind: str, draft: Draft | None = None) -> Outcome:
        """A thing that has only a place, put down here."""
        if kind == "joint":
            return self._joining()
        thing, note = self.set_down(new_thing(kind, [self.point], self.layout.scene.world))
        draft = (draft or self.document.draft).adding(kind, stated(thing))
        return Outcome(draft, Spot(draft.last(kind)), note)

    def _joining(self) -> Outcome:
        """A hinge between the two bodies here, or between the one and the world."""
        bodies = self.layout.bodies_at(self.point, self.reach)[:2]
        if not bodies:
            raise SceneError(
                "a joint needs a body", cure="Put the cursor on one, or where two meet."
            )
        draft, names = self.document.draft, []
        for body in bodies:
            draft, name = with_own_name(draft, body)
            names.append(name)
        place = self.layout.grip(bodies[0], self.point, self.reach / 2, is_hinge=True)
        draft = draft.adding("joint", {"bodies": names, "position": list(pair(place))})
        return Outcome(draft, Spot(draft.last("joint")))

    def set_down(self, thing: Table) -> tuple[Table, str]:
        """A body on the surface that it is near, so that it does not start with a hop."""
        world, note = self.layout.scene.world, ""
        if isinstance(thing, Placed) and thing.on and (on := self._resting_on(thing, thing.on)):
            return on, f"It stays on {thing.on}. To lift it, press enter and clear its on."
        if isinstance(thing, Box):
            return self._flat_on_a_slope(thing)
        if not isinstance(thing, Ball | Emitter):
            return thing, ""
        centre = thing.centre
        if world.edges == "bounce":
            centre = self.grid.inside(centre, margin=thing.radius)
        support = self.layout.resting_place(centre, thing.radius, SNAP * self.grid.step)
        if support and isinstance(thing, Ball):
            centre, note = support.centre, f"The ball touches {support.surface or 'the edge'}."
            name = support.surface and self.layout.shape(support.surface).thing.name
            if name and (on := self._put_on(thing, name, centre)):
                return on, f"The ball is on {name}, and will follow it."
            note += " Stretch may part them; g turns it off." if world.stretch else ""
        return replace(thing, position=pair(centre)), note

    def _flat_on_a_slope(self, box: Box) -> tuple[Table, str]:
        """What is level or upright needs no help from this, since the grid is too."""
        support = self.layout.resting_place(box.centre, box.size[1] / 2, SNAP * self.grid.step)
        if support and support.surface and all(pair(support.normal)) and not box.rotation:
            kind, row = support.surface
            name = names_of(kind, getattr(self.layout.scene, kind))[row]
            if on := self._put_on(box, name, support.centre):
                return on, f"The box is on {name}, and will follow it."
        return box, ""

    def _put_on(self, body: Placed, name: str, centre: complex) -> Placed | None:
        """None if that would move it from there, as from under the surface."""
        on = self._resting_on(replace(body, position=pair(centre)), name)
        return on if on and abs(on.centre - centre) <= self.grid.step / ALONG_PER_STEP else None

    def _resting_on(self, body: Placed, name: str) -> Placed | None:
        return self.layout.resting_on(body, name, self.grid.step / ALONG_PER_STEP)

    def tied(self, draft: Draft, link: Ref, end: int, point: complex) -> Draft:
        """With that end of a link on the body at a point, if there is one."""
        body = self.body_at(point)
        if body is None:
            return draft
        ends = list(draft.values(link)["ends"])
        was = ends[end] if isinstance(ends[end], dict) else {}
        draft, name = with_own_name(draft, body)
        at = pair(self.grip(point))
        is_central = at == pair(self.layout.shape(body).middle)
        ends[end] = name if is_central else was | {"body": name, "at": list(at)}
        return draft.changing(link, {"ends": ends})


@dataclass(frozen=True)
class Sketch:
    """A new thing, drawn through `points` and on to the cursor."""

    kind: str
    points: tuple[complex, ...]
    link_kind: LinkKind = "rod"
    ref: Ref | None = None  # a wall or a gate is in the scene from its first corner on

    def thing(self, cursor: Cursor) -> Table:
        return self._put_down(cursor)[0]

    def outcome(self, cursor: Cursor, *, on_ball: bool = False) -> Outcome:
        """A link must hold something, so one between two bare points ends on a new ball."""
        thing, note = self._put_down(cursor)
        if self.ref:
            return Outcome(cursor.document.replacing(self.ref, thing), Spot(self.ref))
        draft = cursor.document.draft.adding(self.kind, stated(thing))
        ref = draft.last(self.kind)
        if self.kind != "link":
            return Outcome(draft, Spot(ref), note)
        draft = cursor.tied(draft, ref, 0, self.points[0])
        if cursor.body or (cursor.body_at(self.points[0]) and not on_ball):
            return Outcome(cursor.tied(draft, ref, 1, cursor.point), Spot(ref))
        draft, ball, note = cursor.placing("ball", draft)
        draft, name = with_own_name(draft, ball.ref)
        ends = [draft.values(ref)["ends"][0], name]
        return Outcome(draft.changing(ref, {"ends": ends}), ball, note)

    def _put_down(self, cursor: Cursor) -> tuple[Table, str]:
        points = (*self.points, cursor.point)
        if self.kind == "link" and cursor.body:
            points = (*self.points, cursor.grip(cursor.point))
        elif self.kind == "link" and len(self.points) > 1 and cursor.point == self.points[-1]:
            points = self.points  # It is not over a pulley until it has left it.
        thing = new_thing(self.kind, points, cursor.layout.scene.world)
        if isinstance(thing, Link):
            return replace(thing, kind="string" if thing.over else self.link_kind), ""
        return cursor.set_down(thing)


@dataclass(frozen=True)
class Carry:
    """A thing, or one handle of it, that has followed the cursor from `start`."""

    start: complex
    spot: Spot
    is_copy: bool = False
    is_tying: bool = False  # the handle is an end of a link

    @property
    def kind(self) -> str:
        return self.spot.ref.kind

    def thing(self, cursor: Cursor) -> Table:
        return self._put_down(cursor)[0]

    def outcome(self, cursor: Cursor) -> Outcome:
        (ref, _, handle), (thing, note) = self.spot, self._put_down(cursor)
        draft = cursor.document.replacing(ref, thing)
        if self.is_copy:
            values = draft.changing(ref, {"name": None}).values(ref)
            draft = cursor.document.draft.adding(ref.kind, values)
            return Outcome(draft, Spot(draft.last(ref.kind)), note)
        if self.is_tying and cursor.point != self.start and cursor.body:
            draft = cursor.tied(cursor.document.draft, ref, 1 if handle else 0, cursor.point)
        return Outcome(draft, self.spot, note)

    def _put_down(self, cursor: Cursor) -> tuple[Table, str]:
        shape = cursor.layout.shape(self.spot.ref)
        if cursor.point == self.start:
            return shape.thing, ""
        if self.spot.handle is None:
            return cursor.set_down(shape.shifted(cursor.point - self.start))
        thing = shape.with_handle(self.spot.handle, cursor.point)
        return cursor.set_down(thing) if getattr(thing, "on", None) else (thing, "")


@dataclass(frozen=True)
class Turn:
    """A thing that has been turned about a pivot, by keys or by a mouse."""

    spot: Spot
    pivot: complex
    degrees: float = 0.0
    zero: float | None = None  # the mouse's bearing from the pivot at which it is not turned

    @property
    def kind(self) -> str:
        return self.spot.ref.kind

    def thing(self, cursor: Cursor) -> Table:
        shape = cursor.layout.shape(self.spot.ref)
        thing: Table = shape.turned(self.degrees, self.pivot) if self.degrees else shape.thing
        return thing

    def outcome(self, cursor: Cursor) -> Outcome:
        return Outcome(cursor.document.replacing(self.spot.ref, self.thing(cursor)), self.spot)


Gesture = Sketch | Carry | Turn

"""Drawing a new thing and carrying an old one: what each would leave if it ended now."""

from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from termbounce.editing.consequences import with_own_name
from termbounce.editing.draft import Draft, Ref
from termbounce.editing.grid import Grid
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.measures import pair
from termbounce.editing.rewriting import changes_between
from termbounce.editing.tools import new_thing
from termbounce.scene.schema import Ball, Emitter, Link, LinkKind, Table
from termbounce.scene.tables import stated

REACH = 0.71  # steps: just over half a square's diagonal, so that nothing hides between the lines
SNAP = 0.5  # steps between a ball and a surface: so one of any two cursor steps sets it down
ALONG_PER_STEP = 10  # places on a surface, since a slope does not follow the grid


class Outcome(NamedTuple):
    draft: Draft
    selection: Spot
    note: str = ""


class Hand(NamedTuple):
    """The cursor, and what it moves over."""

    point: complex
    grid: Grid
    layout: Layout
    draft: Draft

    @property
    def ball(self) -> Ref | None:
        return self.ball_at(self.point)

    def ball_at(self, point: complex) -> Ref | None:
        return self.layout.ball_at(point, REACH * self.grid.step)

    def placing(self, kind: str) -> Outcome:
        """A round thing, put down here."""
        thing, note = self.set_down(new_thing(kind, [self.point], self.layout.scene.world))
        draft = self.draft.adding(kind, stated(thing))
        return Outcome(draft, Spot(draft.last(kind)), note)

    def replacing(self, ref: Ref, thing: Table) -> Draft:
        old, params = self.layout.shape(ref).thing, self.layout.scene.values
        return self.draft.changing(ref, changes_between(old, thing, params))

    def set_down(self, thing: Table) -> tuple[Table, str]:
        """A ball on the surface that it is near, so that it does not start with a hop."""
        if not isinstance(thing, Ball | Emitter):
            return thing, ""
        step = self.grid.step / ALONG_PER_STEP
        if (
            isinstance(thing, Ball)
            and thing.on
            and (on := self.layout.resting_on(thing, thing.on, step))
        ):
            return on, f"It stays on {thing.on}. To lift it, press enter and clear its on."
        world, centre, note = self.layout.scene.world, complex(*thing.position), ""
        if world.edges == "bounce":
            centre = self.grid.inside(centre, margin=thing.radius)
        support = self.layout.resting_place(centre, thing.radius, SNAP * self.grid.step)
        if support and isinstance(thing, Ball):
            centre, note = support.centre, f"The ball touches {support.surface or 'the edge'}."
            name = support.surface and self.layout.shape(support.surface).thing.name
            on = name and self.layout.resting_on(replace(thing, position=pair(centre)), name, step)
            if on and abs(complex(*on.position) - centre) <= step:  # and not under it
                return on, f"The ball is on {name}, and will follow it."
            note += " Stretch may part them; g turns it off." if world.stretch else ""
        return replace(thing, position=pair(centre)), note


@dataclass(frozen=True)
class Sketch:
    """A new thing, drawn through `points` and on to the cursor."""

    kind: str
    points: tuple[complex, ...]
    link_kind: LinkKind = "rod"
    ref: Ref | None = None  # a wall or a gate is in the scene from its first corner on

    def is_tying(self, layout: Layout) -> bool:
        """Whether the cursor holds an end of a link."""
        return self.kind == "link"

    def thing(self, hand: Hand) -> Table:
        points = (*self.points, hand.point)
        if self.kind == "link" and (ball := hand.ball):
            points = (*self.points, hand.layout.shape(ball).handles[0])
        elif self.kind == "link" and len(self.points) > 1 and hand.point == self.points[-1]:
            points = self.points  # It is not over a pulley until it has left it.
        thing = new_thing(self.kind, points, hand.layout.scene.world)
        if isinstance(thing, Link):
            return replace(thing, kind="string" if thing.over else self.link_kind)
        return thing

    def outcome(self, hand: Hand, *, on_ball: bool = False) -> Outcome:
        """A link must hold something, so one between two bare points ends on a new ball."""
        if self.ref:
            return Outcome(hand.replacing(self.ref, self.thing(hand)), Spot(self.ref))
        draft = hand.draft.adding(self.kind, stated(self.thing(hand)))
        ref = draft.last(self.kind)
        if self.kind != "link":
            return Outcome(draft, Spot(ref))
        first = hand.ball_at(self.points[0])
        draft = _tied(draft, ref, 0, first)
        if hand.ball or (first and not on_ball):
            return Outcome(_tied(draft, ref, 1, hand.ball), Spot(ref))
        draft, ball, note = hand._replace(draft=draft).placing("ball")
        return Outcome(_tied(draft, ref, 1, ball.ref), ball, note)


@dataclass(frozen=True)
class Carry:
    """A thing, or one handle of it, that has followed the cursor from `start`."""

    start: complex
    spot: Spot
    is_copy: bool = False

    @property
    def kind(self) -> str:
        return self.spot.ref.kind

    def is_tying(self, layout: Layout) -> bool:
        ref, _, handle = self.spot
        return ref.kind == "link" and handle in (0, len(layout.shape(ref).sides))

    def thing(self, hand: Hand) -> Table:
        return self._put_down(hand)[0]

    def outcome(self, hand: Hand) -> Outcome:
        (ref, _, handle), (thing, note) = self.spot, self._put_down(hand)
        draft = hand.replacing(ref, thing)
        if self.is_copy:
            draft = hand.draft.adding(ref.kind, draft.changing(ref, {"name": None}).values(ref))
            return Outcome(draft, Spot(draft.last(ref.kind)), note)
        if self.is_tying(hand.layout) and hand.point != self.start:
            draft = _tied(draft, ref, 1 if handle else 0, hand.ball)
        return Outcome(draft, self.spot, note)

    def _put_down(self, hand: Hand) -> tuple[Table, str]:
        shape = hand.layout.shape(self.spot.ref)
        if hand.point == self.start:
            return shape.thing, ""
        if self.spot.handle is not None:
            return shape.with_handle(self.spot.handle, hand.point), ""
        return hand.set_down(shape.shifted(hand.point - self.start))


def _tied(draft: Draft, link: Ref, end: int, ball: Ref | None) -> Draft:
    if ball is None:
        return draft
    ends = list(draft.values(link)["ends"])
    draft, ends[end] = with_own_name(draft, ball)
    return draft.changing(link, {"ends": ends})

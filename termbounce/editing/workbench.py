"""What the editor's keys and mouse act on: a cursor, a selection and a gesture under way."""

from dataclasses import dataclass

import msgspec

from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Draft, Kind, Ref, Values
from termbounce.editing.grid import Grid
from termbounce.editing.new_things import boxed_thing, round_thing
from termbounce.editing.picking import Outlines
from termbounce.editing.shapes import (
    Spot,
    Thing,
    handles,
    moved,
    pair,
    sides,
    thing_at,
)
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Drain, Scene, Swarm, Wall

REACH = 0.71  # steps: just over half a square's diagonal, so that nothing hides between the lines


@dataclass(frozen=True)
class Line:
    """A wall's next side, from `start` to the cursor."""

    start: complex
    wall: Ref | None = None  # None until the wall has its first side


@dataclass(frozen=True)
class Box:
    """A new region, from `start` to the cursor."""

    start: complex
    kind: Kind


@dataclass(frozen=True)
class Carry:
    """A thing, or one handle of it, that has followed the cursor from `start`."""

    start: complex
    spot: Spot
    is_copy: bool = False


class Workbench:
    """Whatever is under the cursor is selected. A refused edit raises SceneError."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.is_fine = False
        self.tool: Kind | None = None  # what a click on empty space places
        self.gesture: Line | Box | Carry | None = None
        self.selection: Spot | None = None
        self._outlines = Outlines(self.scene)
        self.cursor = self.grid.nearest(complex(*self.scene.world.size) / 2)
        self._look()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def grid(self) -> Grid:
        return Grid(self.scene.world.size, fine=self.is_fine)

    @property
    def selected(self) -> Thing | None:
        return thing_at(self.scene, self.selection.ref) if self.selection else None

    @property
    def ghost(self) -> Thing | None:
        """What the gesture would leave if it ended now."""
        match self.gesture:
            case Line(start):
                return msgspec.convert({"points": [pair(start), pair(self.cursor)]}, Wall)
            case Box(start, kind):
                values = boxed_thing(kind, start, self.cursor, self.scene)
                return Drain(**values) if kind == "drain" else Swarm(**values)
            case Carry(_, spot) as carry:
                thing = thing_at(self.scene, spot.ref)
                return msgspec.structs.replace(thing, **self._carried(carry))
        return None

    def chosen(self) -> tuple[Spot, Thing]:
        if not self.selection:
            raise SceneError("nothing is under the cursor", cure="Tab jumps from thing to thing.")
        return self.selection, thing_at(self.scene, self.selection.ref)

    def open(self, document: Document) -> None:
        """Go on with another document, or with this one after something else changed it."""
        is_another = document is not self.document
        self.document = document
        if is_another:
            self.cursor = self.grid.nearest(complex(*self.scene.world.size) / 2)
        if is_another or self.scene is not self._outlines.scene:
            self._catch_up()

    # The cursor

    def step(self, right: int, up: int) -> None:
        self.cursor = self.grid.stepped(self.cursor, right, up)
        self._look()

    def point_at(self, point: complex, reach: float = 0.0) -> None:
        """Follow a mouse, which may miss what it means by `reach`."""
        self.cursor = self.grid.nearest(point)
        if not self.gesture:
            self.selection = self._outlines.pick(point, reach)

    def select_next(self, direction: int) -> None:
        things = self.document.draft.things
        kinds = [kind for kind in KINDS if things[kind]]
        if not kinds:
            raise SceneError("the scene is empty", cure="Press w to draw a wall.")
        if self.selection:
            kind, row = self.selection.ref
        else:
            kind, row = self.document.draft.last(kinds[-1]) if direction > 0 else (kinds[0], 0)
        row += direction
        if row not in range(len(things[kind])):
            kind = kinds[(kinds.index(kind) + direction) % len(kinds)]
            row = 0 if direction > 0 else len(things[kind]) - 1
        self.select(Spot(Ref(kind, row)))

    def select_next_handle(self, direction: int) -> None:
        spot, thing = self.chosen()
        first = -1 if direction > 0 else 0
        count = len(handles(thing, self.scene))
        if count > 1:
            handle = ((first if spot.handle is None else spot.handle) + direction) % count
            self.select(Spot(spot.ref, max(handle - 1, 0), handle))

    def select(self, spot: Spot) -> None:
        self.selection = spot
        middle = sum(sides(thing_at(self.scene, spot.ref), self.scene)[spot.side]) / 2
        on_handle = self._handle_under_cursor()
        self.cursor = self.grid.inside(middle if on_handle is None else on_handle)

    # Gestures

    def place(self, kind: Kind) -> None:
        """Put a round thing at the cursor, or begin a wall or a region there."""
        if kind == "wall":
            on_handle = self._handle_under_cursor()
            self.gesture = Line(self.cursor if on_handle is None else on_handle)
            self.selection = None
        elif kind in ("drain", "swarm"):
            self.gesture, self.selection = Box(self.cursor, kind), None
        else:
            self._add(kind, round_thing(kind, self.cursor, self.scene))

    def pick_up(self, *, whole: bool = False, copy: bool = False) -> None:
        spot, thing = self.chosen()
        if whole or copy:
            spot = spot._replace(handle=None)
        points = handles(thing, self.scene)
        if spot.handle is None and len(points) > 1:  # It moves by whole steps.
            start = self.grid.nearest(self.cursor)
        else:  # It lands on the grid.
            start = points[spot.handle or 0]
        self.cursor = self.grid.inside(start)
        self.gesture, self.selection = Carry(start, spot, copy), spot

    def turn_corner(self) -> None:
        """Fix the side being drawn, and go on from its end."""
        line = self.gesture
        if not isinstance(line, Line) or self.cursor == line.start:
            return
        draft, end = self.document.draft, pair(self.cursor)
        if line.wall:
            draft = draft.changing(line.wall, {"points": [*draft.values(line.wall)["points"], end]})
        else:
            draft = draft.adding("wall", {"points": [pair(line.start), end]})
        self.apply(draft)
        self.selection = None
        self.gesture = Line(self.cursor, draft.last("wall"))

    def finish(self) -> None:
        """End the gesture at the cursor. If that is refused, the gesture goes on."""
        match self.gesture:
            case Line():
                self.turn_corner()
                self.cancel()
            case Box(start, kind):
                self._add(kind, boxed_thing(kind, start, self.cursor, self.scene))
            case Carry(_, Spot(ref), is_copy=True) as carry:
                copy = self.document.draft.changing(ref, {**self._carried(carry), "name": None})
                self._add(ref.kind, copy.values(ref))
            case Carry(start, spot) as carry:
                draft = self.document.draft
                changes = self._carried(carry) if self.cursor != start else {}
                self.apply(draft.changing(spot.ref, changes), spot)

    def cancel(self) -> None:
        """Drop the gesture; the sides of a wall that were fixed stay."""
        gesture = self.gesture
        self._catch_up()
        if isinstance(gesture, Carry):
            self.cursor, self.selection = self.grid.inside(gesture.start), gesture.spot

    # Edits

    def apply(self, draft: Draft, selection: Spot | None = None) -> None:
        self.document.apply(draft)
        self._catch_up()
        if selection:
            self.selection = self._existing(selection)

    def delete(self) -> str:
        """Remove the selection and name it. A wall with no point to spare goes whole."""
        spot, thing = self.chosen()
        draft = self.document.draft
        if isinstance(thing, Wall) and spot.handle is not None and len(thing.points) > 2:
            points = list(draft.values(spot.ref)["points"])
            del points[spot.handle]
            self.apply(draft.changing(spot.ref, {"points": points}))
            return f"a point of {spot.ref}"
        self.apply(draft.removing(spot.ref))
        return str(spot.ref)

    def add_point(self) -> None:
        """Bend the selected wall at the cursor."""
        spot, thing = self.chosen()
        if not isinstance(thing, Wall) or spot.handle is not None:
            raise SceneError("to add a point, put the cursor on a wall between two of its points")
        points = list(self.document.draft.values(spot.ref)["points"])
        points.insert(spot.side + 1, pair(self.cursor))
        draft = self.document.draft.changing(spot.ref, {"points": points})
        self.apply(draft, spot._replace(handle=spot.side + 1))

    def undo(self) -> bool:
        """Drop a gesture that has changed nothing yet, or else take back the last edit."""
        has_fixed_sides = isinstance(self.gesture, Line) and self.gesture.wall
        if self.gesture and not has_fixed_sides:
            self.cancel()
            return True
        was_undone = self.document.undo()
        self._catch_up()
        return was_undone

    def redo(self) -> bool:
        was_redone = self.document.redo()
        self._catch_up()
        return was_redone

    def _catch_up(self) -> None:
        """After the document changed: rows may have shifted, and the world shrunk."""
        if self._outlines.scene is not self.scene:
            self._outlines = Outlines(self.scene)
        self.gesture = None
        self.cursor = self.grid.inside(self.cursor)
        self._look()

    def _look(self) -> None:
        if not self.gesture:
            self.selection = self._outlines.pick(self.cursor, REACH * self.grid.step)

    def _existing(self, spot: Spot) -> Spot:
        """A wall that was closed has one side fewer once it is opened."""
        last_side = len(sides(thing_at(self.scene, spot.ref), self.scene)) - 1
        return spot._replace(side=min(spot.side, last_side))

    def _handle_under_cursor(self) -> complex | None:
        if not self.selection or self.selection.handle is None:
            return None
        return handles(thing_at(self.scene, self.selection.ref), self.scene)[self.selection.handle]

    def _carried(self, carry: Carry) -> Values:
        thing = thing_at(self.scene, carry.spot.ref)
        return moved(thing, self.scene, carry.spot.handle, self.cursor - carry.start)

    def _add(self, kind: Kind, values: Values) -> None:
        draft = self.document.draft.adding(kind, values)
        self.apply(draft, Spot(draft.last(kind)))

"""What the editor's keys and mouse act on: a cursor, a selection and a gesture under way."""

import math
from dataclasses import replace
from typing import get_args

from termbounce.editing.bodies import JointShape, link_following, move_between
from termbounce.editing.consequences import Edit
from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Draft, Ref
from termbounce.editing.gestures import REACH, Carry, Cursor, Gesture, Sketch, Turn
from termbounce.editing.grid import Grid
from termbounce.editing.layout import BODIES, Layout, Spot
from termbounce.editing.measures import bearing, pair
from termbounce.editing.shapes import AnyShape, LineShape, LinkShape, RegionShape
from termbounce.editing.tools import TOOLS
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import balls_named, points_of
from termbounce.scene.schema import LinkKind, Scene

LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
COARSE_TURN, FINE_TURN = 15.0, 1.0  # degrees


class Workbench:
    """Whatever is under the cursor is selected. A refused edit raises SceneError."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.is_fine = False
        self.zoom = 1.0  # of the view, which the steps follow
        self.tool: str | None = None  # the kind that a click on empty space places
        self.gesture: Gesture | None = None
        self.selection: Spot | None = None
        self.notes: list[str] = []  # on what edits did unasked, until someone clears them
        self.layout = Layout(self.scene)
        self._link_kind: LinkKind = "rod"  # of the next link
        self.cursor = self.grid.nearest(complex(*self.scene.world.size) / 2)
        self._look()

    @property
    def scene(self) -> Scene:
        return self.document.scene

    @property
    def grid(self) -> Grid:
        return Grid(self.scene.world.size, fine=self.is_fine, zoom=self.zoom)

    @property
    def selected(self) -> AnyShape | None:
        return self.layout.shape(self.selection.ref) if self.selection else None

    @property
    def ghost(self) -> AnyShape | None:
        """What the gesture would leave if it ended now."""
        gesture = self.gesture
        return (
            self.layout.shape_of(gesture.kind, gesture.thing(self._at_cursor)) if gesture else None
        )

    @property
    def trailing_links(self) -> list[LinkShape]:
        """The links of a body that is being moved, as they would be if it were put down."""
        gesture, ghost, shape = self.gesture, self.ghost, self.selected
        if not ghost or not shape or not gesture or gesture.kind not in BODIES:
            return []
        if isinstance(gesture, Carry) and (gesture.is_copy or gesture.spot.handle is not None):
            return []
        name, move, around = shape.thing.name, move_between(shape.thing, ghost.thing), shape.around
        around = around._replace(bodies={**around.bodies, name: pair(ghost.middle)})
        links = (link for link in self.scene.link if name in balls_named(link))
        return [
            LinkShape(link_following(link, name, move) if move else link, around) for link in links
        ]

    def chosen(self) -> tuple[Spot, AnyShape]:
        if not self.selection:
            raise SceneError("nothing is under the cursor", cure="Tab jumps from thing to thing.")
        return self.selection, self.layout.shape(self.selection.ref)

    def open(self, document: Document) -> None:
        """Go on with another document, or with this one after something else changed it."""
        is_another = document is not self.document
        self.document = document
        if is_another:
            self.cursor = self.grid.nearest(complex(*self.scene.world.size) / 2)
        if is_another or self.scene is not self.layout.scene:
            self._catch_up()

    # The cursor

    def step(self, right: int, up: int) -> None:
        if isinstance(turn := self.gesture, Turn):
            self._turn_to(turn, turn.degrees + (up - right) * self._turn_step)
            return
        self.cursor = self.grid.stepped(self.cursor, right, up)
        self._look()

    def point_at(self, point: complex, reach: float = 0.0) -> None:
        """Follow a mouse, which may miss what it means by `reach`."""
        self.cursor = self.grid.nearest(point)
        if not self.gesture:
            self.selection = self.layout.pick(point, reach)
        elif isinstance(turn := self.gesture, Turn):
            angle = bearing(point - turn.pivot)
            zero = angle - turn.degrees if turn.zero is None else turn.zero
            self._turn_to(replace(turn, zero=zero), angle - zero)
        elif self._is_tying and (bodies := self.layout.bodies_at(point, reach)):
            self.cursor = self.layout.grip(bodies[0], self.cursor, reach)

    def select_next(self, direction: int) -> None:
        """Jump to the next thing or, with the end of a link in hand, to the next body."""
        if self._is_tying and (bodies := self.layout.bodies):
            body = self._at_cursor.body
            row = bodies.index(body) + direction if body else min(direction, 0)
            self.cursor = self.layout.shape(bodies[row % len(bodies)]).middle
            return
        self.finish()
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
        spot, shape = self.chosen()
        first = -1 if direction > 0 else 0
        count = len(shape.handles)
        if count > 1:
            handle = ((first if spot.handle is None else spot.handle) + direction) % count
            self.select(Spot(spot.ref, max(handle - 1, 0), handle))

    def select(self, spot: Spot) -> None:
        self.selection = spot
        shape = self.layout.shape(spot.ref)
        middle = shape.middle if shape.IS_SOLID else sum(shape.sides[spot.side]) / 2
        on_handle = self._handle_under_cursor()
        self.cursor = self.grid.inside(middle if on_handle is None else on_handle)

    # Gestures

    def use(self, kind: str) -> None:
        """Do what a kind's key does: begin one, go on with the one begun, or end that."""
        sketch = self.gesture if isinstance(self.gesture, Sketch) else None
        if sketch and sketch.kind == kind:
            self.turn_corner()
        elif sketch and (sketch.kind, kind) == ("link", "ball"):
            self.apply(*sketch.outcome(self._at_cursor, on_ball=True))
        else:
            self.finish()
            self.tool = kind
            self.place(kind)

    def place(self, kind: str) -> None:
        """Put a thing at the cursor, or begin to draw it there."""
        if TOOLS[kind].shape.MOST_POINTS == 1:
            self.apply(*self._at_cursor.placing(kind))
            return
        start = self._handle_under_cursor()
        if kind == "link" and self.selection and self.selection.ref.kind in BODIES:
            start = self.layout.grip(self.selection.ref, self.cursor, self._at_cursor.reach)
        self.gesture = Sketch(kind, (self.cursor if start is None else start,), self._link_kind)
        self.selection = None

    def turn_corner(self) -> None:
        """Fix a point of the sketch and go on from it, or end a sketch that takes no more."""
        sketch = self.gesture
        if not isinstance(sketch, Sketch):
            return
        shape = TOOLS[sketch.kind].shape
        if len(sketch.points) + 1 == shape.MOST_POINTS or (self._is_tying and self._at_cursor.body):
            self.finish()
        elif self.cursor != sketch.points[-1]:
            if shape is LineShape:
                outcome = sketch.outcome(self._at_cursor)
                self.apply(*outcome)
                sketch = replace(sketch, ref=outcome.selection.ref)
            self.gesture = replace(sketch, points=(*sketch.points, self.cursor))
            self.selection = None

    def pick_up(self, *, whole: bool = False, copy: bool = False) -> None:
        spot, shape = self.chosen()
        if whole or copy:
            spot = spot._replace(handle=None)
        if spot.handle is None and isinstance(shape, LinkShape) and not points_of(shape.thing):
            raise SceneError("this link goes where its bodies do", cure="Press . to take an end.")
        if spot.handle is None and len(shape.handles) > 1:  # It moves by whole steps.
            start = self.grid.nearest(self.cursor)
        else:  # It lands on the grid.
            start = shape.handles[spot.handle or 0]
        self.cursor = self.grid.inside(start)
        is_tying = isinstance(shape, LinkShape) and spot.handle in (0, len(shape.sides))
        self.gesture, self.selection = Carry(start, spot, copy, is_tying), spot

    def start_turn(self) -> None:
        spot, shape = self.chosen()
        if len(shape.handles) == 1 or isinstance(shape, LinkShape | RegionShape):
            raise SceneError(f"{spot.ref} cannot be turned")
        self.selection = spot = spot._replace(handle=None)
        pivot = self.layout.pivot_of(spot.ref)
        if isinstance(shape, JointShape):  # A rail must still pass through its body.
            pivot = complex(*shape.around.bodies[shape.thing.bodies[0]])
        self.gesture = Turn(spot, pivot)

    def _turn_to(self, turn: Turn, degrees: float) -> None:
        degrees = round(degrees / self._turn_step) * self._turn_step
        self.gesture = replace(turn, degrees=math.remainder(degrees, 360))

    @property
    def _turn_step(self) -> float:
        return FINE_TURN if self.is_fine else COARSE_TURN

    def finish(self) -> None:
        """End the gesture at the cursor. If that is refused, the gesture goes on."""
        match self.gesture:
            case Sketch(kind, (start,)) if start == self.cursor and kind != "box":
                self.cancel()
            case Sketch(kind) if TOOLS[kind].shape is LineShape:
                self.turn_corner()
                self.cancel()
            case Sketch() | Carry() | Turn() as gesture:
                self.apply(*gesture.outcome(self._at_cursor))

    def cancel(self) -> None:
        """Drop the gesture; the sides of a wall that were fixed stay."""
        gesture = self.gesture
        self._catch_up()
        if isinstance(gesture, Carry):
            self.cursor, self.selection = self.grid.inside(gesture.start), gesture.spot

    # Edits

    def apply(self, draft: Draft, selection: Spot | None = None, note: str = "") -> None:
        edit = Edit(self.document, draft)
        self.document.apply(edit.draft)
        self.notes += filter(None, (note, *edit.notes))
        self._catch_up()
        if selection:
            self.selection = _existing(selection, self.layout.shape(selection.ref))

    def delete(self) -> str:
        """Remove the selection and name it. What has no point to spare goes whole."""
        spot, shape = self.chosen()
        if spot.handle is not None and (rest := shape.without(spot.handle)):
            self.apply(self.document.replacing(spot.ref, rest))
            return f"a point of {spot.ref}"
        self.apply(self.document.draft.removing(spot.ref))
        return str(spot.ref)

    def add_point(self) -> None:
        """Bend the selection at the cursor."""
        spot, shape = self.chosen()
        bent = shape.with_point(spot.side, self.cursor)
        if spot.handle is not None or self.cursor in shape.sides[spot.side]:
            raise SceneError("to add a point, put the cursor between two that are there")
        self.apply(self.document.replacing(spot.ref, bent), spot._replace(handle=spot.side + 1))

    def next_kind(self) -> None:
        """Of the link that is being drawn, or else of the selected link or joint."""
        shape = self.ghost or self.selected
        if isinstance(shape, JointShape):
            ref = self.chosen()[0].ref
            self.apply(self.document.replacing(ref, shape.of_next_kind()), Spot(ref))
            return
        if not isinstance(shape, LinkShape):
            raise SceneError("only a link or a joint has a kind", cure="Press l or j to add one.")
        if shape.thing.over:
            raise SceneError("only a string runs over pulleys")
        kind = LINK_KINDS[(LINK_KINDS.index(shape.thing.kind) + 1) % len(LINK_KINDS)]
        if isinstance(self.gesture, Sketch):
            self.gesture = replace(self.gesture, link_kind=kind)
        else:
            self.finish()
            spot = self.chosen()[0]
            changes = {"kind": kind, "stiffness": None, "damping": None}
            self.apply(self.document.draft.changing(spot.ref, changes), spot)
        self._link_kind = kind

    def undo(self) -> bool:
        """Drop a gesture that has changed nothing yet, or else take back the last edit."""
        has_fixed_sides = isinstance(self.gesture, Sketch) and self.gesture.ref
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
        if self.layout.scene is not self.scene:
            self.layout = Layout(self.scene)
        self.gesture = None
        self.cursor = self.grid.inside(self.cursor)
        self._look()

    def _look(self) -> None:
        if not self.gesture:
            self.selection = self.layout.pick(self.cursor, REACH * self.grid.step)

    def _handle_under_cursor(self) -> complex | None:
        if not self.selection or self.selection.handle is None:
            return None
        return self.layout.shape(self.selection.ref).handles[self.selection.handle]

    @property
    def _at_cursor(self) -> Cursor:
        return Cursor(self.cursor, self.grid, self.layout, self.document)

    @property
    def _is_tying(self) -> bool:
        """Whether the cursor holds an end of a link."""
        gesture = self.gesture
        return (
            gesture.is_tying
            if isinstance(gesture, Carry)
            else bool(gesture and gesture.kind == "link")
        )


def _existing(spot: Spot, shape: AnyShape) -> Spot:
    """An edit can take sides and handles away, as by opening a wall or joining two points."""
    handle = spot.handle and min(spot.handle, len(shape.handles) - 1)
    return Spot(spot.ref, min(spot.side, len(shape.sides) - 1), handle)

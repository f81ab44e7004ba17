"""What the editor's keys and mouse act on: a cursor, a selection and a gesture under way."""

from dataclasses import replace
from typing import get_args

from termbounce.editing.consequences import Edit
from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Draft, Ref
from termbounce.editing.gestures import REACH, Carry, Hand, Sketch
from termbounce.editing.grid import Grid
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.shapes import AnyShape, Path, Tie
from termbounce.editing.tools import TOOLS
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import balls_named, points_of
from termbounce.scene.schema import Ball, LinkKind, Scene

LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)


class Workbench:
    """Whatever is under the cursor is selected. A refused edit raises SceneError."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.is_fine = False
        self.zoom = 1.0  # of the view, which the steps follow
        self.tool: str | None = None  # the kind that a click on empty space places
        self.gesture: Sketch | Carry | None = None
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
        return self.layout.shape_of(gesture.kind, gesture.thing(self._hand)) if gesture else None

    @property
    def trailing_links(self) -> list[Tie]:
        """The links of a ball that is being carried, as they would be if it were put down."""
        carry, ghost = self.gesture, self.ghost
        ball = ghost and ghost.thing
        if not isinstance(carry, Carry) or carry.is_copy or not isinstance(ball, Ball):
            return []
        around = self.layout.around
        around = around._replace(balls={**around.balls, ball.name: ball.position})
        return [Tie(link, around) for link in self.scene.link if ball.name in balls_named(link)]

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
        self.cursor = self.grid.stepped(self.cursor, right, up)
        self._look()

    def point_at(self, point: complex, reach: float = 0.0) -> None:
        """Follow a mouse, which may miss what it means by `reach`."""
        self.cursor = self.grid.nearest(point)
        if not self.gesture:
            self.selection = self.layout.pick(point, reach)
        elif self._is_tying and (ball := self.layout.ball_at(point, reach)):
            self.cursor = self._centre_of(ball)

    def select_next(self, direction: int) -> None:
        """Jump to the next thing or, with the end of a link in hand, to the next ball."""
        if self._is_tying and self.scene.ball:
            ball = self._hand.ball
            row = ball.row + direction if ball else min(direction, 0)
            self.cursor = self._centre_of(Ref("ball", row % len(self.scene.ball)))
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
        middle = sum(self.layout.shape(spot.ref).sides[spot.side]) / 2
        on_handle = self._handle_under_cursor()
        self.cursor = self.grid.inside(middle if on_handle is None else on_handle)

    # Gestures

    def use(self, kind: str) -> None:
        """Do what a kind's key does: begin one, go on with the one begun, or end that."""
        sketch = self.gesture if isinstance(self.gesture, Sketch) else None
        if sketch and sketch.kind == kind:
            self.turn_corner()
        elif sketch and (sketch.kind, kind) == ("link", "ball"):
            self.apply(*sketch.outcome(self._hand, on_ball=True))
        else:
            self.finish()
            self.tool = kind
            self.place(kind)

    def place(self, kind: str) -> None:
        """Put a round thing at the cursor, or begin to draw another there."""
        if TOOLS[kind].shape.MOST_POINTS == 1:
            self.apply(*self._hand.placing(kind))
            return
        start = self._handle_under_cursor()
        if kind == "link" and self.selection and self.selection.ref.kind == "ball":
            start = self._centre_of(self.selection.ref)
        self.gesture = Sketch(kind, (self.cursor if start is None else start,), self._link_kind)
        self.selection = None

    def turn_corner(self) -> None:
        """Fix a point of the sketch and go on from it, or end a sketch that takes no more."""
        sketch = self.gesture
        if not isinstance(sketch, Sketch):
            return
        shape = TOOLS[sketch.kind].shape
        if len(sketch.points) + 1 == shape.MOST_POINTS or (self._is_tying and self._hand.ball):
            self.finish()
        elif self.cursor != sketch.points[-1]:
            if shape is Path:
                outcome = sketch.outcome(self._hand)
                self.apply(*outcome)
                sketch = replace(sketch, ref=outcome.selection.ref)
            self.gesture = replace(sketch, points=(*sketch.points, self.cursor))
            self.selection = None

    def pick_up(self, *, whole: bool = False, copy: bool = False) -> None:
        spot, shape = self.chosen()
        if whole or copy:
            spot = spot._replace(handle=None)
        if spot.handle is None and isinstance(shape, Tie) and not points_of(shape.thing):
            raise SceneError("this link goes where its balls do", cure="Press . to take an end.")
        if spot.handle is None and len(shape.handles) > 1:  # It moves by whole steps.
            start = self.grid.nearest(self.cursor)
        else:  # It lands on the grid.
            start = shape.handles[spot.handle or 0]
        self.cursor = self.grid.inside(start)
        self.gesture, self.selection = Carry(start, spot, copy), spot

    def finish(self) -> None:
        """End the gesture at the cursor. If that is refused, the gesture goes on."""
        match self.gesture:
            case Sketch(_, (start,)) if start == self.cursor:
                self.cancel()
            case Sketch(kind) if TOOLS[kind].shape is Path:
                self.turn_corner()
                self.cancel()
            case Sketch() | Carry() as gesture:
                self.apply(*gesture.outcome(self._hand))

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
            self.apply(self._hand.replacing(spot.ref, rest))
            return f"a point of {spot.ref}"
        self.apply(self.document.draft.removing(spot.ref))
        return str(spot.ref)

    def add_point(self) -> None:
        """Bend the selection at the cursor."""
        spot, shape = self.chosen()
        bent = shape.with_point(spot.side, self.cursor)
        if spot.handle is not None or self.cursor in shape.sides[spot.side]:
            raise SceneError("to add a point, put the cursor between two that are there")
        self.apply(self._hand.replacing(spot.ref, bent), spot._replace(handle=spot.side + 1))

    def next_link_kind(self) -> None:
        """Of the link that is being drawn, or else of the selected one."""
        shape = self.ghost or self.selected
        if not isinstance(shape, Tie):
            raise SceneError("only a link has a kind", cure="Press l to draw one.")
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
    def _hand(self) -> Hand:
        return Hand(self.cursor, self.grid, self.layout, self.document.draft)

    @property
    def _is_tying(self) -> bool:
        return bool(self.gesture and self.gesture.is_tying(self.layout))

    def _centre_of(self, ball: Ref) -> complex:
        return self.layout.shape(ball).handles[0]


def _existing(spot: Spot, shape: AnyShape) -> Spot:
    """An edit can take sides and handles away, as by opening a wall or joining two points."""
    handle = spot.handle and min(spot.handle, len(shape.handles) - 1)
    return Spot(spot.ref, min(spot.side, len(shape.sides) - 1), handle)

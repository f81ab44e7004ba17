"""What a mouse's press, drag and release mean on the workbench."""

from termbounce.editing.gestures import Sketch
from termbounce.editing.layout import BODIES
from termbounce.editing.tools import TOOLS
from termbounce.editing.workbench import Workbench


class Mouse:
    """A click selects what it hits, or places the tool. A drag moves a thing, or draws."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._pressed_at: complex | None = None
        self._reach = 0.0
        self._is_dragging = False
        self._holds_thing = False

    def press(self, point: complex, reach: float) -> None:
        bench = self._bench
        before = bench.selection
        bench.point_at(point, reach)
        self._pressed_at, self._reach, self._is_dragging = point, reach, False
        hit = bench.selection
        # What a new thing can start on moves only once it is selected.
        starts = ("wall", "arc", *BODIES) if bench.tool in ("link", "bar") else ("wall", "arc")
        was_selected = bool(before and hit and before.ref == hit.ref)
        self._holds_thing = bool(hit and (was_selected or hit.ref.kind not in starts))

    def drag(self, point: complex) -> None:
        if self._pressed_at is None or (point == self._pressed_at and not self._is_dragging):
            return
        bench = self._bench
        if not self._is_dragging and not bench.gesture:
            if self._holds_thing:
                bench.pick_up()
            else:
                tool = bench.tool
                bench.place(tool if tool and TOOLS[tool].shape.MOST_POINTS > 1 else "wall")
        self._is_dragging = True
        bench.point_at(point, self._reach)

    def release(self, point: complex) -> None:
        if self._pressed_at is None:
            return
        self.drag(point)  # A terminal may report no motion at all.
        self._pressed_at = None
        bench = self._bench
        sketch = bench.gesture if isinstance(bench.gesture, Sketch) else None
        if sketch and sketch.kind == "polygon" and bench.cursor not in sketch.points:
            bench.turn_corner()  # It ends on a corner that it has already.
        elif bench.gesture:
            bench.finish()
            if sketch:
                bench.selection = None
        elif self._is_dragging or not bench.tool:
            return
        elif not bench.selection or (bench.tool == "joint" and bench.selection.ref.kind in BODIES):
            bench.place(bench.tool)

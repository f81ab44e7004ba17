"""One person's pointer and the tool in it. The mouse and the keys both press, move and release."""

from typing import Protocol

from termbounce.render.bodies import body_at
from termbounce.render.overlays import Pointer
from termbounce.samples import pair
from termbounce.sandbox import commands, effects
from termbounce.sandbox.aiming import Aim, KeyAim
from termbounce.sandbox.commands import MOST_CORNERS, RefusalError
from termbounce.sandbox.strokes import simplified
from termbounce.sandbox.viewer import Viewer

TOOLS = {
    "hand": "carry a body, or pour on free space",
    "pour": "pour small balls",
    "wall": "draw a wall",
    "rub": "rub out walls",
    "burst": "set off a burst",
}
CLICK_STEPS = 15  # a press that is over by then is a click, and pours nothing
RUB_REACH = 1.6  # times the pointer's own


class Drag(Protocol):
    """What goes on from a press to its release."""

    def drag_to(self, point: complex) -> None: ...

    def release(self) -> None: ...


class Hand:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self.tool = "hand"
        self.name = ""  # that others see beside the pointer
        self.at: complex | None = None  # None while the pointer is not shown
        self._reach = 0.0  # m: what is this near to the pointer is under it
        self._drag: Drag | None = None

    @property
    def drag(self) -> Drag | None:
        """A hold ends by itself if the world is rewound or restarted."""
        if isinstance(self._drag, Hold) and not self._viewer.sandbox.is_down(self._viewer.hand):
            self._drag = None
        return self._drag

    @property
    def aim(self) -> Aim | None:
        return self._drag if isinstance(self._drag, Aim) else None

    @property
    def sketch(self) -> list[complex]:
        return self._drag.corners if isinstance(self._drag, Sketch) else []

    def take(self, tool: str) -> None:
        self.cancel()
        self.tool = tool
        self._show()

    def move(self, point: complex, reach: float) -> None:
        has_moved, self.at, self._reach = point != self.at, point, reach
        try:
            if has_moved:
                self.take_hold()
            if has_moved and self.drag and not isinstance(self.drag, KeyAim):
                self.drag.drag_to(point)
        finally:
            self._show()

    def hide(self) -> None:
        self.at = None
        self._show()

    def press(self) -> None:
        """Start to use the tool where the pointer is."""
        self.cancel()
        if self.at is not None:
            self._drag = self._drag_from(self.at)
            self._show()

    def take_hold(self) -> None:
        """A press on a body has turned out to be more than a click."""
        if isinstance(touch := self._drag, Touch):
            self._drag = None  # in case it is refused
            self._drag = touch.take_hold()
            if self._drag and self.at is not None:
                self._drag.drag_to(self.at)

    def release(self) -> None:
        drag, self._drag = self.drag, None
        self._show()
        if drag:
            drag.release()

    def cancel(self) -> None:
        """End a drag with no throw, no wall and no new ball."""
        if isinstance(self.drag, Hold):
            self._viewer.do(commands.LetGo())
        self._drag = None
        self._show()

    def aim_or_throw(self) -> None:
        if isinstance(self._drag, KeyAim):
            self.release()
        else:
            self.cancel()
            self._drag = KeyAim(self._viewer)

    def _drag_from(self, point: complex) -> Drag | None:
        viewer, sandbox, reach = self._viewer, self._viewer.sandbox, self._reach
        body = body_at(sandbox.simulation, point, reach)
        if self.tool == "hand" and body is not None:
            viewer.select(body)
        if not viewer.may("play"):
            return None
        match self.tool:
            case "wall":
                return Sketch(viewer, point, reach)
            case "rub":
                return Rubbing(viewer, point, RUB_REACH * reach)
            case "burst":
                viewer.do(commands.Burst(pair(point)))
                return None
        size = sandbox.simulation.size
        is_in_world = (
            -reach <= point.real <= size.real + reach and -reach <= point.imag <= size.imag + reach
        )
        if self.tool == "pour":
            return Hold(viewer, commands.Pour(pair(point))) if is_in_world else None
        if body is None and not is_in_world:
            return None
        if sandbox.paused:
            return Aim(viewer, point, body)
        return ClickOrPour(viewer, point) if body is None else Touch(viewer, body, point)

    def _show(self) -> None:
        sandbox, pointer = self._viewer.sandbox, None
        if self.at is not None and not self.aim:
            tool = "pour" if isinstance(self._drag, ClickOrPour) else self.tool
            reaches = {"rub": RUB_REACH * self._reach, "burst": effects.burst_reach(sandbox.state)}
            pointer = Pointer(self.at, tool, reaches.get(tool, 0.0), self.name)
        sandbox.point(self._viewer.hand, pointer)


class Hold:
    """A drag that the world itself knows of, and acts on at each step."""

    def __init__(self, viewer: Viewer, start: commands.Gesture) -> None:
        self._viewer = viewer
        viewer.do(start)

    def drag_to(self, point: complex) -> None:
        self._viewer.do(commands.Move(pair(point)))

    def release(self) -> None:
        self._viewer.do(commands.LetGo())


class Touch:
    """The bare hand on a body that it does not hold yet. A mere click must not disturb it."""

    def __init__(self, viewer: Viewer, body: int, point: complex) -> None:
        self._viewer, self._body = viewer, body
        self._offset = point - (self._centre() or 0)

    def take_hold(self) -> Hold | None:
        """Where it was touched, wherever it has gone since."""
        if (centre := self._centre()) is None:
            return None
        return Hold(self._viewer, commands.Grab(self._body, pair(centre + self._offset)))

    def _centre(self) -> complex | None:
        balls = self._viewer.sandbox.simulation.balls
        row = balls.row_of(self._body)
        return None if row is None else complex(balls.position[row])

    def drag_to(self, point: complex) -> None:
        pass

    def release(self) -> None:
        pass


class ClickOrPour(Hold):
    """The bare hand on free space."""

    def __init__(self, viewer: Viewer, point: complex) -> None:
        super().__init__(viewer, commands.Pour(pair(point), CLICK_STEPS))
        self._point = point
        self._pours_from = viewer.sandbox.history.now + CLICK_STEPS

    def drag_to(self, point: complex) -> None:
        self._point = point
        super().drag_to(point)

    def release(self) -> None:
        super().release()
        if self._viewer.sandbox.history.now < self._pours_from:
            self._viewer.spawn_at(self._point)


class Sketch:
    """A wall drawn freehand. The stairs of the terminal's cells are smoothed out of it."""

    def __init__(self, viewer: Viewer, point: complex, tolerance: float) -> None:
        self._viewer = viewer
        self._tolerance = tolerance
        self._points = [point]
        self.corners = [point]

    def drag_to(self, point: complex) -> None:
        self._points.append(point)
        self.corners = simplified(self._points, self._tolerance)
        if len(self.corners) >= MOST_CORNERS:  # a long scribble becomes several walls
            self.corners = self.corners[:MOST_CORNERS]
            self.release()
            self._points, self.corners = self.corners[-1:], self.corners[-1:]

    def release(self) -> None:
        if len(set(self.corners)) < 2:
            raise RefusalError("Drag to draw a wall.")
        self._viewer.do(commands.DrawWall(tuple(map(pair, self.corners))))


class Rubbing:
    def __init__(self, viewer: Viewer, point: complex, reach: float) -> None:
        self._viewer, self._last, self._reach = viewer, point, reach
        self.drag_to(point)

    def drag_to(self, point: complex) -> None:
        self._viewer.do(commands.RubOut(pair(self._last), pair(point), self._reach))
        self._last = point

    def release(self) -> None:
        pass

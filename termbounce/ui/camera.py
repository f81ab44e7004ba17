"""Which part of the world the canvas shows."""

from msgspec.structs import replace
from textual.widget import Widget

from termbounce.render.viewport import Viewport
from termbounce.sandbox.commands import RefusalError
from termbounce.sandbox.viewer import Viewer

ZOOM_STEP = 1.5
PAN_STEP = 1 / 8  # of the canvas
FOLLOW_ZOOM = ZOOM_STEP**2  # where following starts, since the whole world needs none


class Camera:
    """Turns a viewer's view into a viewport for a widget, and moves it."""

    def __init__(self, viewer: Viewer, canvas: Widget, cell_aspect: float) -> None:
        self._viewer = viewer
        self._canvas = canvas
        self._cell_aspect = cell_aspect

    @property
    def viewport(self) -> Viewport:
        view, (columns, rows) = self._viewer.view, self._canvas.size
        centre = self._selected_position if view.follow else None
        if centre is None and view.center is not None:
            centre = complex(*view.center)
        size = self._viewer.sandbox.simulation.size
        return Viewport(size, max(columns, 1), max(rows, 1), self._cell_aspect, view.zoom, centre)

    def zoom(self, steps: int, about: complex | None = None) -> None:
        """About a point or else the selected ball, which thus stays in sight."""
        viewport, ball = self.viewport, self._selected_position
        if about is None and ball is not None and viewport.shows(ball):
            about = ball
        self._show(viewport.zoomed(ZOOM_STEP**steps, about), self._viewer.view.follow)

    def pan(self, right: int, down: int) -> None:
        viewport = self.viewport
        self.drag(right * PAN_STEP * viewport.columns, down * PAN_STEP * viewport.rows)

    def drag(self, columns: float, rows: float) -> None:
        self._show(self.viewport.panned(columns, rows), follow=False)

    def show_whole_world(self) -> None:
        self._viewer.look(replace(self._viewer.view, zoom=1.0, center=None, follow=False))

    def toggle_follow(self) -> None:
        viewport, follow = self.viewport, not self._viewer.view.follow
        if follow and self._selected_position is None:
            raise RefusalError("Select a ball to follow with tab.")
        is_whole = follow and viewport.zoom == 1
        self._show(viewport.zoomed(FOLLOW_ZOOM) if is_whole else viewport, follow)

    @property
    def _selected_position(self) -> complex | None:
        row = self._viewer.selected_row
        return None if row is None else complex(self._viewer.sandbox.simulation.balls.position[row])

    def _show(self, viewport: Viewport, follow: bool) -> None:
        centre = viewport.centre
        center = None if centre is None else (centre.real, centre.imag)
        view = replace(self._viewer.view, zoom=viewport.zoom, center=center, follow=follow)
        self._viewer.look(view)

"""Widgets for other people's Textual apps. They use only what Textual makes public."""

from collections import deque
from collections.abc import Callable
from typing import ClassVar, Literal

from textual.reactive import reactive, var
from textual.strip import Strip
from textual.widget import Widget

from termbounce.render.cells import Cells
from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.overlays import Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK, LIGHT
from termbounce.render.rich_text import as_the_scene_asks, segments_of
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.viewing import MOST_TRAILED, TRAIL_POINTS
from termbounce.world import World, simulation_of

__all__ = ["WorldView"]

FRAME_TIME = 1 / 30  # s


class WorldView(Widget):
    """The picture of a world, which runs in real time while this is mounted and not `paused`.

    `on_step(world)` is called after each step. Several views of one world step it only once.
    """

    DEFAULT_CSS = "WorldView { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False
    _mounted: ClassVar[list["WorldView"]] = []

    world: reactive[World] = reactive(World, init=False)
    paused: var[bool] = var(False, init=False)

    def __init__(
        self,
        world: World,
        *,
        paused: bool = False,
        glyphs: Literal["braille", "blocks", "ascii"] = "braille",
        on_step: Callable[[World], object] | None = None,
        name: str | None = None,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(name=name, id=id, classes=classes)
        if glyphs not in GLYPH_SETS:
            raise ValueError(f"glyphs is one of {', '.join(GLYPH_SETS)}, not {glyphs!r}")
        self.set_reactive(WorldView.world, self.validate_world(world))
        self.set_reactive(WorldView.paused, paused)
        self._glyphs, self._after_step = glyphs, on_step
        self._painter, self._clock = Painter(), Clock()
        self._trails: deque[Snapshot] = deque()
        self._cells = Cells(0, 0)

    def validate_world(self, world: World) -> World:
        if not isinstance(world, World):
            raise TypeError(
                f'WorldView takes a World, as in World(load("slopes")), not {world!r:.40}'
            )
        return world

    def watch_world(self) -> None:
        self._trails.clear()
        self._repaint()

    def on_mount(self) -> None:
        WorldView._mounted.append(self)
        self._clock.stop()
        self.set_interval(FRAME_TIME, self._next_frame)

    def on_unmount(self) -> None:
        WorldView._mounted.remove(self)

    def on_resize(self) -> None:
        self._repaint()

    def render_line(self, y: int) -> Strip:
        if y >= self._cells.height:
            return Strip.blank(self.size.width, self.rich_style)
        return Strip(segments_of(self._cells, y, self.rich_style), self._cells.width)

    def _views_of_world(self) -> list["WorldView"]:
        return [view for view in WorldView._mounted if view.world is self.world]

    def _next_frame(self) -> None:
        if self is next((view for view in self._views_of_world() if not view.paused), None):
            self._clock.speed = simulation_of(self.world).scene.view.speed
            self._clock.run(self._step)
        else:
            self._clock.stop()
        self._repaint()  # even if it stands still, for the program may have changed it

    def _step(self) -> bool:
        if not self.paused:  # a callback may have paused it since the step before
            self.world.step()
            for view in self._views_of_world():
                view._note_step()
        return True

    def _note_step(self) -> None:
        simulation, trails = simulation_of(self.world), self._trails
        if seconds := simulation.scene.view.trails:
            trails.append(newest := Snapshot.of(simulation, slice(-MOST_TRAILED, None)))
            most = TRAIL_POINTS // (len(newest.id) + 1)
            while len(trails) > most or trails[0].time < newest.time - seconds:
                trails.popleft()
        if self._after_step:
            self._after_step(self.world)

    def _repaint(self) -> None:
        if not self.size:
            return
        simulation, trails = simulation_of(self.world), list(self._trails)
        palette = DARK if self.app.current_theme.dark else LIGHT
        cells = as_the_scene_asks(
            self._painter, simulation, self.size, palette, self._glyphs, trails
        )
        if cells != self._cells:
            self._cells = cells
            self.refresh()

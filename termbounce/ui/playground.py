"""The main screen: the canvas and its panels, and the keys that act on them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from termbounce.render.glyphs import GLYPH_SETS
from termbounce.sandbox.sandbox import RefusalError, Sandbox
from termbounce.scene.errors import SceneError
from termbounce.ui.actions import ACTIONS
from termbounce.ui.canvas import Canvas
from termbounce.ui.header import Header
from termbounce.ui.key_bar import KeyBar
from termbounce.ui.layout import lay_out
from termbounce.ui.plots import Plots
from termbounce.ui.runner import Runner
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.sidebar import Sidebar
from termbounce.ui.themes import DARK_THEME, LIGHT_THEME

if TYPE_CHECKING:
    from termbounce.ui.app import TermbounceApp

# fmt: off
RUNNING_HINTS = (
    ("?", "help"), ("q", "quit"), ("space", "pause"), ("b", "ball"), ("g", "planet"),
    ("←→", "tilt"), ("o", "open"), ("e", "edit"), ("p", "plots"), (", .", "step"), ("r", "restart"),
    ("tab", "select"), ("t", "trails"), ("v", "arrows"), ("f", "friction"), ("- +", "bounce"),
    ("m", "method"), ("< >", "speed"), ("ctrl+p", "commands"),
)
PAUSED_HINTS = (
    ("?", "help"), ("q", "quit"), ("space", "play "), (", .", "step"), ("j l", "1 s"),
    ("k", "impact"), ("e", "edit"), ("p", "plots"), ("tab", "select"), ("i", "inspect"),
    ("J L", "10 s"), ("r", "restart"), ("b", "ball"), ("o", "open"), ("v", "arrows"),
    ("ctrl+p", "commands"),
)
# fmt: on


class Playground(Screen[None]):
    # With priority, a key is done before the next is read.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(action.keys, f"perform('{action.id}')", action.title, id=action.id, priority=True)
        for action in ACTIONS.values()
    ]

    def __init__(self, host: TermbounceApp) -> None:
        super().__init__()
        sandbox = host.sandbox
        self.host: TermbounceApp = host
        self.sandbox: Sandbox = sandbox
        self.panels = host.panels
        self.header = Header(sandbox)
        self.canvas: Canvas = Canvas(sandbox, host.options.cell_aspect)
        self.plots = Plots(sandbox)
        self.sidebar = Sidebar(sandbox)
        self.key_bar = KeyBar()
        self._runner = Runner(
            sandbox,
            host.options.fps,
            show_picture=self.canvas.invalidate,
            show_readouts=self._show_readouts,
        )

    def compose(self) -> ComposeResult:
        self._arrange()
        yield from (self.header, self.key_bar, self.sidebar, self.canvas, self.plots)

    def on_mount(self) -> None:
        is_reshaped = self.sandbox.aspect != self.host.canvas_aspect()  # since the app was made
        if is_reshaped and self.sandbox.scene.world.stretch:
            self.change(self.restart)
        self.show_changes()
        self.watch(self.host, "link_status", self.sidebar.invalidate, init=False)
        self.watch(self.host, "scene_path", self._show_readouts, init=False)
        if self.host.stats:
            self.run_worker(self.host.stats.run())  # first, so that it sees t = 0
        self.run_worker(self._runner.run())

    def on_resize(self) -> None:
        self._arrange()

    def on_screen_suspend(self) -> None:
        self.canvas.drop_aim()
        self.show_changes()

    def on_screen_resume(self) -> None:
        self._arrange()
        self.show_changes()

    def on_sandbox_widget_request(self, request: SandboxWidget.Request) -> None:
        self.change(request.change)

    def action_perform(self, action_id: str) -> None:
        self.canvas.drop_aim()
        self.change(partial(ACTIONS[action_id].run, self))

    def key_escape(self) -> None:
        self.canvas.drop_aim()

    def change(self, change: Callable[[], object]) -> None:
        """Make a change and show its result, or the reason why it could not be made."""
        try:
            change()
        except (RefusalError, SceneError) as refusal:
            self.host.refuse(str(refusal))
        self.show_changes()

    def show_changes(self) -> None:
        self.sandbox.hold(self.host.editor.is_open or self.canvas.aim is not None)
        self.canvas.invalidate()
        self._show_readouts()
        if self.host.stats:
            self.host.stats.on_change()
        if self.sandbox.is_running:
            self._runner.wake()

    def restart(self) -> None:
        self.sandbox.restart(self.host.canvas_aspect())

    def toggle_sidebar(self) -> None:
        self.panels.sidebar = not self.sidebar.display
        self._arrange()
        if self.panels.sidebar and not self.sidebar.display:
            raise RefusalError("The window is too small for the sidebar.")

    def toggle_inspector(self) -> None:
        self.panels.inspector = not self.sidebar.has_inspector
        self.panels.sidebar |= self.panels.inspector
        self._arrange()
        if not self.sidebar.display:
            raise RefusalError("The window is too small for the inspector.")

    def toggle_plots(self) -> None:
        self.panels.plots = not self.panels.plots
        self.panels.inspector = None
        self._arrange()

    def enlarge_next_plot(self) -> None:
        if not self.panels.plots:
            self.toggle_plots()
        self.plots.enlarge_next()

    def next_glyphs(self) -> None:
        self.host.glyphs = GLYPH_SETS[(GLYPH_SETS.index(self.host.glyphs) + 1) % len(GLYPH_SETS)]

    def switch_theme(self) -> None:
        self.host.theme = (LIGHT_THEME if self.host.current_theme.dark else DARK_THEME).name

    def _arrange(self) -> None:
        layout = lay_out(self.host.size, self.panels)
        for widget, height in (
            (self.header, layout.header_height),
            (self.canvas, layout.canvas.height),
            (self.plots, layout.plots_height),
            (self.key_bar, layout.footer_height),
        ):
            widget.styles.height = height
            widget.display = height > 0
        self.sidebar.styles.width = layout.sidebar_width
        self.sidebar.display = layout.sidebar_width > 0
        self.sidebar.has_inspector = layout.has_inspector
        self.header.stands_in_for_sidebar = not self.sidebar.display

    def _show_readouts(self) -> None:
        self.header.scene_name = self.host.scene_name
        self.header.is_unsaved = self.host.editor.has_unsaved_edits
        self.key_bar.show(PAUSED_HINTS if self.sandbox.paused else RUNNING_HINTS)
        for widget in (self.header, self.sidebar, self.plots):
            widget.invalidate()

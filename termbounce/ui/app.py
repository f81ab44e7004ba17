"""The app: it ties the sandbox, the screens and the editor together."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import monotonic

from msgspec.structs import replace
from textual import events
from textual.app import SystemCommand
from textual.reactive import var
from textual.screen import Screen

from termbounce.options import AppOptions
from termbounce.render.viewport import canvas_aspect
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import errors_in
from termbounce.scene.schema import Scene
from termbounce.terminal.app import LinkedApp
from termbounce.text import path_text
from termbounce.ui.actions import ACTIONS
from termbounce.ui.command_palette import QuietPalette
from termbounce.ui.editor.controller import EditorController
from termbounce.ui.held_keys import HeldKeys
from termbounce.ui.layout import Panels, lay_out
from termbounce.ui.playground import Playground
from termbounce.ui.stats_feed import StatsFeed
from termbounce.ui.themes import DARK_THEME, LIGHT_THEME

REFUSAL_SECONDS, ERROR_SECONDS = 3.0, 15.0  # that a toast stays
NOT_IN_PALETTE = ("palette", "edit", "save")  # the palette itself, and what the editor brings


class TermbounceApp(LinkedApp):
    """Raises SceneError, before any screen is shown, if the scene cannot run."""

    TITLE = "termbounce"
    CSS_PATH = Path(__file__).with_suffix(".tcss")

    scene_path: var[Path | None] = var(None, always_update=True, init=False)  # set by a save too

    def __init__(
        self, scene: Scene, path: Path | None = None, options: AppOptions | None = None
    ) -> None:
        self.options = options = options or AppOptions()
        super().__init__(glyphs=options.glyphs, bandwidth=options.bandwidth)
        self.cell_aspect = options.cell_aspect
        self.panels = Panels()
        self.sandbox = Sandbox(self._seeded(scene), self.canvas_aspect(), options.paused)
        self.set_reactive(TermbounceApp.scene_path, path)
        self.editor: EditorController = EditorController(self, scene, path, host=self)
        self.stats: StatsFeed | None = None
        if options.stats:
            on_fault = partial(self.notify, severity="error", timeout=ERROR_SECONDS)  # thread-safe
            self.stats = StatsFeed(options.stats, self.sandbox, on_fault)
        self.farewell: str | None = None  # a line to print once the screen is gone
        self._held_keys = HeldKeys()
        self._refusals: dict[str, float] = {}  # when each leaves the screen
        self.register_theme(DARK_THEME)
        self.register_theme(LIGHT_THEME)
        # Assigning the theme would have every style sheet parsed again before the first frame.
        self.set_reactive(TermbounceApp.theme, DARK_THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Playground:
        self.playground = Playground(self)
        return self.playground

    def on_mount(self) -> None:
        self.editor.start()

    def before_forced_exit(self) -> None:
        self.keep_unsaved_edits()

    def is_working(self) -> bool:
        return self.editor.is_working

    def keep_unsaved_edits(self) -> None:
        self.farewell = self.editor.keep_unsaved() or self.farewell

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or len(self.screen_stack) != 1:
            await super().on_event(event)
        elif not self._held_keys.is_backlog(event.key, event.time):
            with self._held_keys.handling(event.key):
                await super().on_event(event)

    def get_system_commands(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        if screen is self.playground:
            for action in ACTIONS.values():
                if action.id not in NOT_IN_PALETTE:
                    perform = partial(self.playground.action_perform, action.id)
                    yield SystemCommand(action.title, f"Key: {action.key_label}", perform)
            yield from self.editor.commands()
        elif not self.editor.is_open:
            yield SystemCommand("Quit", "Leave termbounce", self.ask_to_quit)
        if self.link_status.cap is not None:
            purpose = "Send as much as the link takes"
            yield SystemCommand("Lift the bandwidth cap", purpose, self.action_lift_cap)

    def refuse(self, reason: str) -> None:
        """Show the reason in a toast, unless it is there already, as it is for a held key."""
        now = monotonic()
        self._refusals = {text: end for text, end in self._refusals.items() if end > now}
        if reason not in self._refusals:
            self._refusals[reason] = now + REFUSAL_SECONDS
            self.notify(reason, severity="warning", timeout=REFUSAL_SECONDS)

    def canvas_aspect(self) -> float:
        columns, rows = lay_out(self.size, self.panels).canvas
        return canvas_aspect(max(columns, 1), max(rows, 1), self.cell_aspect)

    def run_scene(self, scene: Scene, path: Path | None) -> None:
        """Start another scene. Raises SceneError, and keeps the old one, if it cannot run."""
        self.sandbox.load(self._seeded(scene), self.canvas_aspect())
        self.scene_path = path
        self.playground.canvas.drop_aim()
        self.playground.show_changes()

    def resume(self) -> None:
        if self.sandbox.paused:
            self.playground.change(self.sandbox.toggle_pause)

    @property
    def scene_name(self) -> str:
        return path_text(self.scene_path.name) if self.scene_path else "Untitled"

    def action_open_scene(self) -> None:
        from termbounce.ui.picker import Picker

        def chosen(choice: tuple[Scene, Path] | None) -> None:
            if choice:
                self.editor.when_safe(partial(self._open, *choice))

        self.push_screen(Picker(), chosen)

    def action_help(self) -> None:
        from termbounce.ui.help_screen import HelpScreen

        self.push_screen(HelpScreen())

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, QuietPalette):
            self.push_screen(QuietPalette())

    async def action_quit(self) -> None:
        self.ask_to_quit()

    def ask_to_quit(self) -> None:
        self.editor.when_safe(self.exit)

    def _open(self, scene: Scene, path: Path) -> None:
        try:
            with errors_in(path):
                self.run_scene(scene, path)
        except SceneError as error:
            self.notify(str(error), severity="error", timeout=ERROR_SECONDS)
        else:
            self.editor.opened(scene, path)

    def _seeded(self, scene: Scene) -> Scene:
        if self.options.seed is None:
            return scene
        return replace(scene, world=replace(scene.world, seed=self.options.seed))

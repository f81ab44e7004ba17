"""What the host's app and a guest's have in common."""

from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from textual import events
from textual.app import SystemCommand
from textual.screen import Screen

from termbounce.options import AppOptions
from termbounce.render.viewport import canvas_aspect
from termbounce.terminal.app import LinkedApp
from termbounce.ui.layout import Panels, lay_out
from termbounce.ui.playground import Playground
from termbounce.ui.popup import QuietPalette
from termbounce.ui.themes import DARK_THEME, LIGHT_THEME

REFUSAL_SECONDS = 3.0  # that a toast stays


class ViewerApp(LinkedApp):
    TITLE = "termbounce"
    CSS_PATH = Path(__file__).with_name("app.tcss")

    panels: Panels
    playground: Playground
    is_suspended = False

    def __init__(self, options: AppOptions) -> None:
        self.options = options
        super().__init__(glyphs=options.glyphs, bandwidth=options.bandwidth)
        self.cell_aspect = options.cell_aspect
        self.farewell: str | None = None  # a line to print once the screen is gone
        self._refusals: dict[str, float] = {}  # when each leaves the screen
        self.register_theme(DARK_THEME)
        self.register_theme(LIGHT_THEME)
        # Assigning the theme would have every style sheet parsed again before the first frame.
        self.set_reactive(ViewerApp.theme, DARK_THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self.playground.held_keys.pressed_at = event.time
            is_for_script = self.screen_stack == [self.playground] and not event.is_forwarded
            if is_for_script and self.playground.offer_to_script(event):
                return
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        yield from self.commands_on(screen)
        if self.link_status.cap is not None:
            purpose = "Send as much as the link takes"
            yield SystemCommand("Lift the bandwidth cap", purpose, self.action_lift_cap)

    def commands_on(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        if isinstance(screen, Playground):
            yield from screen.commands()
        else:
            yield SystemCommand("Quit", "Leave termbounce", self.action_leave)

    def refuse(self, reason: str) -> None:
        """Show the reason in a toast, unless it is there already, as it is for a held key."""
        now = monotonic()
        self._refusals = {text: end for text, end in self._refusals.items() if end > now}
        if reason not in self._refusals:
            self._refusals[reason] = now + REFUSAL_SECONDS
            self.notify(reason, severity="warning", timeout=REFUSAL_SECONDS)

    def canvas_aspect(self, panels: Panels | None = None) -> float:
        columns, rows = lay_out(self.size, panels or self.panels).canvas
        return canvas_aspect(max(columns, 1), max(rows, 1), self.cell_aspect)

    def action_help(self) -> None:
        from termbounce.ui.help_screen import HelpScreen

        self.push_screen(HelpScreen())

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, QuietPalette):
            self.push_screen(QuietPalette())

    async def action_quit(self) -> None:
        self.action_leave()

    def action_leave(self) -> None:
        self.exit()

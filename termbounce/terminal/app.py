"""The base of an app that stays live on a slow link and leaves its terminal as it found it."""

import os
import signal
from collections.abc import Iterator
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.notifications import Notification, Notify, SeverityLevel
from textual.reactive import var
from textual.screen import Screen

from termbounce.render.palette import DARK, LIGHT, Palette
from termbounce.terminal.composer import Composer
from termbounce.terminal.driver import LinkDriver
from termbounce.terminal.internals import InterceptedApp, Patch
from termbounce.terminal.link import Link
from termbounce.terminal.meter import LinkStatus
from termbounce.terminal.profile import Profile
from termbounce.terminal.replies import EscapeKey
from termbounce.terminal.sender import Wanted
from termbounce.terminal.strips import color_code
from termbounce.terminal.widget import CellWidget

SIGNAL_EXIT_BASE = 128  # shells report death by signal n as this plus n
LEAST_TOAST_TIME = 0.01  # s


class _Notification(Notification):
    """If one expires just as its toast is made, a timer of negative length would hang Textual."""

    @property
    def time_left(self) -> float:
        return max(super().time_left, LEAST_TOAST_TIME)

    @property
    def has_expired(self) -> bool:
        return super().time_left <= 0


class LinkedApp(InterceptedApp):
    """Textual draws into a grid, and one link sends that grid as fast as the terminal takes it."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", "Quit", show=False, priority=True),
        Binding("ctrl+l", "redraw", "Redraw the screen", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", "Suspend", show=False, priority=True),
    ]

    glyphs: var[str] = var("braille", init=False)
    link_status: var[LinkStatus] = var(LinkStatus(), init=False)

    def __init__(self, *, glyphs: str | None = None, bandwidth: float | None = None) -> None:
        """`glyphs` defaults to what suits the terminal. `bandwidth` is a cap in kbit/s."""
        if os.environ.get("NO_COLOR") == "":  # which means unset, but not to Textual
            del os.environ["NO_COLOR"]
        super().__init__(driver_class=LinkDriver)
        self.animation_level = "none"
        self.draws_directly = False
        self.profile = Profile.detect()
        self.link = Link(self, self.profile, bandwidth)
        self._stated_glyphs = glyphs
        self._composer = Composer()
        self._link_driver: LinkDriver | None = None
        self._is_forced_out = False
        self._palettes: dict[str, Palette] = {}  # by theme, which Textual is slow to look up
        self.set_reactive(LinkedApp.glyphs, glyphs or self.glyphs)

    @property
    def palette(self) -> Palette:
        if (theme := self.theme) not in self._palettes:
            self._palettes[theme] = DARK if self.current_theme.dark else LIGHT
        return self._palettes[theme]

    def before_forced_exit(self) -> None:
        """Override to keep unsaved work. Called once, on a signal, a lost terminal or a crash."""

    def is_working(self) -> bool:
        """Override to make keys wait for a background job that may open a dialog."""
        return False

    def note_suspension(self, is_suspended: bool) -> None:
        """Override to act just before the process is suspended, and just after."""

    def action_redraw(self) -> None:
        if self._link_driver is not None:
            self._link_driver.redraw()

    def action_suspend_process(self) -> None:
        if self._link_driver is not None:
            self._link_driver.tenancy.suspend()

    def action_lift_cap(self) -> None:
        self.link.lift_cap()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Show a toast. It is plain text unless markup is asked for."""
        timeout = self.NOTIFICATION_TIMEOUT if timeout is None else timeout
        self.post_message(Notify(_Notification(message, title, severity, timeout, markup)))

    def export_screenshot(self, *, title: str | None = None, simplify: bool = False) -> str:
        """The screen as SVG, for which Textual needs the cell widgets' real content."""
        was_direct = self.draws_directly
        self._draw_directly(False)
        try:
            return super().export_screenshot(title=title, simplify=simplify)
        finally:
            self._draw_directly(was_direct)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._invalidate_cell_widgets())

    def watch_glyphs(self) -> None:
        self._restyle()
        self._invalidate_cell_widgets()

    # What follows is called by the driver, the link and Textual's side, not by subclasses.

    def connect(self, driver: LinkDriver) -> None:
        self._link_driver = driver
        self.draws_directly = True
        self.set_reactive(LinkedApp.glyphs, self._stated_glyphs or self.profile.glyphs)

    def take_update(self, screen: Screen[Any], patches: Iterator[Patch]) -> None:
        self._composer.update(self.screen_stack or [screen], patches)
        self._restyle()
        self.link.request_frame()

    def wanted(self, width: int, height: int) -> tuple[Wanted, bool] | None:
        if self._composer.size != (width, height) or not self.screen_stack:
            return None
        return self._composer.compose()

    def report(self, status: LinkStatus) -> None:
        self.link_status = status

    def receive(self, typed: str | EscapeKey) -> None:
        if self._link_driver is not None:
            self._link_driver.receive(typed)

    def lose_terminal(self) -> None:
        self.end_by_signal(signal.SIGHUP)

    def end_by_signal(self, number: int) -> None:
        try:
            self._keep_work()
        finally:
            self.exit(return_code=SIGNAL_EXIT_BASE + number)

    def note_crash(self) -> None:
        self._keep_work()

    def _keep_work(self) -> None:
        if not self._is_forced_out:
            self._is_forced_out = True
            self.before_forced_exit()

    def _restyle(self) -> None:
        for screen in self.screen_stack[:1]:
            self.link.restyle(self.glyphs, color_code(screen.styles.background.rich_color))

    def _draw_directly(self, is_direct: bool) -> None:
        if is_direct != self.draws_directly:
            self.draws_directly = is_direct
            for widget in (*self.screen_stack, *self._cell_widgets()):
                widget.refresh()

    def _invalidate_cell_widgets(self) -> None:
        for widget in self._cell_widgets():
            widget.invalidate()

    def _cell_widgets(self) -> Iterator[CellWidget]:
        for screen in self.screen_stack:
            yield from screen.walk_children(CellWidget)

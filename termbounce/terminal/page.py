"""A whole screen of Rich's text, for a command that has no need of Textual."""

import re
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from rich.console import RenderableType
from rich.segment import Segments

from termbounce.terminal.port import Port, terminal_size
from termbounce.terminal.profile import rich_console
from termbounce.terminal.tenancy import Job, ScreenTenancy

QUIT_KEYS = b"q", b"Q", b"\x03", b"\x1c"  # with ctrl+c and ctrl+\
SUSPEND_KEY, REDRAW_KEY = b"\x1a", b"\x0c"  # ctrl+z and ctrl+l
SCROLL_KEYS = {
    "up": (b"\x1b[A", b"\x1bOA", b"k"),
    "down": (b"\x1b[B", b"\x1bOB", b"j"),
    "pageup": (b"\x1b[5~", b"b"),
    "pagedown": (b"\x1b[6~", b" "),
    "home": (b"\x1b[H", b"\x1bOH", b"\x1b[1~", b"\x1b[7~", b"g"),
    "end": (b"\x1b[F", b"\x1bOF", b"\x1b[4~", b"\x1b[8~", b"G"),
}
KEY_NAMES = {code: name for name, codes in SCROLL_KEYS.items() for code in codes}
KEY = re.compile(rb"\x1b[\[O][\d;]*[A-Za-z~]|.", re.DOTALL)


class Page:
    """Shows what `draw` gives for the terminal's width and height, until a key or signal ends it.

    Only lines that have changed are sent, and none while the terminal is behind.
    """

    def __init__(
        self, draw: Callable[[int, int], RenderableType], press: Callable[[str], None]
    ) -> None:
        """`press` is told the name of each key that scrolls."""
        self._draw, self._press = draw, press
        self._console = rich_console()
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        self._tenancy = ScreenTenancy(self, self._end, self._jobs.put)
        self._port: Port | None = None
        self._drawn: RenderableType | None = None
        self._lines: dict[int, str] = {}  # what the terminal shows, by row
        self._has_ended = False

    def run(self, interval: float) -> None:
        """`draw` is asked at each interval. Returning the same object again saves rendering it."""
        with self._tenancy:
            while not self._has_ended:
                self._show()
                with suppress(Empty):
                    self._jobs.get(timeout=interval)()

    def open(self) -> None:
        self._port = Port(lambda _: self._jobs.put(self._take_keys))
        self.redraw()

    def close(self) -> None:
        if self._port is not None:
            self._port.close()
            self._port = None

    def redraw(self) -> None:
        self._drawn, self._lines = None, {}
        if self._port is not None:
            self._port.set_modes()

    def _show(self) -> None:
        if self._port is None or self._port.is_backed_up:
            return
        console, size = self._console, terminal_size()
        if size != console.size:
            console.size = size
            self.redraw()
        if (content := self._draw(*size)) is self._drawn:
            return
        self._drawn, changes = content, ""
        options = console.options.update_dimensions(*size)
        for row, segments in enumerate(console.render_lines(content, options, pad=False), start=1):
            with console.capture() as capture:
                console.print(Segments(segments), end="")
            if (line := capture.get()) != self._lines.get(row):
                self._lines[row] = line
                changes += f"\x1b[{row}H\x1b[K{line}"
        self._port.write(changes.encode(console.encoding, "replace"))

    def _take_keys(self) -> None:
        while self._port is not None and not self._port.incoming.empty():
            keys = KEY.findall(self._port.incoming.get()[0])
            for name in filter(None, map(KEY_NAMES.get, keys)):
                self._press(name)
            if not keys or any(key in keys for key in QUIT_KEYS):
                self._has_ended = True
            elif SUSPEND_KEY in keys:
                self._tenancy.suspend()
            elif REDRAW_KEY in keys:
                self.redraw()

    def _end(self, _signal_number: int) -> None:
        self._has_ended = True

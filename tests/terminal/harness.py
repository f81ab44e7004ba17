"""A terminal for tests and benchmarks: a real pty, with pyte as its screen."""

import codecs
import copy
import fcntl
import os
import select
import signal
import subprocess
import sys
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import pyte

T = TypeVar("T")

ROOT = Path(__file__).parents[2]
TERMBOUNCE = (sys.executable, "-m", "termbounce")
TIMEOUT = 40.0  # s; only a failure waits this long
POLL = 0.02  # s
ALTERNATE_SCREEN = 1049
INHERITED = ("PATH", "HOME", "XDG_STATE_HOME")
ENVIRONMENT = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}


class Screen(pyte.Screen):
    """pyte's screen, with an alternate screen and with its answers kept for the sender."""

    def __init__(self, columns: int, rows: int) -> None:
        self.answers = bytearray()
        self.private_modes: set[int] = set()
        self.has_alternate = True  # mosh and GNU screen have none
        self._main: Any = None
        super().__init__(columns, rows)

    def write_process_input(self, data: str) -> None:
        self.answers += data.encode()

    def set_mode(self, *modes: int, **options: Any) -> None:
        if options.get("private"):
            if self.has_alternate and ALTERNATE_SCREEN in set(modes) - self.private_modes:
                self._main = copy.deepcopy((dict(self.buffer), self.cursor))
                self.buffer.clear()
            self.private_modes.update(modes)
        super().set_mode(*modes, **options)

    def reset_mode(self, *modes: int, **options: Any) -> None:
        if options.get("private"):
            if self.has_alternate and ALTERNATE_SCREEN in set(modes) & self.private_modes:
                lines, self.cursor = self._main
                self.buffer.clear()
                self.buffer.update(lines)
            self.private_modes.difference_update(modes)
        super().reset_mode(*modes, **options)

    def line(self, row: int) -> str:
        line = self.buffer[row]
        return "".join(line[column].data for column in range(self.columns))

    def looks(self) -> list[list[tuple[str, str, str]]]:
        """Each cell's text, foreground and background. A space has no foreground to see."""
        lines = ([self.buffer[y][x] for x in range(self.columns)] for y in range(self.lines))
        return [[(c.data, "" if c.data == " " else c.fg, c.bg) for c in line] for line in lines]


class Terminal:
    """Runs a command. Its output is read, and its probes answered, only while a method waits."""

    def __init__(
        self,
        command: Sequence[str],
        size: tuple[int, int] = (80, 24),
        environment: Mapping[str, str | None] | None = None,
        answers: bool = True,
    ) -> None:
        self.is_answering = answers
        self.output = bytearray()
        self.screen = Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = os.openpty()
        termios.tcsetwinsize(self._master, size[::-1])
        self._modes_before = termios.tcgetattr(self._slave)
        inherited = {name: os.environ.get(name) for name in INHERITED}
        variables = {**inherited, **ENVIRONMENT, **(environment or {})}
        self.process = subprocess.Popen(
            command,
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            cwd=ROOT,
            env={name: value for name, value in variables.items() if value is not None},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.hang_up()
        os.close(self._slave)

    @property
    def text(self) -> str:
        return "\n".join(self.screen.line(row) for row in range(self.screen.lines))

    def fileno(self) -> int:
        return self._master

    def send(self, keys: str | bytes) -> None:
        os.write(self._master, keys.encode() if isinstance(keys, str) else keys)

    def resize(self, columns: int, rows: int) -> None:
        self.screen.resize(rows, columns)
        termios.tcsetwinsize(self._master, (rows, columns))

    def hang_up(self) -> None:
        if self._master >= 0:
            os.close(self._master)
            self._master = -1

    @property
    def decoded(self) -> str:
        """All the output, but for a character of which only a part has come."""
        return codecs.getincrementaldecoder("utf-8")().decode(self.output)

    def pump(self, timeout: float = POLL) -> int:
        """Show what output there is within the timeout, and return its size."""
        data = b""
        if select.select([self._master] if self._master >= 0 else [], [], [], timeout)[0]:
            data = os.read(self._master, 65536)
            self.output += data
            self._stream.feed(data)
        if self.is_answering and self.screen.answers and self._master >= 0:
            self.send(bytes(self.screen.answers))
            self.screen.answers.clear()
        return len(data)

    def run_for(self, seconds: float) -> int:
        """Keep the terminal going for a time, and return the bytes that came."""
        start, end = len(self.output), time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.pump(left)
        return len(self.output) - start

    def wait_for(self, condition: Callable[[], T], timeout: float = TIMEOUT) -> T:
        """The condition's value, once it is true."""
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Gave up waiting. The screen shows:\n{self.text}")
            self.pump()
        return value

    def wait_for_text(self, text: str, present: bool = True) -> None:
        self.wait_for(lambda: (text in self.text) == present)

    def wait_for_silence(self, seconds: float) -> None:
        self.wait_for(lambda: self.run_for(seconds) == 0)

    def wait_for_exit(self) -> int:
        self.wait_for(lambda: self.process.poll() is not None)
        while self.pump(0):
            pass
        return self.process.returncode

    def left_behind(self) -> list[str]:
        """Every way in which the terminal is not as it was before the command."""
        faults = [f"mode {mode} is on" for mode in self.screen.private_modes - {7, 25}]
        if self.screen.cursor.hidden:
            faults.append("the cursor is hidden")
        if pyte.modes.DECAWM not in self.screen.mode:
            faults.append("line wrap is off")
        if self.screen.cursor.attrs != self.screen.default_char:
            faults.append("a colour is set")
        with suppress(termios.error):  # some systems revoke the pty when its session ends
            if termios.tcgetattr(self._slave) != self._modes_before:
                faults.append("the tty's modes have changed")
            if unread := self._unread_input():
                faults.append(f"{unread!r} is waiting to be typed at the prompt")
        return faults

    def _unread_input(self) -> bytes:
        modes = termios.tcgetattr(self._slave)
        unbuffered = [*modes[:3], modes[3] & ~termios.ICANON, *modes[4:]]
        termios.tcsetattr(self._slave, termios.TCSANOW, unbuffered)
        unread = os.read(self._slave, 4096) if select.select([self._slave], [], [], 0)[0] else b""
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)
        return unread


def braille_count(text: str) -> int:
    return sum("\u2801" <= character <= "\u28ff" for character in text)

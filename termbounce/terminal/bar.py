"""A progress bar on standard error that leaves no trace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread
from typing import Self

from rich.progress import BarColumn, Progress, TimeRemainingColumn

from termbounce.terminal.profile import STDERR, rich_console
from termbounce.terminal.tenancy import Tenancy, is_foreground

DELAY = 0.5  # s: a run that is over sooner shows no bar
REDRAW_INTERVAL = 0.25  # s


class Bar:
    """Drawn by a thread, so that the work pays nothing for it and a signal never lands mid-draw."""

    def __init__(self, total: float, label: str) -> None:
        self._progress = Progress(
            label,
            BarColumn(),
            TimeRemainingColumn(),
            console=rich_console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._progress.add_task("", total=total)
        self._done = 0.0
        self._is_open = False
        self._drawing = Lock()
        self._finished = Event()

    @contextmanager
    def shown(self) -> Iterator[Self]:
        Thread(target=self._keep_drawing, name="progress", daemon=True).start()
        try:
            with Tenancy(self):
                yield self
        finally:
            self._finished.set()

    def set_done(self, done: float) -> None:
        self._done = done

    def open(self) -> None:
        self._is_open = True

    def close(self) -> None:
        with self._drawing, suppress(OSError):  # the terminal may be gone
            self._is_open = False
            if self._progress.live.is_started:
                self._progress.stop()

    def _keep_drawing(self) -> None:
        self._finished.wait(DELAY - REDRAW_INTERVAL)
        while not self._finished.wait(REDRAW_INTERVAL):
            with self._drawing, suppress(OSError):
                if self._is_open and is_foreground(STDERR):  # a job keeps off the shell's prompt
                    self._progress.update(self._task, completed=self._done)
                    self._progress.start()
                    self._progress.refresh()

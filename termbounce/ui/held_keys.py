"""Keeps a held key from building a backlog."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

KEY_REPEAT = 0.04  # s between the repeats of a held key
PATIENCE = 1.0  # s that a repeat may wait in the queue


class HeldKeys:
    """In a huge scene a key's work can take longer than the key takes to repeat.

    The app would then go on for minutes after the key is let go. So repeats are dropped, but only
    those that have waited long behind slow work of the same key: cheap keys are never lost.
    """

    def __init__(self) -> None:
        self._slow_key: str | None = None

    def is_backlog(self, key: str, pressed_at: float) -> bool:
        return key == self._slow_key and time.monotonic() - pressed_at > PATIENCE

    @contextmanager
    def handling(self, key: str) -> Iterator[None]:
        started = time.thread_time()
        yield
        self._slow_key = key if time.thread_time() - started > KEY_REPEAT else None

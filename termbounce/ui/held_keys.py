"""Keeps a held key from building a backlog."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

KEY_REPEAT = 0.04  # s between the repeats of a held key
PATIENCE = 1.0  # s that a repeat may wait in the queue


class HeldKeys:
    """In a huge scene a key's work can take longer than the key takes to repeat.

    The app would then go on for minutes after the key is let go. This tells which repeats have
    waited long behind slow work of the same action. Cheap keys are never among them.
    """

    def __init__(self) -> None:
        self.pressed_at = 0.0  # when the key that is being handled came in
        self._slow_action: str | None = None

    def is_backlog(self, action: str) -> bool:
        return action == self._slow_action and time.monotonic() - self.pressed_at > PATIENCE

    @contextmanager
    def handling(self, action: str) -> Iterator[None]:
        started = time.thread_time()
        yield
        self._slow_action = action if time.thread_time() - started > KEY_REPEAT else None

"""A program's part in `termbounce.play`: the world that it starts from, and its callbacks."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from termbounce.physics.records import Event
from termbounce.sandbox.commands import Command
from termbounce.sandbox.effects import KeepAwake
from termbounce.sandbox.state import State


class Recorded(Protocol):
    """What a program's calls need of the sandbox."""

    @property
    def state(self) -> State: ...

    def do(self, command: Command, hand: int | None) -> int | None: ...


@dataclass
class Script:
    """Callbacks are called in new time only. In the past, their recorded commands stand in."""

    origin: State
    on_step: Callable[[], object] | None = None
    on_event: Callable[[Event], object] | None = None
    on_key: Callable[[str], object] | None = None
    failure: BaseException | None = None  # what a callback raised; none is called after it
    on_failure: Callable[[], object] = lambda: None

    @property
    def has_callbacks(self) -> bool:
        return bool(self.on_step or self.on_event or self.on_key)

    def attach(self, sandbox: Recorded | None) -> None:
        """Told when a sandbox starts to play it, and with None just before that ends."""

    def start(self) -> State:
        state = self.origin.copy()
        simulation = state.simulation
        # The program may have taken steps of another length, and the app tells time by counting.
        simulation.steps = state.last_active_step = math.ceil(simulation.time / state.dt - 1e-6)
        simulation.is_recording |= self.on_event is not None
        simulation.events = []
        state.effects = {"script": KeepAwake()} if self.on_step else {}
        return state

    def after_step(self, events: list[Event]) -> None:
        for event in events:
            self._call(self.on_event, event)
        self._call(self.on_step)

    def offer_key(self, key: str) -> bool:
        """Whether the program says that the key is its own."""
        return self._call(self.on_key, key) is True

    def _call(self, callback: Callable[..., object] | None, *arguments: object) -> object:
        if callback and self.failure is None:
            try:
                return callback(*arguments)
            except BaseException as failure:  # SystemExit too: it is how a game ends itself
                self.failure = failure
                self.on_failure()
        return None

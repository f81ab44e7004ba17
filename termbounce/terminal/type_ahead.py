"""Gives keys and clicks that arrive in a burst the effect that they would have one at a time.

A slow link bunches keys. Textual opens and closes dialogs in the background, so it would hand
the text meant for a dialog to the screen behind it, where each letter is a command.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from textual.app import App
from textual.events import Event, MouseDown, MouseUp
from textual.message_pump import MessagePump

PATIENCE = 5.0  # s that one event may hold up the next, however long its work takes
POLL_INTERVAL = 0.001  # s


class TypeAhead:
    """Screens other than dialogs must bind their keys with priority, which acts at once."""

    def __init__(self, app: App[Any], is_working: Callable[[], bool]) -> None:
        """`is_working` says whether a job is under way that may yet open a dialog."""
        self._app = app
        self._is_working = is_working
        self._events: deque[Event] = deque()
        self._is_waiting = False

    def put(self, event: Event) -> None:
        self._events.append(event)
        self._app.call_later(self._deliver)

    async def _deliver(self) -> None:
        app = self._app
        while self._events and not self._is_waiting:
            screen, event = app.screen, self._events.popleft()
            await app.on_event(event)
            goes_to_a_widget = screen.is_modal or isinstance(event, MouseDown | MouseUp)
            if goes_to_a_widget or screen is not app.screen or self._is_working():
                self._is_waiting = True
                # Not yet a coroutine: an app that is ending would never await it.
                app.run_worker(cast(Any, self._wait_for_effects))

    async def _wait_for_effects(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while not await self._has_settled():
                    pass
        self._is_waiting = False
        self._app.call_later(self._deliver)

    async def _has_settled(self) -> bool:
        """Let each widget work through its messages, and say whether that led to nothing more."""
        app, screens = self._app, self._app.screen_stack
        pumps: list[MessagePump] = [app, *screens]
        pumps += [widget for screen in screens[-1:] for widget in screen.walk_children()]
        busy = set(pumps)
        for pump in pumps:
            pump.call_later(lambda done: busy.discard(done), pump)  # Textual refuses builtins
        await asyncio.sleep(POLL_INTERVAL)
        while any(pump.is_running for pump in busy):
            await asyncio.sleep(POLL_INTERVAL)
        has_more = busy or any(pump.message_queue_size for pump in pumps)
        return not has_more and screens == app.screen_stack and not self._is_working()

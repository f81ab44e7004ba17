"""Every private name of Textual that termbounce relies on.

`pyproject.toml` bounds Textual's version for their sake, and a test fails if one goes.
"""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.screen import Screen
from textual.strip import Strip

__all__ = ["InterceptedApp", "Patch", "XTermParser"]

Patch = tuple[int, int, Strip]  # column, row, and what Textual drew there


class InterceptedApp(App[None]):
    """An app that hands over what Textual draws, and says when it is about to crash."""

    def take_update(self, screen: Screen[Any], patches: Iterator[Patch]) -> None:
        raise NotImplementedError

    def note_crash(self) -> None:
        raise NotImplementedError

    def fail(self, error: Exception) -> None:
        """End as for an error in a message handler. Call it while handling the error."""
        self._handle_exception(error)

    def on_mount(self) -> None:
        # This cache holds on to the drawings of up to 1,024 closed widgets: 200 kB for each dialog.
        self.screen_change_signal.subscribe(
            self, lambda _: StylesCache.get_inner_outer.cache_clear()
        )

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if not self.is_headless and not self._batch_count:
            self.take_update(screen, _patches(renderable))
        self.post_display_hook()

    def _handle_exception(self, error: Exception) -> None:
        super()._handle_exception(error)
        self.note_crash()

    def _set_pointer_shape(self, shape: str) -> None:
        """Do nothing: terminals that lack the code for this print it."""


def _patches(update: object) -> Iterator[Patch]:
    if isinstance(update, LayoutUpdate):
        for row, strips in enumerate(update.strips, update.region.y):
            yield update.region.x, row, Strip.join(strips)
    elif isinstance(update, ChopsUpdate):
        for row, left, right in update.spans:
            chops = zip(update.chops[row].items(), update.chop_ends[row], strict=False)
            for (start, strip), end in chops:
                if strip is not None and start < right and end > left:
                    yield start, row, strip

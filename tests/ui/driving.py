"""Runs the app under Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager
from functools import wraps
from unittest.mock import patch

from termbounce.options import AppOptions
from termbounce.ui.app import TermbounceApp
from tests.sandbox.scenes import THROW

FEW_FRAMES = 4  # a second: after each key, the pilot waits for the app to be idle
FOR_EVER = 3600  # s that a toast stays, so that a slow machine cannot miss it
PATIENCE = 30  # s, which only a failing test waits


def in_event_loop(test):
    @wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(asyncio.wait_for(test(*arguments, **keywords), 4 * PATIENCE))

    return run


@asynccontextmanager
async def playing(scene=THROW, size=(80, 24), paused=True, **options):
    with (
        patch("termbounce.ui.app.ERROR_SECONDS", FOR_EVER),
        patch("termbounce.ui.viewer_app.REFUSAL_SECONDS", FOR_EVER),
    ):
        app = TermbounceApp(scene, options=AppOptions(paused=paused, fps=FEW_FRAMES, **options))
        async with app.run_test(size=size, notifications=True) as pilot:
            yield app, pilot


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.01)


def words(widget):
    """A widget's text with single spaces."""
    return " ".join(widget.cells.text().split())


def toasts(app):
    return [str(toast.render()) for toast in app.screen.query("Toast")]

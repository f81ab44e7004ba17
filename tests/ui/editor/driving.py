"""Runs the app on a scene file under Textual's pilot."""

from contextlib import asynccontextmanager

from termbounce.options import AppOptions
from termbounce.scene.loading import load
from termbounce.ui.app import TermbounceApp
from tests.ui.driving import FEW_FRAMES, until, words

RAMP = """\
# For Monday's class
title = "Ramp"

[[ball]]
position = [3, 8]  # high up

[[wall]]
points = [[1, 6], [9, 2]]
"""


def app_for(path):
    return TermbounceApp(load(path), path, AppOptions(paused=True, fps=FEW_FRAMES))


@asynccontextmanager
async def opened(path, *keys, size=(80, 24)):
    app = app_for(path)
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.press(*keys)
        yield app, pilot


async def dialog(app, title):
    """Wait until the dialog of that title is ready for keys."""
    await until(lambda: title in [box.border_title for box in app.screen.query(".frame")])
    await until(lambda: app.focused)


async def toast(app, text):
    await until(lambda: any(text in note.message for note in app._notifications))


def status(app):
    return words(app.screen.query_one("StatusLine"))


def edited(app):
    return app.screen.bench.scene

"""A frame leaves nothing behind, from the painter to the bytes that are sent."""

import gc
import sys
import tracemalloc
from itertools import count

import numpy as np
import pytest
from textual.color import Color

from termbounce import load
from termbounce.physics.simulation import Simulation
from termbounce.render.escapes import Encoder
from termbounce.render.overlays import Overlays, Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport
from termbounce.terminal.composer import Composer, Window
from termbounce.terminal.sender import Sender, Wanted
from tests.ui.driving import in_event_loop, playing

FRAMES = 200
SMALLEST_OBJECT = 16  # bytes

# CPython's cache of attribute lookups keeps up to 4,096 names, which looks like a slow leak.
clear_lookup_cache = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache


def bytes_kept_by_each(frame):
    """The least of a few rounds, since the first ones fill caches."""

    def held_after_a_round():
        for _ in range(FRAMES):
            frame()
        clear_lookup_cache()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        return np.diff([held_after_a_round() for _ in range(4)]).min() / FRAMES
    finally:
        tracemalloc.stop()


def test_the_measure_sees_one_small_object_a_frame():
    kept = []
    assert bytes_kept_by_each(lambda: kept.append(object())) >= SMALLEST_OBJECT


@pytest.mark.parametrize("budget", [100, np.inf])
def test_painting_and_sending_keep_nothing(budget):
    simulation, painter, sender, frames = Simulation(load("welcome")), Painter(), Sender(), count()
    simulation.step()
    view = Viewport(simulation.size, 40, 12)

    def frame():
        past = [Snapshot.of(simulation)]
        overlays = Overlays(trails=past, ghosts=past, arrows=True, selected=0, preview=[1 + 1j])
        cells = painter.paint(simulation, view, DARK, "braille", overlays)
        for row in range(cells.height):
            cells.write(0, row, f"{next(frames):05}")
        sender.forget()
        sender.next_frame(Wanted(cells, np.ones(cells.glyph.shape, bool)), Encoder(), budget)

    assert bytes_kept_by_each(frame) < SMALLEST_OBJECT


@in_event_loop
async def test_composing_under_a_dialog_keeps_nothing():
    async with playing(size=(40, 12)) as (app, _):
        composer, canvas = Composer(), app.playground.canvas

        def frame():
            composer.update(app.screen_stack, [])
            composer._fill(Window(canvas, canvas.content_region, [Color(0, 0, 0, 0.5)]))

        assert bytes_kept_by_each(frame) < SMALLEST_OBJECT

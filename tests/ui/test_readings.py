"""The plots and the sidebar, at any scale."""

from typing import get_args

import numpy as np
import pytest

from termbounce.render.palette import DARK
from termbounce.scene.loading import parse
from termbounce.scene.schema import Plot
from termbounce.ui.chart import Axis, Chart, Curve
from termbounce.ui.plots import PLOTS
from tests.ui.driving import in_event_loop, playing, words

WEIGHTLESS = "world.gravity = [0, 0]\n"
# 2 cm out on a spring of 10 N/m: 0.2 N and 2 mJ.
OSCILLATOR = f"""{WEIGHTLESS}ball = [{{name = "m", position = [3.02, 4], mass = 0.5}}]
link = [{{kind = "spring", ends = ["m", [2, 4]], length = 1, stiffness = 10}}]"""
SWING = """ball = [{name = "bob", position = [5.2, 3.01]}]
link = [{ends = ["bob", [5, 6]]}]"""
GRAIN = """world.size = [0.04, 0.02]
ball = [{position = [0.02, 0.008], radius = 0.001, restitution = 1}]"""


def rows_with(cells, color):
    is_dots = (cells.glyph & ~0xFF) == 0x2800
    return len(set(np.nonzero(is_dots & (cells.foreground == color))[0]))


def test_every_plot_that_a_scene_can_name_is_in_the_registry():
    assert set(PLOTS) == set(get_args(Plot))


@pytest.mark.parametrize("size", [1e-21, 1e-6, 1, 1e33])
def test_an_axis_fits_data_of_any_size(size):
    assert Axis.around(size * np.array([6.001, 6.0075]), 4) == pytest.approx(
        (6 * size, 6.008 * size), rel=1e-12, abs=0
    )


@pytest.mark.parametrize(("scene", "plot", "color"), [
    (SWING, "height", 0), (SWING, "position", 2), (SWING, "energy", 3), (GRAIN, "energy", 3),
    (SWING, "force", 2), (SWING, "angular_momentum", 0),
])  # fmt: skip
@in_event_loop
async def test_a_small_motion_does_not_plot_flat(scene, plot, color):
    async with playing(parse(f"{scene}\nview.plots = ['{plot}']")) as (app, _):
        app.sandbox.travel(240)
        assert rows_with(app.playground.plots.draw(50, 13), DARK.balls[color]) >= 3


@in_event_loop
async def test_a_small_oscillator_reads_to_three_figures_and_has_no_height():
    async with playing(parse(OSCILLATOR)) as (app, pilot):
        await pilot.press("p")
        shown = words(app.playground.sidebar)
        assert shown.startswith("m/s vx vy speed")
        for fact in "Accel. -0.400, 0 m/s²", "Net F -0.200, 0 N", "Energy 2.000 mJ":
            assert fact in shown
        assert not any(row in shown for row in ("Gravity", "Method", "Picture"))
        assert app.playground.plots.shown == ("position",)


@in_event_loop
async def test_the_inspector_gives_rotation_and_angular_momentum():
    ball = "position = [2, 3], velocity = [1, 0], spin = 8, mass = 2, rolling_resistance = 0.02"
    async with playing(parse(f"{WEIGHTLESS}ball = [{{{ball}}}]"), (80, 36)) as (app, pilot):
        await pilot.press("l")
        shown = words(app.playground.sidebar)
        assert "Rotation 458°" in shown and "Rolling resistance 0.02" in shown
        assert "Ang. mom -5.50 kg m²/s" in shown  # -m v y + m r^2 / 2 times the spin


def test_a_former_runs_curve_is_faint_and_on_the_same_axis():
    chart, time = Chart(40, 12, DARK, "braille"), np.linspace(0, 4, 200)
    now, former = ([Curve("b", "b", 0xFFFFFF, time, slope * time)] for slope in (1, 2))
    chart.lines("Height", "m", Axis(0, 4), now, former)
    assert chart.cells.line(1).startswith("8┤") and chart.cells.line(1)[37] != " "
    assert 0 < chart.cells.foreground[1, 37] < 0x909090


@in_event_loop
async def test_the_mouse_moves_a_slider_and_the_last_run_stays():
    scene = parse("""params.v = {value = 4, min = 2, max = 10, unit = "m/s"}
        ball = [{position = [1, 8], velocity = ["v", 0]}]""")
    async with playing(scene) as (app, pilot):
        sidebar = app.playground.sidebar
        await pilot.press("l")
        assert "► v 4 m/s" in words(sidebar)
        bar = next(row for row in range(22) if "━" in sidebar.cells.line(row))
        await pilot.mouse_down(sidebar, (14, bar))
        await pilot.hover(sidebar, (27, bar))
        await pilot.mouse_up(sidebar, (27, bar))
        assert "► v 10 m/s" in words(sidebar)
        assert app.sandbox.simulation.balls.velocity[0] == 10
        [path] = app.viewer.former.paths.points
        assert (path[0], path[-1]) == pytest.approx((1 + 8j, 5 + (8 - 9.81 / 2) * 1j))


ARGON = """world = {size = [20e-9, 15e-9], gravity = [0, 0], time_scale = 1e-11}
ball = [{position = [5e-9, 5e-9], velocity = [400, 0], radius = 1.9e-10, mass = 6.6e-26}]"""
PLANET = """world = {size = [4e11, 3e11], gravity = [0, 0], time_scale = 864000}
ball = [{position = [1e11, 1e11], velocity = [3e4, 0], radius = 6.4e6, mass = 6e24}]"""


@pytest.mark.parametrize(("scene", "facts", "axis", "plot"), [
    (ARGON, ("9.000, 5.000 nm", "400, 0 m/s", "5.28e-21 J", "Time 10.0 ps"), "nm", "20 ps"),
    (PLANET, ("125.9, 100.0 Gm", "30.0, 0 km/s", "6.00e24 kg", "Time 10.0 d"), "Gm", "20 d"),
])  # fmt: skip
@in_event_loop
async def test_atoms_and_planets_are_shown_in_units_that_fit(scene, facts, axis, plot):
    async with playing(parse(f"{scene}\nview.axes = true")) as (app, pilot):
        await pilot.press("l", "p", "backspace")
        playground = app.playground
        assert rows_with(playground.canvas.cells, DARK.balls[0]) > 0
        assert f" {axis}" in words(playground.canvas) and words(playground.plots).endswith(plot)
        await pilot.press("tab")
        assert [fact for fact in facts if fact not in words(playground.sidebar)] == []

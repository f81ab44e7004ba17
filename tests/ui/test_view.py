"""Looking at the world: the camera, the panels, the plots, repeats and the tour."""

import numpy as np
import pytest

from termbounce.scene.demos import demos
from termbounce.scene.loading import parse
from termbounce.ui.explainer.screen import ExplainerScreen
from termbounce.ui.plots import PLOTS, maxwell_density
from tests.sandbox.scenes import DRIFT, EMPTY, PADDLE, THROW, crowd
from tests.ui.driving import in_event_loop, playing, until, words


@in_event_loop
async def test_keys_zoom_about_the_selected_ball_pan_and_follow():
    async with playing() as (app, pilot):
        camera, header = app.playground.camera, app.playground.header
        whole = camera.viewport
        await pilot.press("I", "I")
        zoomed = camera.viewport
        assert zoomed.dot_size == pytest.approx(whole.dot_size / 2.25)
        assert abs(zoomed.to_dot(2 + 5j) - whole.to_dot(2 + 5j)) < 1.5
        await pilot.press("D", "shift+right")
        moved = camera.viewport.middle - zoomed.middle
        assert moved == pytest.approx(zoomed.columns * zoomed.cell_size.real / 4)
        await pilot.press("F", "l")
        assert camera.viewport.middle == pytest.approx(5 + 9j - 9.81j / 2)
        assert "following zoom ×2.25" in words(header)
        await pilot.press("h")
        assert camera.viewport == whole


@in_event_loop
async def test_a_ball_is_thrown_by_keys_alone():
    table = parse("world.gravity = [0, 0]\n[[ball]]\nposition = [3, 3]")
    async with playing(table, paused=False) as (app, pilot):
        canvas = app.playground.canvas
        await pilot.press("enter", "left", "escape", "enter", "left", "left", "I", "down")
        await pilot.press("f", "right", "up")
        assert "9.10 m/s at 9.5°" in words(canvas)
        assert "esc cancel" in words(app.playground.key_bar)
        assert (app.sandbox.simulation.gravity, app.sandbox.is_touched) == (0, False)
        app.sandbox.toggle_pause()
        await pilot.press("enter")
        velocity = app.sandbox.simulation.balls.velocity[0]
        assert velocity == pytest.approx(9.1 * np.exp(1j * np.radians(9.5)))
        assert canvas.hand.aim is None


@in_event_loop
async def test_one_key_turns_gravity_over_and_one_clears_the_selection():
    async with playing() as (app, pilot):
        await pilot.press("u", "backspace")
        assert app.sandbox.simulation.gravity == 9.81j
        assert "►" not in words(app.playground.sidebar)


@pytest.mark.parametrize(("key", "panel", "shown"), [
    ("V", "canvas", "weight 9.81 N"), ("i", "sidebar", "Ball 0"), ("p", "plots", "ball 0")
])  # fmt: skip
@in_event_loop
async def test_a_view_of_the_selected_ball_selects_one_if_need_be(key, panel, shown):
    async with playing(parse("ball = [{position = [8, 5]}]\nview.select = ''")) as (app, pilot):
        assert app.viewer.selected is None
        await pilot.press(key)
        assert shown in words(getattr(app.playground, panel))


@in_event_loop
async def test_the_sidebar_names_air_drag_and_no_repeat_that_is_past():
    scene = parse("ball = [{position = [8, 5], air_drag = 0.1}]\nview.repeat = 0.5")
    async with playing(scene) as (app, pilot):
        sidebar = app.playground.sidebar
        assert "Drag air" in words(sidebar) and "0.00 s of 0.5" in words(sidebar)
        await pilot.press("l")
        assert words(sidebar).endswith("Time 1.00 s")
        await pilot.press("f")
        assert "Friction constant Drag air" in words(sidebar)


@in_event_loop
async def test_bare_mode_is_the_canvas_alone():
    async with playing() as (app, pilot):
        await pilot.press("p", "M")
        assert app.playground.canvas.size == (80, 24)
        await pilot.press("M")
        assert app.playground.sidebar.display and app.playground.plots.display


@in_event_loop
async def test_a_stretched_scene_follows_the_canvas_and_keeps_what_was_played():
    async with playing(parse("[world]\nsize = [10, 10]\nstretch = true")) as (app, pilot):
        await pilot.press("|")
        assert "stretched to 19.3 × 10 m" in words(app.playground.header)  # 158 by 82 dots
        await pilot.press("b", "g")
        [before] = app.sandbox.simulation.balls.position
        await pilot.resize_terminal(120, 24)
        await until(lambda: "stretched to 29 × 10 m" in words(app.playground.header))
        [after] = app.sandbox.simulation.balls.position
        assert after == pytest.approx(complex(before.real * 238 / 158, before.imag))
        assert (app.sandbox.state.gravity.name, app.sandbox.is_touched) == ("Moon", True)


@pytest.mark.parametrize("count", [2, 30])
@in_event_loop
async def test_names_are_not_cut(count):
    scene = parse(f"swarm = [{{count = {count}, name = 'proportional drag'}}]")
    async with playing(scene) as (app, _):
        assert "► proportional drag 0.00" in words(app.playground.sidebar)


@in_event_loop
async def test_the_footer_offers_what_fits_the_moment():
    for scene, offered in ((DRIFT, "←→ tilt"), (DRIFT, "o demos"), (EMPTY, "r restart")):
        async with playing(scene, paused=False) as (app, _):
            assert offered in words(app.playground.key_bar)


@in_event_loop
async def test_each_plot_can_be_had_and_only_as_many_show_as_can_be_read():
    async with playing() as (app, pilot):
        plots, seen = app.playground.plots, []
        await pilot.press("l", "p")
        for _ in PLOTS:
            seen += plots.shown
            assert seen[-1].replace("_", " ") in words(plots).lower()[:16]
            await pilot.press("P")
        assert sorted(seen) == sorted(PLOTS)
        assert plots.size.height >= 10
        app.playground.perform("plot-momentum")
        await pilot.press("|")
        assert plots.shown == ("momentum", "height")


@in_event_loop
async def test_a_crowd_is_first_plotted_by_its_speeds():
    async with playing(crowd(100)) as (app, pilot):
        await pilot.press("p")
        assert "Maxwell" in words(app.playground.plots)


@in_event_loop
async def test_the_players_keys_are_offered_and_wake_a_scene_at_rest():
    async with playing(PADDLE, paused=False) as (app, pilot):
        assert "z / steer r restart" in words(app.playground.key_bar)
        await pilot.press("z")
        await until(lambda: app.sandbox.simulation.moving_surfaces()[0].offset.real < -0.99)


@in_event_loop
async def test_one_key_pauses_and_explains_the_last_impact():
    async with playing(parse("[[ball]]\nposition = [8, 1.25]")) as (app, pilot):
        await pilot.press("l", "y")
        assert isinstance(app.screen, ExplainerScreen)
        await pilot.press("escape")
        assert (app.screen, app.sandbox.simulation.steps) == (app.playground, 60)


def test_maxwells_curve_holds_all_the_balls_and_all_their_energy():
    speeds, at = np.linspace(0, 6, 100), np.linspace(0, 60, 60_001)
    density = maxwell_density(np.full(100, 3.0), speeds, at)
    assert np.trapezoid(density, at) == pytest.approx(100)
    assert np.trapezoid(density * at**2, at) == pytest.approx((speeds**2).sum())
    assert at[density.argmax()] == pytest.approx(np.sqrt((speeds**2).mean() / 2), abs=1e-3)


@pytest.mark.parametrize("balls", ["", "ball = [{position = [8, 8]}]"], ids=["at rest", "moving"])
@in_event_loop
async def test_a_scene_opens_as_its_view_says_and_repeats(balls):
    scene = parse(f"{balls}\nview = {{repeat = 0.2, plots = ['energy']}}")
    async with playing(scene, paused=False) as (app, _):
        assert words(app.playground.plots).startswith("Energy")
        for _ in range(2):
            history = app.sandbox.history
            await until(lambda history=history: app.sandbox.history is not history)
            assert history.state.simulation.time >= 0.2
        app.run_scene(THROW, None)
        assert not app.playground.plots.display


@in_event_loop
async def test_the_tour_goes_from_demo_to_demo_until_the_panels_are_asked_for(monkeypatch):
    monkeypatch.setattr("termbounce.ui.tour.SHORTEST_VISIT", 0)
    monkeypatch.setattr("termbounce.ui.tour.LONGEST_VISIT", 0.2)
    async with playing(paused=False, tour=True) as (app, pilot):
        await until(lambda: app.scene_path == demos()[2].path)
        assert app.playground.canvas.size == (80, 24)
        await pilot.press("M")
        assert app.playground.sidebar.display
        assert app.sandbox.repeat == app.sandbox.scene.view.repeat

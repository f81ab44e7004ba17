import pytest
from textual import events

from termbounce.sandbox.aiming import SPEED_PER_METRE
from tests.sandbox.scenes import DRIFT
from tests.ui.driving import in_event_loop, playing, until, words


def view_of(app):
    return app.playground.camera.viewport


@in_event_loop
async def test_a_click_selects_a_ball_or_adds_one():
    async with playing() as (app, pilot):
        view, canvas = view_of(app), app.playground.canvas
        await pilot.click(canvas, view.to_cell(13 + 8j))
        balls = app.sandbox.simulation.balls
        assert (app.viewer.selected, len(balls), balls.velocity[1]) == (1, 2, -1)
        await pilot.click(canvas, view.to_cell(8 + 6j))
        await pilot.click(canvas, (20, 0))  # in the margin above the world
        await pilot.pause()
        balls = app.sandbox.simulation.balls
        assert (app.viewer.selected, len(balls), balls.velocity[2]) == (2, 3, 0)
        assert balls.position[2] == pytest.approx(8 + 6j, abs=abs(view.cell_size))


@in_event_loop
async def test_a_drag_previews_and_throws():
    async with playing() as (app, pilot):
        view, canvas = view_of(app), app.playground.canvas
        column, row = view.to_cell(2 + 5j)
        before = canvas.cells.text()
        await pilot.mouse_down(canvas, (column, row))
        await pilot.hover(canvas, (column + 10, row))
        assert "m/s at 0°" in words(canvas)
        assert canvas.cells.text().count(" ") < before.count(" ") - 20
        await pilot.mouse_up(canvas, (column + 10, row))
        await pilot.pause()
        velocity = app.sandbox.simulation.balls.velocity[0]
        assert velocity == pytest.approx(10 * view.cell_size.real * SPEED_PER_METRE)


@in_event_loop
async def test_holding_the_button_pours_while_time_runs_and_escape_ends_it():
    async with playing(DRIFT, paused=False) as (app, pilot):
        canvas, sandbox = app.playground.canvas, app.sandbox
        await pilot.mouse_down(canvas, (10, 5))
        await until(lambda: sandbox.simulation.count > 3)
        await pilot.press("escape")
        steps, count = sandbox.simulation.steps, sandbox.simulation.count
        await pilot.mouse_up(canvas, (20, 5))
        await until(lambda: sandbox.simulation.steps > steps + 5)
        assert sandbox.simulation.count == count


@in_event_loop
async def test_a_ball_is_caught_by_a_long_press_and_carried_while_time_runs():
    async with playing(DRIFT) as (app, pilot):
        canvas, view, sandbox = app.playground.canvas, view_of(app), app.sandbox
        sandbox.change_speed(-9)  # so that the ball waits for the press
        await pilot.press("space")
        await pilot.mouse_down(canvas, view.to_cell(8 + 4.5j))
        await until(sandbox.simulation.hands)
        sandbox.change_speed(9)
        await pilot.hover(canvas, view.to_cell(11 + 7j))
        await until(lambda: abs(sandbox.simulation.balls.position[0] - (11 + 7j)) < 0.8)
        await pilot.mouse_up(canvas, view.to_cell(11 + 7j))
        await until(lambda: not sandbox.simulation.hands())


@in_event_loop
async def test_the_keys_draw_a_wall_and_the_mouse_rubs_it_out():
    async with playing(DRIFT) as (app, pilot):
        canvas, cell = app.playground.canvas, view_of(app).cell_size
        await pilot.press("H", "H", "E", "d", "d", "E")
        assert "in hand: wall" in words(app.playground.header)
        [(start, end)] = app.sandbox.simulation.surfaces()[0].table.segments
        assert complex(*end) - complex(*start) == pytest.approx(4 * cell.real)
        await pilot.press("H")
        await pilot.click(canvas, view_of(app).to_cell(complex(*end)))
        await until(lambda: not app.sandbox.simulation.surfaces())


@in_event_loop
async def test_a_click_in_the_sidebar_selects():
    async with playing() as (app, pilot):
        sidebar = app.playground.sidebar
        lines = sidebar.cells.text().splitlines()
        await pilot.click(sidebar, (5, next(n for n, text in enumerate(lines) if "● 1" in text)))
        await until(lambda: app.viewer.selected == 1)


@in_event_loop
async def test_the_wheel_zooms_the_right_button_pans_and_picking_survives_both():
    async with playing() as (app, pilot):
        canvas = app.playground.canvas
        column, row = view_of(app).to_cell(13 + 8j)
        for _ in range(3):
            x, y = canvas.region.x + column, canvas.region.y + row
            app.post_message(events.MouseScrollUp(None, x, y, 0, 0, 0, False, False, False))
        await until(lambda: view_of(app).zoom == 1.5**3)
        column, row = view_of(app).to_cell(13 + 8j)
        await pilot.mouse_down(canvas, (20, 5), button=3)
        await pilot.hover(canvas, (5, 9))
        await pilot.mouse_up(canvas, (5, 9))
        await until(lambda: view_of(app).to_cell(13 + 8j) == (column - 15, row + 4))
        await pilot.click(canvas, (column - 15, row + 4))
        await until(lambda: app.viewer.selected == 1)
        assert len(app.sandbox.simulation.balls) == 2

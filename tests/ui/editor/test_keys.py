import subprocess
import sys

import pytest
from textual import events
from textual.command import CommandPalette
from textual.geometry import Offset

from termbounce.editing.fields import fields_of
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES
from termbounce.ui.editor.keys import KEYS
from tests.ui.driving import in_event_loop, until, words
from tests.ui.editor.driving import RAMP, dialog, edited, opened, status

STRAY = ["escape", "left_square_bracket", "2", "semicolon", "7", "R"]


@in_event_loop
async def test_a_ramp_is_drawn_with_its_measures_shown_and_then_runs(path):
    async with opened(path, "e", "n", "w", *["right"] * 4, *["down"] * 3) as (app, pilot):
        assert status(app) == "new wall length 2.5 m angle -36.9° (8, 4.5) to (10, 3)"
        await pilot.press("enter", "up", "up", "f", "left", "b", "e")
        assert app.screen is app.playground
        scene = app.sandbox.simulation.scene
        assert [wall.points for wall in scene.wall] == [((8, 4.5), (10, 3))]
        assert [ball.position for ball in scene.ball] == [(9.9, 4)]


@in_event_loop
async def test_placing_moving_deleting_and_undoing(path):
    keys = ["e", "p", "right", "i", "right", "d", "right", "up", "d", "B", "up", "right", "enter"]
    async with opened(path, *keys) as (app, pilot):
        scene = edited(app)
        assert (scene.peg[0].position, scene.emitter[0].position) == ((8, 4.5), (8.5, 4.5))
        assert scene.drain[0].region == ((9, 4.5), (9.5, 5))
        assert scene.swarm[0].region == ((9.5, 5), (10, 5.5))
        await pilot.press("T", "T", "full_stop", "m", "up", "enter")
        assert edited(app).wall[0].points == ((1, 6.5), (9, 2))
        await pilot.press("x")
        assert edited(app).wall == ()
        await pilot.press("u", "u")
        assert edited(app) == scene
        await pilot.press("y")
        assert edited(app).wall[0].points[0] == (1, 6.5)


@in_event_loop
async def test_leaving_runs_from_the_start_even_if_paused_and_unedited(path):
    async with opened(path, "c", "full_stop", "e", "w") as (app, pilot):
        assert app.sandbox.paused and len(app.sandbox.simulation.balls) == 0
        await pilot.press("e")
        assert not app.sandbox.paused and len(app.sandbox.simulation.balls) == 1
        await until(lambda: app.sandbox.simulation.steps > 1)


@in_event_loop
async def test_a_bad_value_is_explained_under_its_field(path):
    async with opened(path, "e", "tab", "enter", *["down"] * 4, "2", "enter") as (app, pilot):
        (problem,) = (line for line in app.screen.query(".problem") if line.display)
        assert "from 0 to 1" in str(problem.render())
        assert problem.region.y == app.focused.region.y + 1
        await pilot.press("backspace", "1", *["up"] * 7, "right", "enter")
        ball = edited(app).ball[0]
        assert (ball.restitution, ball.method) == (1, "discrete")


@in_event_loop
async def test_a_scene_that_cannot_run_stays_in_the_editor(path):
    keys = ["e", "B", "up", "right", "enter", "enter", "down", "down", *"999", "enter", "e"]
    async with opened(path, *keys) as (app, _):
        assert "fit" in status(app)
        assert app.sandbox.scene.swarm == ()


@in_event_loop
async def test_pieces_of_a_terminal_reply_harm_nothing(path):
    async with opened(path, "e", "w", "up", "w", "up", *STRAY) as (app, pilot):
        assert edited(app).wall[1].points == ((8, 4.5), (8, 5))
        await pilot.press("g", "0", "space", "1", "escape", "enter")
        assert edited(app).world.gravity == (0, 1)
        await pilot.press("q")
        await dialog(app, "Unsaved edits")
        await pilot.press(*reversed(STRAY))
        assert app.is_running and app.editor.has_unsaved_edits
    assert path.read_text() == RAMP


@in_event_loop
async def test_text_stays_text(path):
    name = "[/]\\u001b[b +\\n"
    odd = path.with_name("[red]\x1b.toml")
    odd.write_text(f'title = "{name}"\n[[ball]]\nposition = [8, 4.5]\nname = "{name}"\n')
    async with opened(odd, "e", size=(140, 30)) as (app, pilot):
        assert "[/]\\x1b[b +" in status(app)
        assert "[red]\\x1b.toml" in words(app.screen.query_one("TitleBar"))
        await pilot.press("enter", "up", "left_square_bracket", "slash", "enter")
        assert any('"[/" is not' in str(line.render()) for line in app.screen.query(".problem"))
        await pilot.press("ctrl+u", "up", "up", "right", "enter")
        ball = edited(app).ball[0]
        assert (ball.name, ball.method) == ("[/]\x1b[b +\n", "discrete")
        await pilot.press("q")
        await dialog(app, "Unsaved edits")
        assert "[red]\\x1b.toml" in str(app.screen.query("Static").first().render())


def cell_of(app, point):
    canvas = app.screen.query_one("EditorCanvas")
    return canvas.region.offset + Offset(*canvas.sheet.to_cell(point))


@in_event_loop
async def test_the_mouse_draws_selects_and_places(path):
    async with opened(path, "e", size=(120, 44)) as (app, pilot):
        await pilot.mouse_down(offset=cell_of(app, 10 + 7j))
        await pilot.hover(offset=cell_of(app, 13 + 7j))
        assert "length 3 m" in status(app)
        await pilot.mouse_up(offset=cell_of(app, 14 + 5j))
        assert edited(app).wall[1].points == ((10, 7), (14, 5))
        await pilot.click(offset=cell_of(app, 3 + 8j))
        assert status(app).startswith("ball 1")
        keys = app.screen.query_one("KeyRows")
        await pilot.click(keys, offset=(keys.cells.line(0).index("peg"), 0))
        await pilot.click(offset=cell_of(app, 12 + 2j))
        assert edited(app).peg[0].position == (12, 2)


@in_event_loop
async def test_the_mouse_alone_turns_a_box_and_reaches_every_tool(path):
    async def click(word, row):
        await pilot.click(keys, offset=(keys.cells.line(row).index(word), row))

    async def drag(start, end):
        await pilot.mouse_down(offset=cell_of(app, start))
        await pilot.mouse_up(offset=cell_of(app, end))

    async with opened(path, "e") as (app, pilot):
        keys = app.screen.query_one("KeyRows")
        await click("box", 0)
        await drag(10 + 4j, 14 + 6j)
        await drag(12 + 5j, 12 + 5j)
        await click("turn", 1)
        await drag(16 + 5j, 12 + 9j)
        assert edited(app).box[0].rotation == 90
        await click("more", 0)
        await click("swarm", 0)
        assert app.screen.bench.tool == "swarm"


@in_event_loop
async def test_a_param_is_added_and_found_again(path):
    async with opened(path, "e", "P", "h", "down", "7", "enter", "P") as (app, pilot):
        await dialog(app, "Params")
        await pilot.press("down", "enter", "down", "8", "enter")
        assert edited(app).values == {"h": 8}


def canvas_of(app):
    return app.screen.query_one("EditorCanvas")


@in_event_loop
async def test_zooming_keeps_the_cursor_in_place_and_in_sight_with_finer_steps(path):
    async with opened(path, "e", "tab") as (app, pilot):
        bench, canvas = app.screen.bench, canvas_of(app)
        await pilot.press("down", "down", "down")
        whole, cell = canvas.sheet.view, cell_of(app, bench.cursor)
        await pilot.press(*"IIII")
        assert canvas.sheet.view.dot_size == pytest.approx(whole.dot_size / 1.5**4)
        assert cell_of(app, bench.cursor).get_distance_to(cell) < 1.5
        await pilot.press(*["left"] * 9)
        assert bench.cursor == 2.1 + 6.5j and canvas.sheet.view.shows(bench.cursor)
        await pilot.press("tab", "tab", *["shift+right"] * 8)
        left, _ = canvas.sheet.view.visible
        assert left.real > 5 and canvas.sheet.view.shows(bench.cursor)
        await pilot.press("h")
        assert canvas.sheet.view == whole and not bench.document.is_modified
        await pilot.press(*"O" * 7, *"I" * 7)  # The last step out is cut short by the limit.
        assert canvas.sheet.view == whole


@in_event_loop
async def test_the_wheel_zooms_about_the_pointer_and_the_right_button_pans(path):
    async with opened(path, "e") as (app, pilot):
        canvas, ball = canvas_of(app), cell_of(app, 3 + 8j)
        for _ in range(3):
            app.post_message(events.MouseScrollUp(None, *ball, 0, 0, 0, False, False, False))
        await until(lambda: canvas.sheet.zoom == 1.5**3)
        await pilot.click(offset=ball)
        assert status(app).startswith("ball 1")
        before = cell_of(app, 3 + 8j)
        await pilot.mouse_down(offset=(40, 12), button=3)
        await pilot.mouse_up(offset=(50, 15))
        assert cell_of(app, 3 + 8j) == before + Offset(10, 3)
        assert not app.editor.has_unsaved_edits


@in_event_loop
async def test_the_form_points_out_a_friction_that_cannot_count(path):
    path.write_text(path.read_text().replace("[[wall]]", "friction = 0.2\n[[wall]]"))
    keys = ["e", "tab", "tab", "enter", *["down"] * 7, *"0.8", "down"]
    async with opened(path, *keys) as (app, pilot):
        (warning,) = (line for line in app.screen.query(".problem") if line.display)
        assert "the smaller value counts" in str(warning.render())
        await pilot.press("enter")
        assert edited(app).wall[0].friction == 0.8
        assert "friction: 0.8 has no effect" in status(app)


@in_event_loop
async def test_a_problem_goes_while_it_is_put_right_and_none_comes_while_typing(path):
    path.write_text(path.read_text().replace("[[wall]]", "friction = 0.2\n[[wall]]"))
    keys = ["e", "tab", "tab", "enter", *["down"] * 7, *"0.8", "down", "up"]
    async with opened(path, *keys) as (app, pilot):

        def problems():
            return [str(line.render()) for line in app.screen.query(".problem") if line.display]

        (warning,) = problems()
        await pilot.press("end", "x")
        assert problems() == [warning]
        await pilot.press("backspace", "backspace", "1")
        assert problems() == []
        await pilot.press("x")
        assert problems() == []


@in_event_loop
async def test_in_a_stretched_scene_a_ball_appears_where_it_was_put(path):
    path.write_text("[world]\nsize = [8, 8]\nstretch = true\n")
    async with opened(path, "e", *["left"] * 10, "b") as (app, pilot):
        canvas = app.screen.query_one("EditorCanvas")
        sheet = canvas.sheet
        assert sheet.shown.world.size != (8, 8)
        assert sheet.from_cell(*sheet.to_cell(2 + 4j)) == pytest.approx(2 + 4j, abs=0.3)
        await pilot.press("e")
        simulation = app.sandbox.simulation
        assert simulation.size == complex(*sheet.shown.world.size)
        assert simulation.scene.ball[0].position == (simulation.size.real / 4, 4)


@in_event_loop
async def test_every_action_is_in_the_palette(path):
    async with opened(path, "e", "ctrl+p") as (app, pilot):
        options = app.screen.query_one("CommandList")
        await until(lambda: options.option_count >= len(KEYS))
        listed = {option.hit.text for option in options.options}
        assert listed >= {key.does for key in KEYS}
        await pilot.press(*"a peg")
        await until(lambda: options.options and "peg" in str(options.options[0].prompt))
        await pilot.press("enter")
        await until(lambda: not isinstance(app.screen, CommandPalette) and edited(app).peg)


@in_event_loop
async def test_any_window_size(path):
    async with opened(path, "e", size=(1, 1)) as (app, pilot):
        for size in [(1, 1), (20, 5), (31, 12), (300, 2)]:
            await pilot.resize_terminal(*size)
            await pilot.press("b", "enter", "up", "escape", "question_mark", "escape")
            await pilot.click(offset=(0, size[1] // 2))
            assert app.export_screenshot()
        assert len(edited(app).ball) >= 5


def test_the_app_starts_without_the_editor_screen_or_tomlkit():
    code = "import sys, termbounce.ui.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "termbounce.ui.editor.controller" in modules
    assert not {"tomlkit", "termbounce.ui.editor.screen"} & set(modules)


@in_event_loop
async def test_every_hint_of_a_form_fits_its_column(path):
    async with opened(path, "e", "g") as (app, _):
        await dialog(app, "World")
        room = app.screen.query_one(".hint").content_size.width
        tables = (SINGLE_TABLES | REPEATED_TABLES).items()
        hints = [field.hint for kind, table in tables for field in fields_of(table)]
        assert [hint for hint in hints if len(hint) > room] == []

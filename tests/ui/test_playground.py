import asyncio
import gc
import json

import pytest
from textual.strip import Strip

from termbounce.scene.loading import parse
from termbounce.terminal.meter import LinkStatus
from termbounce.ui.actions import ACTIONS
from tests.sandbox.scenes import DRIFT, EMPTY, THROW, crowd
from tests.ui.driving import FOR_EVER, in_event_loop, playing, toasts, until, words


@in_event_loop
async def test_the_sidebar_follows_the_physics_keys():
    async with playing() as (app, pilot):
        sidebar = app.playground.sidebar
        assert "↓ 9.81 m/s² Earth" in words(sidebar)
        for key, expected in (
            ("g", "1.62 m/s² Moon"),
            ("up", "2.62 m/s² Custom"),
            ("down", "Moon"),
            ("right", "Tilt 15° right"),
            ("f", "Friction constant"),
            ("minus", "Bounce 0.7"),
            ("plus", "Bounce 0.8"),
            ("m", "Method discrete"),
            ("b", "Balls 3"),
            ("B", "Balls 53"),
            ("x", "Balls 52"),
            ("c", "Balls 0"),
        ):
            await pilot.press(key)
            assert expected in words(sidebar), key
        assert app.sandbox.simulation.gravity.real > 0
        await pilot.press("r")
        assert "Earth Friction µ 0.2" in words(sidebar) and "Bounce 0.8 Balls 2" in words(sidebar)


@in_event_loop
async def test_time_keys_move_the_velocities_along_free_flight():
    async with playing() as (app, pilot):
        sidebar, header = app.playground.sidebar, app.playground.header
        assert "lob 3.00 4.00 5.00" in words(sidebar)
        await pilot.press("l")
        assert "lob 3.00 -5.81 6.54" in words(sidebar)
        await pilot.press("comma", "comma", "full_stop")
        assert "lob 3.00 -5.65" in words(sidebar)
        assert "0.02 s back PAUSED" in words(header)
        await pilot.press("j", "less_than_sign")
        assert "Time 0.00 s" in words(sidebar)
        assert "speed ×0.5" in words(header)


@in_event_loop
async def test_it_runs_until_paused_and_says_so_without_the_sidebar_too():
    async with playing(DRIFT, paused=False) as (app, pilot):
        await until(lambda: app.sandbox.simulation.steps > 5)
        assert "PAUSED" not in words(app.playground.header)
        await pilot.press("|", "space")
        steps = app.sandbox.simulation.steps
        await pilot.press("t", "v")
        assert not app.playground.sidebar.display
        assert "PAUSED" in words(app.playground.header)
        assert app.sandbox.simulation.steps == steps
        await pilot.press("space")
        await until(lambda: app.sandbox.simulation.steps > steps)


@in_event_loop
async def test_a_world_at_rest_wakes_for_a_new_ball():
    async with playing(EMPTY, paused=False) as (app, pilot):
        assert "AT REST" in words(app.playground.header)
        await pilot.press("b")
        await until(lambda: app.sandbox.simulation.steps > 2)


@in_event_loop
async def test_a_short_pane_still_shows_gravity_time_and_velocities():
    async with playing(size=(80, 10)) as (app, _):
        shown = words(app.playground.sidebar)
        assert all(text in shown for text in ("Earth", "0.00 s", "lob 3.00 4.00 5.00"))


@in_event_loop
async def test_the_list_follows_the_selected_ball_among_thousands():
    async with playing(crowd(10_000)) as (app, pilot):
        await pilot.press("shift+tab")
        assert "► 9999" in words(app.playground.sidebar)
        await pilot.press("tab", "tab")
        assert "► 1 " in words(app.playground.sidebar)


@in_event_loop
async def test_the_inspector_gives_the_last_impact():
    drop = parse("[[ball]]\nposition = [8, 1.25]")  # 1 m above the floor
    async with playing(drop) as (app, pilot):
        await pilot.press("i")
        assert "Impact" not in words(app.playground.sidebar)
        await pilot.press("l")
        # t = sqrt(2h / g), v = sqrt(2gh), and 0.8 of that on the way out
        assert "Impact at 0.452 s in, out 4.43, 3.54 m/s" in words(app.playground.sidebar)


@in_event_loop
async def test_the_sidebar_shows_the_link():
    async with playing(DRIFT, paused=False) as (app, pilot):
        app.link_status = LinkStatus(12.0, 19_500.0, 160.0, True, True)
        await pilot.pause()
        assert "12 fps 19.5 kB/s Capped at 160 kbit/s" in words(app.playground.sidebar)


@in_event_loop
async def test_a_held_key_is_refused_once():
    full = parse("[world]\nsize = [1, 1]\n[[peg]]\nposition = [0.5, 0.5]\nradius = 0.75")
    async with playing(full) as (app, pilot):
        await pilot.press("B", "B", "B")
        await until(lambda: toasts(app))
        assert toasts(app) == ["There is no room for more bodies."]


@in_event_loop
async def test_pieces_of_a_terminals_reply_are_harmless():
    async with playing() as (app, pilot):
        revision = app.sandbox.revision
        await pilot.press("escape", *"[2;10R")
        assert (app.sandbox.revision, app.screen) == (revision, app.playground)
    keys = {key for action in ACTIONS.values() for key in action.keys.split(",")}
    assert not keys & {"escape", *"0123456789[;R"}
    first = [action.key_label for action in ACTIONS.values()]  # not every terminal sends these
    assert not [key for key in first if key.endswith(("+left", "+right", "+up", "+down"))]


@in_event_loop
async def test_any_window_size_works_and_the_sidebar_gives_way_first():
    async with playing() as (app, pilot):
        await pilot.press("full_stop", "p")
        for width, height in ((1, 1), (2, 30), (20, 5), (63, 24), (64, 10), (500, 200), (80, 24)):
            await pilot.resize_terminal(width, height)
            await pilot.pause()
            shown = [w for w in app.playground.query("CellWidget") if w.display]
            assert sum(widget.region.area for widget in shown) == width * height
            assert app.playground.sidebar.display == (width >= 64)
            assert app.playground.plots.cells.width <= width


@in_event_loop
async def test_a_stretching_scene_fills_the_canvas_at_start_and_restart():
    async with playing(parse("[world]\nstretch = true")) as (app, pilot):
        for _ in range(2):
            size, (columns, rows) = app.sandbox.simulation.size, app.playground.canvas.size
            assert size.real / size.imag == pytest.approx(columns / rows / 2, rel=0.03)
            await pilot.resize_terminal(200, 30)
            await pilot.press("r")


@in_event_loop
async def test_users_text_is_shown_as_typed():
    scene = parse(r"""
        title = "[b]old [/"
        description = "日本語 \u001b[31m"
        ball = [{position = [1, 1], name = "[red]\u0007"}]""")
    async with playing(scene, size=(200, 50)) as (app, pilot):
        await pilot.press("p")
        assert words(app.playground.header).startswith("[b]old [/")
        assert r"日本語 \x1b[31m" in words(app.playground.header)
        assert r"[red]\x07" in words(app.playground.sidebar)
        assert r"[red]\x07" in words(app.playground.plots)


@in_event_loop
async def test_glyphs_and_theme_switch():
    async with playing() as (app, pilot):
        await pilot.press("@")
        assert "█" in app.playground.canvas.cells.text()
        await pilot.press("@", "*")
        assert app.playground.canvas.cells.text().isascii()
        assert not app.current_theme.dark


@in_event_loop
async def test_every_action_is_in_the_command_palette():
    async with playing() as (app, pilot):
        titles = [command.title for command in app.get_system_commands(app.screen)]
        assert len(titles) == len(set(titles))
        assert {a.title for a in ACTIONS.values() if a.id != "palette"} <= set(titles)
        await pilot.press("ctrl+p", *"clear the")
        await until(lambda: app.screen.query_one("CommandList").highlighted is not None)
        await until(lambda: all(w.is_finished for w in app.workers if w.node is app.screen))
        await pilot.press("enter")
        await until(lambda: len(app.sandbox.simulation.balls) == 0)


@pytest.mark.parametrize("key", ["o", "ctrl+p", "f1", "ctrl+s", "e"])
@in_event_loop
async def test_a_screen_can_be_closed_before_it_has_opened(key):
    """As when a scene finishes loading just after the key."""
    async with playing() as (app, pilot):
        push_screen, closed = app.push_screen, []

        def push_and_pop(screen, *arguments, **keywords):
            mounting = push_screen(screen, *arguments, **keywords)
            closed.append(app.pop_screen())
            return mounting

        app.push_screen = push_and_pop
        await pilot.press(key)
        await until(lambda: closed)
        await pilot.pause()
        assert app.screen_stack == [app.playground]


@in_event_loop
async def test_a_toast_that_expires_as_it_is_made_is_given_no_negative_time():
    async with playing() as (app, _):
        app.notify("late", timeout=30)
        await until(lambda: toasts(app) == ["late"])
        (notification,) = app._notifications
        notification.raised_at -= 60
        assert notification.has_expired
        assert notification.time_left > 0


@pytest.mark.parametrize("key", ["o", "ctrl+p"])
@in_event_loop
async def test_paging_through_a_list_with_no_room_is_harmless(key):
    async with playing(size=(2, 2)) as (app, pilot):
        await pilot.press(key)
        await until(lambda: app.screen.query_one("OptionList").highlighted is not None)
        await pilot.press("pagedown", "pageup", "escape")
        assert app.screen is app.playground


@pytest.mark.parametrize("key", ["o", "ctrl+p", "f1"])
@in_event_loop
async def test_closing_a_popup_twice_closes_nothing_else(key):
    async with playing() as (app, pilot):
        await pilot.press(key)
        popup = app.screen
        popup.dismiss()
        popup.dismiss()
        await pilot.pause()
        assert app.screen_stack == [app.playground]


@in_event_loop
async def test_closed_popups_leave_no_drawings_behind():
    def strips():
        gc.collect()
        return sum(type(thing) is Strip for thing in gc.get_objects())

    async with playing() as (_, pilot):
        await pilot.press("f1", "escape")
        before = strips()
        await pilot.press(*["f1", "escape"] * 5)
        assert strips() - before < 200  # each help screen draws about 80


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["f1", "ctrl+c"], ["question_mark", "q", "q"]])
@in_event_loop
async def test_quitting(keys):
    async with playing() as (app, pilot):
        await pilot.press(*keys)
        await until(lambda: app.return_code == 0)


@in_event_loop
async def test_stats_while_paused_are_one_line_for_each_change(tmp_path):
    path = tmp_path / "stats.jsonl"
    async with playing(THROW, stats=path) as (app, pilot):
        await pilot.press("t", "full_stop", "|", "g", "p")
        await asyncio.sleep(0.25)  # two intervals, in which nothing more may come
    app.stats.close()
    await until(lambda: path.exists() and path.read_text().count("\n") >= 3)
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    assert [(round(60 * line["t"]), line["gravity"][1], line["paused"]) for line in lines] == [
        (0, -9.81, True),
        (1, -9.81, True),
        (1, -1.62, True),
    ]


@in_event_loop
async def test_stats_keep_coming_while_running(tmp_path):
    path = tmp_path / "stats.jsonl"
    async with playing(DRIFT, paused=False, stats=path) as (app, _):
        await until(lambda: path.exists() and path.read_text().count("\n") >= 4)
    app.stats.close()
    lines = [json.loads(line) for line in path.read_text().splitlines()[:4]]
    assert not any(line["paused"] for line in lines)
    assert lines[0]["t"] == 0 < lines[-1]["t"]


@in_event_loop
async def test_a_stats_fault_is_said_once_and_the_app_goes_on(tmp_path):
    async with playing(DRIFT, paused=False, stats=tmp_path / "[b" / "stats") as (app, _):
        await until(lambda: toasts(app) and app.sandbox.simulation.steps > 30)
        (toast,) = toasts(app)
        assert "[b/stats: no such file" in toast
    app.stats.close()


@pytest.mark.parametrize("is_compiled", [False, True])
@in_event_loop
async def test_a_slowed_app_names_the_cure_once_if_it_is_uncompiled(monkeypatch, is_compiled):
    monkeypatch.setattr("termbounce.compiled.is_compiled", lambda: is_compiled)
    monkeypatch.setattr("termbounce.ui.playground.ADVICE_SECONDS", FOR_EVER)
    async with playing() as (app, pilot):
        assert not toasts(app)
        monkeypatch.setattr("termbounce.sandbox.clock.Clock.pace", 0.4)
        await pilot.press("t", "t")
        await until(lambda: is_compiled or toasts(app))
        assert ["C compiler" in toast for toast in toasts(app)] == [True] * (not is_compiled)


@in_event_loop
async def test_the_palette_can_be_closed_in_the_middle_of_a_search(monkeypatch):
    async def slow_search(palette, text):
        begun.append(text)
        while palette.query("CommandList"):
            await asyncio.sleep(0)
        return
        yield

    begun = []
    async with playing() as (app, pilot):
        await pilot.press("ctrl+p")
        await until(lambda: app.screen.query("CommandList.--visible"))
        monkeypatch.setattr(type(app.screen), "_search_for", slow_search)
        app.screen.query_one("Input").value = "no such command"
        await until(lambda: begun)
        await app.pop_screen()
        await pilot.pause()
        assert app.screen_stack == [app.playground] and app.return_code is None

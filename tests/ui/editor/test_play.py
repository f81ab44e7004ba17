"""What was played is offered when saving, editing, and starting again after a hang-up."""

from termbounce.editing import played, recovery
from termbounce.moment import start_of
from termbounce.scene.loading import load
from tests.terminal.harness import TERMBOUNCE, Terminal
from tests.ui.driving import in_event_loop, until
from tests.ui.editor.driving import RAMP, dialog, edited, opened, toast

PLAY = "b", "b", "g"


def has_the_play(scene):
    return len(scene.ball) == 3 and scene.world.gravity == (0, -1.62)


@in_event_loop
async def test_saving_offers_this_moment_and_leaves_the_scene_alone(path):
    async with opened(path, *PLAY, "ctrl+s", "enter") as (app, pilot):
        await dialog(app, "Save as")
        await pilot.press("enter")
        await toast(app, "Saved my-ramp.toml")
        assert app.sandbox.simulation.count == 3
        assert app.editor.keep_unsaved(play_too=True) is None
    assert has_the_play(load("my-ramp.toml"))
    assert "# high up" in path.with_name("my-ramp.toml").read_text()
    assert path.read_text() == RAMP


@in_event_loop
async def test_editing_offers_this_moment_and_undo_gives_the_scene_as_written(path):
    async with opened(path, *PLAY, "e", "escape") as (app, pilot):
        assert app.screen is app.playground and app.sandbox.simulation.count == 3
        await pilot.press("e", "m")
        await until(lambda: app.editor.is_open)
        assert has_the_play(edited(app)) and app.editor.has_unsaved_edits
        await pilot.press("u")
        assert edited(app) == load(path)
        await pilot.press("e", "b", "e", "w")
        assert edited(app) == load(path)


@in_event_loop
async def test_a_moved_slider_is_offered_too(path):
    path.write_text("params.x = {value = 3, min = 1, max = 9}\nball = [{position = ['x', 8]}]")
    async with opened(path) as (app, pilot):
        app.sandbox.set_param("x", 5)
        await pilot.press("full_stop", "e", "enter")
        await until(lambda: app.editor.is_open)
        assert edited(app).ball[0].position == (5, 8)
        assert app.screen.bench.document.draft.things["ball"][0].values["position"] == ["x", 8]


@in_event_loop
async def test_play_that_a_reload_ends_can_be_had_back(path):
    async with opened(path, *PLAY) as (app, pilot):
        path.write_text('title = "Theirs"\n')
        await toast(app, "press e and then u")
        await pilot.press("e", "u")
        assert has_the_play(edited(app))


@in_event_loop
async def test_play_that_is_left_for_another_scene_can_be_reopened(path):
    async with opened(path, *PLAY, "N") as (app, _):
        await toast(app, "Your play is kept")
        assert app.scene_name == "welcome.toml"
        (reopen,) = (each for each in app.editor.commands() if "Reopen Ramp" in each.title)
        reopen.callback()
        await until(lambda: app.sandbox.scene.title == "Ramp")
        assert has_the_play(app.sandbox.scene) and app.editor.keep_play() is None


def test_only_the_newest_few_worlds_are_kept(path):
    for number in range(7):
        played.keep(start_of(load(path)), f"../ball {number}")
    assert [each.name for each in played.kept()] == [f"ball {n}" for n in (6, 5, 4, 3, 2)]


def test_quitting_keeps_play_and_says_so(path):
    with Terminal([*TERMBOUNCE, str(path), "--paused"]) as terminal:
        terminal.wait_for_text("PAUSED")
        terminal.send("".join(PLAY) + "q")
        assert terminal.wait_for_exit() == 0
        assert "Your play is kept" in terminal.text
    (kept,) = played.kept()
    assert has_the_play(load(kept.file)) and recovery.kept_files() == []


def test_a_changed_world_outlasts_a_hang_up_as_a_scene_file(path):
    command = [*TERMBOUNCE, str(path), "--paused"]
    with Terminal(command) as terminal:
        terminal.wait_for_text("PAUSED")
        terminal.send("".join(PLAY))
        terminal.wait_for_text("Moon")
        terminal.hang_up()
        terminal.wait_for_exit()
    (file,) = recovery.kept_files()
    assert has_the_play(load(file)) and played.kept() == []

    with Terminal(command) as terminal:
        terminal.wait_for_text("World kept")
        terminal.send("r")
        terminal.wait_for_text("Moon")
        terminal.send("q")
        terminal.wait_for_text("not saved")
        terminal.send("s")
        terminal.wait_for_text("File name")
        terminal.send(f"{path.parent}/kept\r")
        assert terminal.wait_for_exit() == 0
    assert has_the_play(load("kept.toml"))
    assert recovery.kept_files() == []


GAME = """
ball = [{position = [8, 2]}]
drain = [{region = [[0, 0], [16, 1]], name = "pit"}]
game = {lose = "pit"}
"""


@in_event_loop
async def test_a_finished_game_is_not_kept_but_its_moment_has_a_ball(path):
    path.write_text(GAME)
    async with opened(path, "up") as (app, pilot):
        while not app.sandbox.state.game.outcome:
            app.sandbox.travel(10)
        assert app.editor.keep_unsaved(play_too=True) is None
        await pilot.press("e", "m")
        await until(lambda: app.editor.is_open)
        assert edited(app).ball == load(path).ball


@in_event_loop
async def test_play_that_a_rewind_has_gone_back_past_is_kept_all_the_same(path):
    async with opened(path, "full_stop", *PLAY, "full_stop", "J") as (app, _):
        assert app.sandbox.simulation.count == 1
        app.editor.keep_unsaved(play_too=True)
    (file,) = recovery.kept_files()
    assert has_the_play(load(file))


@in_event_loop
async def test_a_slider_that_a_rewind_has_moved_back_is_kept_too(path):
    path.write_text("params.m = {value=3, min=1, max=9}\nball = [{position=[8, 8], mass='m'}]")
    async with opened(path, "full_stop") as (app, pilot):
        app.sandbox.set_param("m", 5)
        await pilot.press("J")
        app.editor.keep_play()
    assert load(played.kept()[0].file).ball[0].mass == 5

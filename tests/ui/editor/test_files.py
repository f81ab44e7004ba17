import signal

import pytest

from termbounce.editing import recovery
from termbounce.editing.document import Document
from termbounce.scene.loading import load, locate
from tests.terminal.harness import TERMBOUNCE, Terminal
from tests.ui.driving import in_event_loop, until
from tests.ui.editor.driving import RAMP, dialog, edited, opened, toast

WITH_PEG = RAMP + "\n[[peg]]\nposition = [8.0, 4.5]\nradius = 0.2\n"


@in_event_loop
async def test_quitting_asks_and_saves(path):
    async with opened(path, "e", "p", "e", "q") as (app, pilot):
        await dialog(app, "Unsaved edits")
        await pilot.press("ctrl+c")
        assert len(app.screen_stack) == 2
        await pilot.press("enter")
        await until(lambda: app.return_code == 0)
    assert path.read_text() == WITH_PEG
    assert app.editor.keep_unsaved() is None


@in_event_loop
async def test_a_quit_typed_right_behind_a_save_waits_for_it(path):
    async with opened(path, "e", "p") as (app, _):
        app.editor.save()
        app.editor.when_safe(app.exit)
        await until(lambda: app.return_code == 0)
    assert path.read_text() == WITH_PEG


@in_event_loop
async def test_discarded_edits_are_not_kept(path):
    async with opened(path, "e", "p", "q") as (app, pilot):
        await dialog(app, "Unsaved edits")
        await pilot.press("d")
        await until(lambda: app.return_code == 0)
    assert app.editor.keep_unsaved() is None
    assert path.read_text() == RAMP


@in_event_loop
async def test_opening_another_scene_asks(path):
    async with opened(path, "e", "p", "o", *"welcome", "enter") as (app, pilot):
        await dialog(app, "Unsaved edits")
        await pilot.press("d")
        await until(lambda: app.screen is app.playground)
        assert app.scene_path == locate("welcome")
        assert not app.editor.has_unsaved_edits


@in_event_loop
async def test_a_demo_is_saved_under_a_new_name_and_asks_before_overwriting(path):
    async with opened(locate("welcome"), "e", "p", "s") as (app, pilot):
        await dialog(app, "Save as")
        await pilot.press(*"ramp", "enter")
        await dialog(app, "File exists")
        await pilot.press("enter")
        await dialog(app, "Save as")
        await pilot.press(*"mine", "enter")
        await toast(app, "Saved mine.toml")
        assert load("mine.toml") == edited(app)
        await pilot.press("e")
        assert app.scene_path.name == "mine.toml"
    assert path.read_text() == RAMP


@in_event_loop
async def test_a_failed_save_offers_another_name(path):
    async with opened(path, "e", "p", "S") as (app, pilot):
        await dialog(app, "Save as")
        app.focused.value = "x" * 300
        await pilot.press("enter")
        await until(lambda: any("too long" in str(s.render()) for s in app.screen.query("Static")))
        assert app.editor.has_unsaved_edits


@in_event_loop
async def test_no_failure_to_save_ends_the_app(path, monkeypatch):
    monkeypatch.setattr("termbounce.editing.writing.text_of", lambda _: [][0])
    async with opened(path, "e", "p", "q") as (app, pilot):
        await dialog(app, "Unsaved edits")
        await pilot.press("s")
        await toast(app, "nothing is lost")
        assert app.editor.has_unsaved_edits and app.return_code is None
    assert path.read_text() == RAMP


@in_event_loop
async def test_a_save_that_would_drop_comments_asks_first(path, monkeypatch):
    monkeypatch.setattr("termbounce.editing.writing._patch_inline_tables", lambda *_: [][0])
    path.write_text("peg = []  # none yet")
    async with opened(path, "e", "p", "s") as (app, pilot):
        await dialog(app, "Comments would be lost")
        await pilot.press("o")
        await toast(app, "Saved")
        assert load(path) == edited(app)


@in_event_loop
async def test_the_file_is_followed_through_a_broken_save(path):
    async with opened(path) as (app, pilot):
        path.write_text(RAMP + "frction = 1\n")
        await toast(app, 'Did you mean "friction"?')
        await pilot.press("e")
        assert edited(app) == app.sandbox.scene
        path.with_name("swap").write_text(WITH_PEG)
        path.with_name("swap").rename(path)
        await toast(app, "Reloaded")
        assert edited(app) == app.sandbox.scene == load(path)
        assert [note.message for note in app._notifications] == ["Reloaded ramp.toml."]


@in_event_loop
async def test_a_change_on_disk_never_replaces_unsaved_edits_unasked(path):
    async with opened(path, "e", "p") as (app, pilot):
        path.write_text('title = "Theirs"\n')
        await toast(app, "changed on disk")
        await pilot.press("s")
        await dialog(app, "Changed on disk")
        await pilot.press("escape")
        await until(lambda: not app.editor.is_busy)
        assert edited(app).peg and load(path).title == "Theirs"
        await pilot.press("L")
        await until(lambda: edited(app).title == "Theirs")
        await pilot.press("u", "s")
        await toast(app, "Saved")
    assert path.read_text() == WITH_PEG


@in_event_loop
async def test_a_large_file_is_read_in_the_background(path, monkeypatch):
    monkeypatch.setattr("termbounce.editing.document.LARGE_TEXT", 10)
    async with opened(path, "e") as (app, _):
        await until(lambda: app.editor.is_open)
        assert edited(app) == load(path)


@in_event_loop
async def test_kept_edits_outlast_escape_and_go_once_saved(path):
    document = Document.from_text(RAMP, path)
    document.apply(document.draft.changing("heading", {"title": "Kept"}))
    file = recovery.keep(document)
    async with opened(path) as (app, pilot):
        await dialog(app, "Edits kept")
        await pilot.press("R", "escape")
        await until(lambda: app.screen is app.playground and not app.editor.is_busy)
        (restore,) = (each for each in app.editor.commands() if "Restore" in each.title)
        restore.callback()
        await dialog(app, "Edits kept")
    app.editor.keep_unsaved()
    async with opened(locate("welcome")) as (app, pilot):
        await dialog(app, "Edits kept")
        await pilot.press("enter")
        await until(lambda: app.editor.is_open and not app.editor.is_busy)
        assert recovery.kept_files() == [file]
        await pilot.press("s")
        await until(lambda: not file.exists())
    assert path.read_text() == RAMP.replace('"Ramp"', '"Kept"')


@pytest.mark.parametrize("end", ["terminate", "hang up"])
def test_edits_survive_the_end_of_a_real_process(path, end):
    command = [*TERMBOUNCE, str(path), "--paused"]
    with Terminal(command) as terminal:
        terminal.wait_for_text("PAUSED")
        terminal.send("e")
        terminal.wait_for_text("EDIT")
        terminal.send("p")
        terminal.wait_for_text("unsaved")
        if end == "terminate":
            terminal.process.send_signal(signal.SIGTERM)
        else:
            terminal.hang_up()
        terminal.wait_for_exit()
    assert path.read_text() == RAMP

    with Terminal(command) as terminal:
        terminal.wait_for_text("Restore")
        terminal.send("r")
        terminal.wait_for_text("EDIT")
        terminal.send("s")
        terminal.wait_for_text("Saved")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert path.read_text() == WITH_PEG
    assert recovery.kept_files() == []

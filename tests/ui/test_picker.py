import pytest

from termbounce.scene.demos import demos
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load
from termbounce.ui.picker import Preview
from termbounce.ui.scene_choices import choices
from tests.sandbox.scenes import DRIFT, THROW
from tests.ui.driving import in_event_loop, playing, toasts, until, words


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "[b]Ramp.TOML").write_text('title = "Ramp"\nworld.seed = 1')
    (tmp_path / "bad.toml").write_text('[world]\n"[/gravity" = 9.81')
    (tmp_path / "full.toml").write_text("[[swarm]]\ncount = 130\nradius = 0.56")
    (tmp_path / "notes.txt").touch()


def names(typed):
    return [choice.name for choice in choices(typed, demos())]


def test_choices_are_demos_then_scene_files_then_folders():
    assert names("") == [demo.name for demo in demos()] + ["bad.toml", "full.toml"]
    assert names("WEL") == ["welcome"]
    assert names("cla") == ["class/"]
    assert names("class/") == ["class/[b]Ramp.TOML"]
    assert names("missing/") == names("~nobody-of-that-name/") == names("\0/") == []


@in_event_loop
async def test_arrows_preview_a_demo_and_enter_opens_it():
    second = demos()[1]
    async with playing() as (app, pilot):
        await pilot.press("o", "down")
        assert str(app.screen.query_one("#note").render()) == second.description
        preview = app.screen.query_one(Preview)
        await until(lambda: preview.sandbox.simulation.steps and "your e" in words(preview))
        assert app.sandbox.scene == THROW
        await pilot.press("enter")
        await until(lambda: app.sandbox.scene.title == second.title)
        assert app.sandbox.paused


@in_event_loop
async def test_a_file_opens_by_its_path_with_the_given_seed():
    async with playing(seed=7) as (app, pilot):
        await pilot.press("o", *"cla", "tab", "enter")
        await until(lambda: app.sandbox.scene.title == "Ramp")
        assert app.sandbox.scene.world.seed == 7


@pytest.mark.parametrize("typed", ["bad.toml", "slops"])
@in_event_loop
async def test_a_bad_file_gets_the_command_lines_message_and_the_scene_carries_on(typed):
    with pytest.raises(SceneError) as refusal:
        load(typed)
    async with playing(DRIFT, paused=False) as (app, pilot):
        await pilot.press("o", *typed, "enter")
        await until(lambda: str(app.screen.query_one("#note").render()) == str(refusal.value))
        steps = app.sandbox.simulation.steps
        await until(lambda: app.sandbox.simulation.steps > steps)
        await pilot.press("escape")
        assert (app.screen, app.sandbox.scene) == (app.playground, DRIFT)


@in_event_loop
async def test_a_swarm_that_cannot_fit_leaves_the_running_scene():
    async with playing() as (app, pilot):
        await pilot.press("o", *"full", "enter")
        await until(lambda: toasts(app))
        assert toasts(app)[0].startswith("full.toml")
        assert app.sandbox.scene == THROW

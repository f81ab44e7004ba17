"""The app's --set."""

from termbounce.options import AppOptions
from termbounce.scene.loading import load
from termbounce.ui.app import TermbounceApp
from tests.ui.driving import in_event_loop, toasts, until

SCENE = '[[ball]]\nname = "bob"\nposition = [4, 4]\n'
OVERRIDES = ("world.gravity=[0, -2]", "ball.bob.mass=7")


@in_event_loop
async def test_overrides_outlast_restarts_edits_and_reloads_but_are_never_saved(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text(SCENE)
    app = TermbounceApp(load(path), path, AppOptions(overrides=OVERRIDES, paused=True, fps=4))

    def played():
        simulation = app.sandbox.simulation
        return simulation.gravity, simulation.balls.mass[0]

    async with app.run_test(notifications=True) as pilot:
        await pilot.press("r")
        assert played() == (-2j, 7)
        await pilot.press("e", "p", "e", "ctrl+s")
        await until(lambda: load(path).peg and not app.editor.is_busy)
        assert played() == (-2j, 7)
        assert (load(path).world.gravity, load(path).ball[0].mass) == ((0, -9.81), None)
        path.write_text(SCENE.replace("bob", "renamed"))
        await until(lambda: any("ball.bob.mass=7 no longer" in toast for toast in toasts(app)))
        assert played() == (-2j, 1)
        await pilot.press("o", *"welcome", "enter")
        await until(lambda: app.sandbox.scene.title == "Welcome")
        assert (app.sandbox.simulation.gravity, app.overrides) == (-9.81j, ())

"""What a newcomer meets: the footer, help, the next demo, and advice on a scene."""

from termbounce.scene.demos import demo_paths
from termbounce.scene.loading import parse
from termbounce.ui.actions import ESSENTIALS
from tests.sandbox.scenes import DRIFT
from tests.ui.driving import in_event_loop, playing, toasts, until, words


def test_the_first_page_of_help_has_about_twenty_keys():
    keys = [action for group in ESSENTIALS.values() for topic in group for action in topic.actions]
    assert len([action for action in keys if not action.id.startswith("point-")]) <= 22


@in_event_loop
async def test_the_footer_offers_tilt_and_a_handful_and_a_key_goes_through_the_demos():
    async with playing(DRIFT, paused=False) as (app, pilot):
        assert "b B balls ←→ tilt" in words(app.playground.key_bar)
        await pilot.press("space", "N", "N")
        assert app.scene_path == list(demo_paths().values())[1]


@in_event_loop
async def test_a_value_that_does_nothing_is_pointed_out():
    async with playing(parse("[[ball]]\nposition = [1, 1]\nangle = 30")) as (app, _):
        await until(lambda: toasts(app))
        assert "no effect without a speed" in toasts(app)[0]

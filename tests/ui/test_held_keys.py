import time

from termbounce.ui.held_keys import HeldKeys
from tests.sandbox.scenes import DRIFT
from tests.ui.driving import in_event_loop, playing


def test_only_stale_repeats_of_a_slow_key_are_a_backlog(monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter([0, 0.001, 1, 2]).__next__)
    keys = HeldKeys()
    keys.pressed_at = time.monotonic() - 10
    with keys.handling("B"):
        pass
    assert not keys.is_backlog("B")
    with keys.handling("B"):
        pass
    assert keys.is_backlog("B")
    assert not keys.is_backlog("q")
    keys.pressed_at = time.monotonic() + 10
    assert not keys.is_backlog("B")


@in_event_loop
async def test_twenty_presses_go_twenty_steps_however_slow_they_are(monkeypatch):
    monkeypatch.setattr("termbounce.ui.held_keys.KEY_REPEAT", -1)
    monkeypatch.setattr("termbounce.ui.held_keys.PATIENCE", -1)
    async with playing(DRIFT) as (app, pilot):
        app.sandbox.travel(60)
        for action in ["step-back"] * 20 + ["spawn"]:
            app.playground.action_press(action)
        await pilot.pause()
        assert (app.sandbox.history.now, app.sandbox.history.latest) == (40, 40)

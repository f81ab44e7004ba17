import time

from termbounce.ui.held_keys import HeldKeys


def test_only_stale_repeats_of_a_slow_key_are_dropped(monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter([0, 0.001, 1, 2]).__next__)
    keys, long_ago = HeldKeys(), time.monotonic() - 10
    with keys.handling("B"):
        pass
    assert not keys.is_backlog("B", long_ago)
    with keys.handling("B"):
        pass
    assert keys.is_backlog("B", long_ago)
    assert not keys.is_backlog("q", long_ago)
    assert not keys.is_backlog("B", time.monotonic() + 10)

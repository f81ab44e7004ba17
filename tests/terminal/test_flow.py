"""Flow control against a model link: a rate limit, an endless buffer and a delay."""

import random
from collections import deque

import pytest

from termbounce.terminal.flow import FALLBACK_CAP, Flow

TICK = 0.002  # s


def new_flow(cap=None, is_remote=True, is_multiplexed=False):
    flow = Flow(cap, is_remote, is_multiplexed)
    flow.probe_numbers = 80
    return flow


def run(flow, link, frame_size=20_000, seconds=20, answers=True, jitter=0.0):
    """Offer 30 frames a second. `link(t)` is (bytes/s, round trip).

    Returns the bytes a second, whole frames a second, and longest wait in the link's buffer,
    over the second half of the run.
    """
    noise = random.Random(1)
    due, idle_at, last_due = deque(), 0.0, 0.0
    pending, frame = 12, -1  # the first probe goes by itself
    sent, whole, longest = 0, 0, 0.0
    for tick in range(int(seconds / TICK)):
        now = tick * TICK
        rate, round_trip = link(now)
        while due and due[0][0] <= now:
            flow.answered(due.popleft()[1], now)
        if tick and int(now * 30) != frame:
            frame, pending = int(now * 30), frame_size
        if not pending or flow.wait(now):
            continue
        size = min(pending, flow.budget(now))
        pending -= size
        number = flow.sent(size, now)
        idle_at = max(idle_at, now) + size / rate
        last_due = max(last_due, idle_at + round_trip + noise.uniform(0, jitter))
        if answers and number is not None:
            due.append((last_due, number))
        if now >= seconds / 2:
            sent, whole = sent + size, whole + (size == frame_size)
            longest = max(longest, idle_at - now)
    return sent / (seconds / 2), whole / (seconds / 2), longest


@pytest.mark.parametrize(
    ("rate", "round_trip", "longest_wait"),
    [(32_000, 0.1, 0.11), (7_000, 0.3, 0.3), (125_000, 0.02, 0.11), (32_000, 0.6, 0.15)],
)
def test_a_slow_link_is_kept_busy_but_nearly_empty(rate, round_trip, longest_wait):
    traffic, _, longest = run(new_flow(), lambda _: (rate, round_trip))
    assert traffic > 0.85 * rate
    assert longest < longest_wait


@pytest.mark.parametrize(
    ("rate", "round_trip", "frame_size", "jitter"),
    [
        (32_000, 0.1, 700, 0),
        (1e7, 0.001, 20_000, 0.016),
        (1e7, 0.2, 20_000, 0),
        (1e6, 0.03, 700, 0.06),
    ],
)
def test_no_frame_is_dropped_on_a_link_with_room(rate, round_trip, frame_size, jitter):
    _, whole, _ = run(new_flow(), lambda _: (rate, round_trip), frame_size, jitter=jitter)
    assert whole > 29


def test_it_follows_a_link_that_slows():
    traffic, _, longest = run(new_flow(), lambda t: (1e6 if t < 3 else 32_000, 0.1), seconds=30)
    assert traffic > 0.85 * 32_000
    assert longest < 0.15


def test_it_follows_a_link_that_speeds_up():
    _, whole, _ = run(new_flow(), lambda t: (7_000 if t < 3 else 1e7, 0.1))
    assert whole > 29


def test_a_longer_path_is_not_taken_for_congestion():
    traffic, _, _ = run(new_flow(), lambda t: (32_000, 0.02 if t < 2 else 0.3), seconds=40)
    assert traffic > 0.85 * 32_000


@pytest.mark.parametrize(
    ("flow", "answers", "expected"),
    [
        (lambda: new_flow(cap=5_000), True, 5_000),
        (lambda: new_flow(cap=100_000), False, 100_000),
        (lambda: new_flow(), False, FALLBACK_CAP),
        (lambda: new_flow(is_multiplexed=True), True, FALLBACK_CAP),
        (lambda: new_flow(is_remote=False), False, 600_000),
        (lambda: new_flow(is_remote=False, is_multiplexed=True), True, 600_000),
    ],
)
def test_caps(flow, answers, expected):
    traffic, _, _ = run(flow(), lambda _: (1e8, 0.001), answers=answers)
    assert traffic == pytest.approx(expected, rel=0.03)


def test_a_local_terminal_that_never_answers_does_not_freeze_at_the_start():
    _, whole, _ = run(new_flow(is_remote=False), lambda _: (1e8, 0), 700, seconds=1, answers=False)
    assert whole >= 28


def test_an_answer_to_no_probe_is_ignored():
    flow = new_flow()
    number = flow.sent(100, 0.0)
    flow.answered(number + 1, 0.1)
    assert flow.awaits_answer
    assert not flow.is_answered


def test_an_answer_clamped_by_a_narrower_window_still_counts():
    flow = new_flow()
    for _ in range(30):
        flow.answered(flow.sent(100, 0.0), 0.1)
    assert flow.sent(100, 0.2) == 31
    flow.probe_numbers = 20
    flow.answered(20, 0.3)
    assert not flow.awaits_answer

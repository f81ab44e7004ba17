"""A world in which nothing can move keeps its time, and loses none of its past."""

import math

import numpy as np
import pytest

from termbounce.samples import json_line, sample
from termbounce.sandbox import commands
from termbounce.sandbox.clock import Clock
from termbounce.scene.loading import parse
from tests.sandbox.scenes import EMPTY, Watched

DEAD_DROP = parse("[[ball]]\nposition = [8, 1.25]\nrestitution = 0")
LANDING = math.sqrt(2 / 9.81)  # s, from 1 m
DAY = 86_400  # s


class WallClock:
    time = 0.0

    def __call__(self):
        return self.time


@pytest.fixture
def wall(monkeypatch):
    wall = WallClock()
    monkeypatch.setattr("termbounce.sandbox.sandbox.Clock", lambda: Clock(wall))
    return wall


def run(sandbox, wall, seconds):
    """As the app does: no steps are taken while nothing can move."""
    for _ in range(10 * seconds + 1):
        if sandbox.is_running:
            sandbox.run_due()
        wall.time += 0.1
    wall.time -= 0.1


@pytest.fixture
def rested(wall):
    """A ball that landed a day ago."""
    sandbox = Watched(DEAD_DROP)
    run(sandbox, wall, 2)
    assert sandbox.is_resting
    wall.time += DAY - 2
    return sandbox


@pytest.mark.parametrize(
    "act", [Watched.catch_up, Watched.toggle_pause, lambda each: each.do(commands.Spawn())]
)
def test_whatever_ends_a_rest_happens_at_the_true_time(rested, act):
    act(rested)
    assert (rested.simulation.time, rested.simulation.steps) == (DAY, 60 * DAY)


def test_a_rest_passes_at_the_chosen_speed_and_not_while_stopped(wall):
    sandbox = Watched(EMPTY)
    for act, seconds in (
        (lambda: None, 1),
        (sandbox.toggle_pause, 50),
        (sandbox.toggle_pause, 2),
        (lambda: sandbox.hold(True), 50),
        (lambda: sandbox.hold(False), 3),
        (lambda: sandbox.change_speed(1), 4),
    ):
        act()
        wall.time += seconds
    sandbox.catch_up()
    assert sandbox.simulation.time == 1 + 2 + 3 + 2 * 4


def test_the_impact_before_a_long_rest_can_still_be_reached(rested, wall):
    rested.viewer.spawn()
    run(rested, wall, 3)
    rested.viewer.select(0)
    now, bits = rested.history.now, json_line(sample(rested.simulation))
    rested.travel(-4 * 60)
    assert (rested.simulation.time, len(rested.simulation.balls)) == (DAY - 1, 1)
    rested.viewer.rewind_to_impact()
    assert rested.simulation.steps == math.ceil(60 * LANDING)
    rested.travel(now - rested.history.now)
    assert json_line(sample(rested.simulation)) == bits


def test_a_replay_ends_where_the_last_rest_begins(rested, wall):
    rested.viewer.rewind_to_impact()
    rested.toggle_pause()
    run(rested, wall, 2)
    rested.catch_up()
    assert rested.is_resting
    assert rested.simulation.time == pytest.approx(LANDING + 2, abs=1 / 60)
    assert rested.seconds_rewound == 0


def test_plots_stay_on_the_motion_during_a_rest_and_are_level_across_it(rested, wall):
    rested.catch_up()
    height = rested.viewer.series.motion(rested.shown_step, ball_id=0).position.imag
    assert (height[0], height[-1]) == pytest.approx((1.25, 0.25))
    rested.do(commands.Throw(0, (0, 9.81)))
    run(rested, wall, 1)
    t, position, *_ = rested.viewer.series.motion(rested.shown_step, ball_id=0)
    assert t == pytest.approx(DAY - 9 + np.arange(601) / 60, abs=1e-6)
    flown = np.maximum(t - DAY, 0)
    assert position.imag == pytest.approx(0.25 + 9.81 * (flown - flown**2 / 2), abs=1e-5)

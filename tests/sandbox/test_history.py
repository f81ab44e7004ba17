import itertools
import random

import pytest

from termbounce.physics.simulation import Simulation
from termbounce.samples import json_line, sample
from termbounce.sandbox import commands
from termbounce.sandbox.history import (
    CLOSEST_KEYFRAMES,
    LONGEST_REPLAY,
    PAST_STEPS,
    QUICK_REPLAY,
    History,
)
from termbounce.sandbox.state import State
from tests.sandbox.scenes import DRIFT, LOSSY, crowd


def history_of(scene, **options):
    return History(State.start(scene), **{"cpu_time": lambda: 0.0} | options)


def bits(history):
    state = history.state
    return json_line(sample(state.simulation)), state.gravity, state.traits


def advance(history, steps):
    for _ in range(steps):
        history.advance()


@pytest.fixture
def steps_taken(monkeypatch):
    taken, step = [], Simulation.step
    monkeypatch.setattr(
        Simulation, "step", lambda *given, **named: taken.append(step(*given, **named))
    )
    return taken


def eventful_run():
    """A history with every kind of command in it, and the bits at each of its steps."""
    history = history_of(LOSSY)
    script = {
        0: commands.ShiftBounce(-0.1),
        20: commands.Spawn(1),
        CLOSEST_KEYFRAMES: commands.Tilt(30),
        45: commands.Spawn(10),
        50: commands.Throw(0, (3, 4)),
        62: commands.NextFrictionLaw(),
        70: commands.Remove(1),
        80: commands.SwitchMethod(),
        95: commands.Clear(),
        100: commands.SpawnAt((3, 3), (0, 1)),
    }
    record = []
    for step in range(101):
        if step:
            history.advance()
        if step in script:
            history.do(script[step])
        record.append(bits(history))
    return history, record


def test_every_step_back_and_forward_again_has_the_same_bits():
    history, record = eventful_run()
    for step in reversed(range(100)):
        history.go_to(step)
        assert bits(history) == record[step], step
    for step in range(1, 101):
        history.advance()
        assert bits(history) == record[step], step


def test_jumps_in_any_order_have_the_same_bits():
    history, record = eventful_run()
    for step in random.Random(1).sample(range(101), 40):
        history.go_to(step)
        assert bits(history) == record[step], step


@pytest.mark.parametrize("fork", [0, 10, CLOSEST_KEYFRAMES, CLOSEST_KEYFRAMES + 1])
def test_acting_in_the_past_starts_a_new_future(fork):
    moon = commands.NextGravity()
    rewound, straight = history_of(LOSSY), history_of(LOSSY)
    end = CLOSEST_KEYFRAMES + 10
    advance(rewound, end - 5)
    rewound.do(commands.Clear())
    advance(rewound, 10)
    rewound.go_to(fork)
    advance(straight, fork)
    for history in (rewound, straight):
        history.do(moon)
        assert history.latest == fork
        advance(history, end - fork)
    for step in (end, end - 4, fork + 1, fork, 0):
        rewound.go_to(step)
        straight.go_to(step)
        assert bits(rewound) == bits(straight)


def test_the_past_reaches_over_a_minute_and_then_stops_growing():
    history = history_of(DRIFT)
    advance(history, PAST_STEPS + 2 * CLOSEST_KEYFRAMES)
    full = history.nbytes
    advance(history, 3 * CLOSEST_KEYFRAMES)
    assert history.nbytes == full
    history.go_to(0)
    assert 60 * 60 <= PAST_STEPS <= history.latest - history.now <= PAST_STEPS + 60


def test_a_large_scene_keeps_a_shorter_past_within_the_cap():
    state = State.start(crowd(500))
    cap = 5 * state.simulation.nbytes
    slow_machine = itertools.count(step=LONGEST_REPLAY / 10).__next__
    history = History(state, memory_cap=cap, cpu_time=slow_machine)
    for _ in range(200):
        history.advance()
        assert history.nbytes <= cap
    assert 150 < history.earliest < 190
    while history.now > history.earliest:
        history.go_to(history.now - 1)
        assert history.nbytes <= cap


def test_each_step_back_replays_little_however_far_apart_the_keyframes_are(steps_taken):
    history = history_of(DRIFT, cpu_time=lambda: len(steps_taken) * QUICK_REPLAY / 3.5)
    advance(history, 2 * CLOSEST_KEYFRAMES + 50)
    for step in reversed(range(history.now)):
        before = len(steps_taken)
        history.go_to(step)
        assert len(steps_taken) - before <= 4
        for _ in range(3):  # as often as it fits between the repeats of a held key
            history.prepare()
    assert not history.prepare()


def test_preparing_ends_when_there_is_no_room_for_it(steps_taken):
    state = State.start(crowd(50))
    cap = 3 * state.simulation.nbytes
    history = History(state, cap, cpu_time=lambda: len(steps_taken) * QUICK_REPLAY)
    advance(history, 40)
    assert not all(history.prepare() for _ in range(10))
    assert history.nbytes <= cap


def test_a_replay_has_the_same_bits_and_leaves_the_present_alone():
    history, record = eventful_run()
    for state in history.replay(55):
        assert json_line(sample(state.simulation)) == record[state.simulation.steps][0]
    assert (state.simulation.steps, bits(history)) == (55, record[-1])

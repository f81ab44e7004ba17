"""The games can be won by skill over a slow link, and seldom by luck."""

import random
from collections import deque

import numpy as np
import pytest

from termbounce import load
from termbounce.sandbox.referee import begin_game
from termbounce.sandbox.state import State

LAG = 6  # steps from a key to the world: a link of 100 ms


def ball_in(simulation):
    return simulation.ball(simulation.next_id - 1)


def flipping(simulation, chance):
    """Flips when the ball is about to be over a flipper, with a person's error of timing."""
    while True:
        lead, reach = chance.gauss(0.1, 0.06), chance.uniform(1, 2.7)
        while True:
            ball = ball_in(simulation)
            soon = ball.position + lead * ball.velocity - 7
            is_over = abs(soon.real) < reach and 1.5 < soon.imag < 2.7 + 0.44 * abs(soon.real)
            if is_over and ball.velocity.imag < 0.5:
                break
            yield None
        yield "left" if soon.real < 0 else "right"
        yield from [None] * 30


def steering(simulation, chance):
    """Taps toward a rough guess at where the ball will come down."""
    while True:
        ball, [paddle] = ball_in(simulation), simulation.moving_surfaces()
        fall = (3.3 - ball.position.imag) / ball.velocity.imag if ball.velocity.imag < 0 else 0.2
        ahead = ball.position.real + ball.velocity.real * np.clip(fall, 0, 1)
        miss = 16 - abs(16 - abs(ahead)) + chance.gauss(0, 0.5) - (8 + paddle.offset.real)
        if abs(miss) > 0.9:
            yield "left" if miss < 0 else "right"
            yield from [None] * 10
        else:
            yield None


def mashing(simulation, chance):
    while True:
        yield chance.choice(["left", "right"]) if chance.random() < 0.04 else None


def wins(name, player, seed):
    """Play a game, which must come to an end with a ball that the eye can always follow."""
    begin_game(state := State.start(load(name)))
    simulation, link = state.simulation, deque([None] * LAG)
    keys = player(simulation, random.Random(seed))
    while not state.game.outcome:
        assert simulation.time < 300
        ball = ball_in(simulation)
        assert ball is None or abs(ball.velocity) < 25
        link.append(ball and next(keys))
        if arrived := link.popleft():
            simulation.press(arrived)
        state.step()
    return state.game.outcome == "won"


@pytest.mark.parametrize(("name", "player"), [("pinball", flipping), ("breakout", steering)])
def test_skill_wins_a_game_over_a_slow_link_and_luck_seldom_does(name, player):
    skill, luck = (sum(wins(name, each, seed) for seed in range(16)) for each in (player, mashing))
    assert skill >= 6
    assert luck <= 3


@pytest.mark.parametrize("name", ["pinball", "breakout"])
def test_the_drains_lie_on_the_table(name):
    scene = load(name)
    corners = np.array([drain.region for drain in scene.drain])
    assert ((corners >= 0) & (corners <= scene.world.size)).all()


@pytest.mark.parametrize("name", ["pinball", "breakout"])
def test_left_alone_it_is_lost_shortly_before_it_repeats(name):
    begin_game(state := State.start(load(name)))
    while not state.game.outcome and state.simulation.time < state.scene.view.repeat:
        state.step()
    assert state.game.outcome == "lost"
    assert state.scene.view.repeat - state.simulation.time < 6

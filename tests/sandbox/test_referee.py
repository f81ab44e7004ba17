"""Points, lives and endings."""

import math

import pytest

from termbounce import World
from termbounce.sandbox.referee import SERVE_STEPS
from termbounce.scene.loading import parse
from tests.sandbox.scenes import Watched
from tests.ui.driving import in_event_loop, playing, until, words

# Each second the ball meets something: the bell, the gate twice over, and at last the pit.
ALLEY = """
world.gravity = [0, 0]
ball = [{position = [8, 4], velocity = [1, 0], restitution = 1, name = "red"}]
wall = [{points = [[9.25, 3], [9.25, 5]], name = "bell"},
        {points = [[1, 1], [2, 1]], motion = {drive = "steer", shift = [1, 0], period = 1}}]
gate = [{points = [[7, 3], [7, 5]], name = "line"}]
drain = [{region = [[0, 3], [5.99, 5]], name = "pit"}]
[game]
points = [{name = "bell", value = 10}, {name = "line", value = 100}, {name = "red", value = -1}]
"""
DRAINED = math.ceil(60 * 4.01)  # steps: 1 m out, and 3.01 m back


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)


def standing(sandbox, step):
    sandbox.travel(step - sandbox.history.now)
    game = sandbox.state.game
    return game.score, game.lives, game.outcome


def test_a_lost_ball_is_served_again_while_lives_last_and_rewind_takes_it_all_back():
    sandbox = Watched(parse(ALLEY + 'lives = 2\nlose = "pit"'))
    assert standing(sandbox, DRAINED - 1) == (110, 2, None)
    assert standing(sandbox, DRAINED) == (109, 1, None)
    assert standing(sandbox, 2 * DRAINED + SERVE_STEPS - 1) == (219, 1, None)
    assert standing(sandbox, 4 * DRAINED) == (218, 0, "lost")
    assert sandbox.simulation.count == 0
    assert standing(sandbox, 90) == (10, 2, None)


@pytest.mark.parametrize(
    ("rules", "score", "outcome"),
    [
        ('win = "bell"', 10, "won"),
        ("goal = 50", 110, "won"),
        ("goal = 500", 109, "lost"),
        ("goal = 50\nseconds = 2", 10, "lost"),
        ("seconds = 2", 10, "won"),
    ],
)
def test_the_score_stops_at_the_ending(rules, score, outcome):
    assert standing(Watched(parse(ALLEY + rules)), 400) == (score, None, outcome)


def test_only_the_app_plays_the_game():
    world = World(parse(ALLEY + 'lives = 2\nlose = "pit"'))
    world.run(6)
    assert len(world.ids) == 0


@in_event_loop
async def test_the_arrows_steer_and_enter_plays_again():
    async with playing(parse(ALLEY + 'win = "bell"')) as (app, pilot):
        await pilot.press("right", "up", "l", "l")
        simulation = app.sandbox.simulation
        assert (simulation.moving_surfaces()[0].offset, simulation.gravity) == (0.25, 0)
        assert all(text in words(app.playground.canvas) for text in ("W I N", "10 points"))
        await pilot.press("enter")
        assert (app.sandbox.simulation.time, app.sandbox.state.game.score) == (0, 0)


def test_a_resize_leaves_the_serve_where_it_is_written():
    sandbox = Watched(parse("world.stretch = true\nball = [{position = [8, 4]}]\ngame.seconds = 9"))
    sandbox.travel(30)
    sandbox.reshape(3.0)
    assert sandbox.simulation.scene.ball[0].position == (8, 4)


@in_event_loop
async def test_rewind_counts_from_the_ending():
    async with playing(parse(ALLEY + 'lose = "pit"')) as (app, pilot):
        app.sandbox.travel(DRAINED + 600)
        await pilot.press("j")
        assert (app.sandbox.history.now, app.sandbox.state.game.outcome) == (DRAINED - 60, None)


@pytest.mark.parametrize(("text", "waits"), [(ALLEY, True), (ALLEY.split("[game]")[0], False)])
@in_event_loop
async def test_only_a_game_waits_behind_a_dialog(text, waits):
    async with playing(parse(text), paused=False) as (app, pilot):
        for key in "question_mark", "ctrl+p", "o":
            await pilot.press(key)
            await until(lambda: len(app.screen_stack) > 1 and app.sandbox.is_stopped == waits)
            await pilot.press("escape")
            await until(lambda: app.screen is app.playground and not app.sandbox.is_stopped)

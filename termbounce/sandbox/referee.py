"""Plays a scene's `[game]`: it turns events into points, lost lives and an ending."""

from collections import Counter
from typing import NamedTuple

from termbounce.physics.records import Event
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.effects import KeepAwake
from termbounce.sandbox.state import Standing, State
from termbounce.scene.schema import Body, Game

SERVE_STEPS = 50  # from the loss of a ball to the next


def begin_game(state: State) -> None:
    """Nothing, if the scene is no game."""
    rules = state.simulation.scene.game
    if rules != Game():
        lives = rules.lives if rules.lose else None
        state.game = Standing(0, lives, rules.goal, rules.seconds)
        state.referee = Referee(rules)
        state.simulation.is_recording = True
        if rules.seconds:
            state.effects["timer"] = KeepAwake()


class Serve(NamedTuple):
    body: Body
    step: int

    def act(self, state: State) -> bool:
        if state.simulation.steps < self.step:
            return True
        if state.simulation.count < state.most_bodies:
            state.simulation.add_balls([self.body])
        return False


class Referee:
    def __init__(self, rules: Game) -> None:
        self._rules = rules
        self._points: Counter[str] = Counter()
        for award in rules.points:
            self._points[award.name] += award.value

    def act(self, state: State) -> bool:
        for event in state.simulation.events:
            self._judge(event, state)
        game = state.game
        assert game
        if game.seconds_left is not None and not game.outcome:
            left = game.seconds_left - state.dt
            game = game._replace(seconds_left=left if left > state.dt / 2 else 0.0)
        if not game.outcome and (game.seconds_left == 0 or _is_played_out(state)):
            has_aim = self._rules.win or self._rules.goal is not None
            game = game._replace(outcome="lost" if has_aim else "won")
        if game.outcome:
            state.effects.pop("timer", None)
            state.game_ended_at = state.simulation.steps
        state.game = game
        return not game.outcome

    def _judge(self, event: Event, state: State) -> None:
        rules, game, names = self._rules, state.game, _names_in(event, state.simulation)
        assert game
        if game.outcome or not names:
            return
        game = game._replace(score=game.score + sum(self._points[name] for name in names))
        if rules.win in names or (rules.goal is not None and game.score >= rules.goal):
            game = game._replace(outcome="won")
        elif rules.lose in names and game.lives:
            game = game._replace(lives=game.lives - 1, outcome=None if game.lives > 1 else "lost")
            if event.kind == "drain" and not game.outcome:
                _serve_again(event, state)
        state.game = game


def _names_in(event: Event, simulation: Simulation) -> set[str]:
    """What was hit, crossed or entered. A body counts when another hits it, or it is drained."""
    if event.kind == "tunnel":
        return set()
    names = {event.against or ""}
    if event.kind == "drain" or event.other is not None:
        labels = (label for label in (event.label, event.other_label) if label is not None)
        names.update(simulation.labels[label].name for label in labels)
    return names - {""}


def _serve_again(event: Event, state: State) -> None:
    simulation = state.simulation
    label = simulation.labels[event.label]
    for body in simulation.scene.bodies:
        if (body.name, body.color) == label:
            state.effects["serve", event.ball] = Serve(body, simulation.steps + SERVE_STEPS)
            return


def _is_played_out(state: State) -> bool:
    """Whether the last body has just been drained, and no other is coming."""
    simulation = state.simulation
    if simulation.count or simulation.scene.emitter or not simulation.events:
        return False
    return not any(isinstance(effect, Serve) for effect in state.effects.values())

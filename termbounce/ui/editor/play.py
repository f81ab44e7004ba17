"""What has been played in the running world, and the question of what to do with it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from textual.app import App

from termbounce.moment import Moment, moment_of, start_of
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.state import State

LateMoment = Callable[[], Moment]  # worked out in a thread, if it turns out to be wanted


class Play:
    """Watches a sandbox for changes that no file has: commands, and sliders that were moved."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._params = sandbox.scene.params  # as the scene was opened
        self.on_change()
        sandbox.watchers.append(self)

    @property
    def is_changed(self) -> bool:
        """A program's world may hold what no table does."""
        sandbox = self._sandbox
        return sandbox.is_touched or sandbox.script is not None or self._has_moved_sliders

    @property
    def _has_moved_sliders(self) -> bool:
        return self._sandbox.state.scene.params != self._params

    def on_start(self, is_new_scene: bool) -> None:
        if is_new_scene:
            self._params = self._sandbox.scene.params
        self.on_change()

    def on_step(self) -> None:
        pass

    def on_change(self) -> None:
        sandbox = self._sandbox
        has_commands = sandbox.is_touched or sandbox.history.has_commands_ahead
        self.is_unsaved = has_commands or self._has_moved_sliders

    def now(self) -> LateMoment:
        return _moment_of(self._sandbox.state)

    def worth_keeping(self) -> LateMoment:
        """This moment or, if only sliders have moved, the start.

        Where a rewind has gone back past a change, the latest moment stands in for this one.
        """
        history, state = self._sandbox.history, self._sandbox.state
        if history.has_commands_ahead:
            *_, state = history.replay(history.latest)
        return _moment_of(state) if self._sandbox.is_touched else partial(start_of, state.scene)

    def ask(
        self,
        app: App[Any],
        verb: str,
        with_play: Callable[[LateMoment], None],
        as_written: Callable[[], None],
    ) -> None:
        """Let the user choose the version to edit or to save."""
        from termbounce.ui.editor.dialogs import Question

        def answered(answer: str | None) -> None:
            if answer == "w":
                as_written()
            elif answer:
                with_play(then if answer == "m" else partial(start_of, scene))

        # Time runs on behind the question.
        then, scene = self.now(), self._sandbox.state.scene
        answers = {"m": "This moment"}
        if self._has_moved_sliders:
            sliders = {"s": "Sliders only"}
            answers = answers | sliders if self._sandbox.is_touched else sliders | answers
        loss = "drops your play" if verb == "Edit" else "leaves your play out"
        message = (
            f"You have changed this world. {verb} it as it is at this moment, "
            f"or the scene as it was written, which {loss}?"
        )
        app.push_screen(Question(verb, message, answers | {"w": "As written"}), answered)


def _moment_of(state: State) -> LateMoment:
    return partial(moment_of, state.simulation.copy(), is_refereed=True)

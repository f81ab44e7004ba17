"""The main screen: the canvas and its panels, with the keys and the passing of time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.timer import Timer

from termbounce import compiled
from termbounce.sandbox.aiming import KeyAim
from termbounce.sandbox.commands import RefusalError
from termbounce.scene.errors import SceneError
from termbounce.ui.actions import ACTIONS, WHILE_AIMING, WHILE_STEERING
from termbounce.ui.held_keys import HeldKeys
from termbounce.ui.hints import hints_for
from termbounce.ui.owner import Owner
from termbounce.ui.panel_screen import PanelScreen
from termbounce.ui.runner import Runner
from termbounce.ui.sandbox_widget import SandboxWidget

ADVICE_SECONDS = 15.0  # that a toast stays
RESIZE_WAIT = 0.15  # s
NOT_IN_PALETTE = ("palette", "edit", "save")  # the palette itself, and what the editor brings
ARROWS = ("left", "right", "up", "down")
QUIT_KEYS = ("q", "ctrl+c")


class Playground(PanelScreen):
    # With priority, a key is done before the next is read.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(action.keys, f"press('{action.id}')", action.title, id=action.id, priority=True)
        for action in ACTIONS.values()
        if action.keys
    ]

    def __init__(self, owner: Owner) -> None:
        super().__init__(owner)
        self.held_keys = HeldKeys()
        self._steps_owed = 0  # by presses of the keys for time that came faster than they are done
        self._refitting: Timer | None = None
        self._told_trouble: str | None = None
        self._owes_advice = not compiled.is_compiled()
        self._runner = Runner(
            self.sandbox,
            owner.options.fps,
            show_picture=self.canvas.invalidate,
            show_readouts=self.show_readouts,
            repeat=partial(self.change, owner.repeat_scene),
        )

    def on_mount(self) -> None:
        self._fitted_to = self.app.size
        self.change(self.refit)  # the window may have changed since the app was made
        self.watch(self.app, "link_status", self.sidebar.invalidate, init=False)
        self.run_worker(self.keep_time())

    async def keep_time(self) -> None:
        await self._runner.run()

    def on_resize(self) -> None:
        """A window that is being dragged goes through many sizes. Only the last one counts."""
        if self._refitting:
            self._refitting.stop()
        self._refitting = self.set_timer(RESIZE_WAIT, self._refit_if_shown)

    def _refit_if_shown(self) -> None:
        """A redraw counts as a resize too, and must not cost the world its past."""
        if self.is_current and not self.owner.is_editing and self.app.size != self._fitted_to:
            self._fitted_to = self.app.size
            self.change(self.refit)

    def on_screen_suspend(self) -> None:
        self.change(self.canvas.drop)

    def on_screen_resume(self) -> None:
        self.arrange_panels()
        self.show_changes()

    def on_sandbox_widget_request(self, request: SandboxWidget.Request) -> None:
        self.change(request.change)

    def action_press(self, action_id: str) -> None:
        if not self.held_keys.is_backlog(action_id):
            self._travel_as_owed()
            with self.held_keys.handling(action_id):
                if meant := self._meant_by_key(action_id):
                    self.perform(meant)
        elif steps := ACTIONS[action_id].steps:
            self._steps_owed += steps
            self.app.call_later(self._travel_as_owed)

    def _meant_by_key(self, action_id: str) -> str | None:
        """In a game the arrows steer, and at its end enter plays again."""
        state = self.sandbox.state
        if not state.game or self.canvas.hand.aim:
            return action_id
        if state.game.outcome and action_id == "throw":
            return "restart"
        if action_id in WHILE_STEERING and state.controls:
            return None if state.game.outcome else WHILE_STEERING[action_id]
        return action_id

    def perform(self, action_id: str) -> None:
        action, aim = ACTIONS[action_id], self.canvas.hand.aim
        if isinstance(aim, KeyAim) and action_id in WHILE_AIMING:
            self.change(partial(WHILE_AIMING[action_id], aim))
            return
        if aim and not action.keeps_aim:
            self.canvas.drop()
        self.change(partial(action.perform, self))

    def key_escape(self) -> None:
        self.change(self.canvas.put_down)

    def offer_to_script(self, event: events.Key) -> bool:
        """Returns whether the key was the script's: an arrow, or one that it acted on."""
        sandbox, script = self.sandbox, self.sandbox.script
        if not script or not script.on_key or event.key in QUIT_KEYS or self.canvas.hand.aim:
            return False
        is_plain = event.is_printable and event.key != "space"
        revision = sandbox.revision
        is_claimed = script.offer_key(
            event.character if is_plain and event.character else event.key
        )
        self.show_changes()
        return is_claimed or sandbox.revision != revision or event.key in ARROWS

    def commands(self) -> Iterator[SystemCommand]:
        """For the command palette."""
        for action in ACTIONS.values():
            if action.id not in NOT_IN_PALETTE and self.viewer.may(action.needs):
                key = f"Key: {action.key_label}" if action.keys else ""
                yield SystemCommand(action.title, key, partial(self.perform, action.id))

    def change(self, change: Callable[[], object]) -> None:
        """Make a change and show its result, or the reason why it could not be made."""
        try:
            change()
        except (RefusalError, SceneError) as refusal:
            self.owner.refuse(str(refusal))
        self.show_changes()

    def show_changes(self) -> None:
        if self.viewer.may("host"):
            self.sandbox.hold(self._must_wait)
        self.canvas.invalidate()
        self.show_readouts()
        self.owner.note_change()
        self._runner.wake()

    @property
    def _must_wait(self) -> bool:
        """A game also waits behind a dialog, where nobody could play it."""
        script = self.sandbox.script
        is_game = self.sandbox.state.game or (script and script.has_callbacks)
        is_covered = self.app.screen_stack[-1:] != [self]
        is_away = self.owner.is_editing or self.owner.is_suspended
        return bool(is_away or self.canvas.hand.aim or (is_game and is_covered))

    def _travel_as_owed(self) -> None:
        steps, self._steps_owed = self._steps_owed, 0
        if steps:
            self.change(partial(self.sandbox.skip, steps))

    def show_readouts(self) -> None:
        self.header.scene_name = self.owner.scene_name
        self.header.is_unsaved = self.owner.has_unsaved_edits
        self.header.tool = self.canvas.hand.tool
        self.key_bar.show(hints_for(self.canvas, self.panels.plots))
        for widget in (self.header, self.sidebar, self.plots):
            widget.invalidate()
        if (trouble := self.sandbox.trouble) and trouble != self._told_trouble:
            self.notify(trouble, severity="error", timeout=ADVICE_SECONDS)
        self._told_trouble = trouble or self._told_trouble
        if self._owes_advice and self.sandbox.clock.is_slowed:
            self._owes_advice = False
            advice = f"termbounce is not compiled, and so is slow: {compiled.cure()}."
            self.notify(advice, severity="warning", timeout=ADVICE_SECONDS)

"""What all dialogs have in common, and Textual's own, made fit for a slow link."""

from typing import TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

Result = TypeVar("Result")


class Popup(ModalScreen[Result]):
    async def on_event(self, event: events.Event) -> None:
        """One that is closed before it has opened has no widgets to set up."""
        if not isinstance(event, events.Mount) or self in self.app.screen_stack:
            await super().on_event(event)

    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        """A double click can ask twice. Only the first time counts."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


class TextLine(Input):
    """Its cursor does not blink, so a dialog that waits sends nothing."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        super().__init__(text, placeholder, compact=True)
        self.cursor_blink = False


def can_move_in(options: OptionList) -> bool:
    """Paging through a list that has no room on the screen crashes Textual."""
    return bool(options.option_count and options.scrollable_content_region)


class QuietPalette(CommandPalette, Popup[None]):
    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False  # blinking would keep an idle link busy

    def on_screen_suspend(self) -> None:
        """A search that ended while its widgets were being removed would crash Textual."""
        if self not in self.app.screen_stack:
            self.disable_messages(Input.Changed)
            self.workers.cancel_node(self)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_list" or can_move_in(self.query_one(OptionList))

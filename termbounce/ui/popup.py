"""What all dialogs have in common."""

from typing import TypeVar

from textual.await_complete import AwaitComplete
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

Result = TypeVar("Result")


class Popup(ModalScreen[Result]):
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

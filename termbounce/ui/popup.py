"""What the help, the picker and the command palette have in common."""

from typing import TypeVar

from textual.await_complete import AwaitComplete
from textual.screen import ModalScreen
from textual.widgets import OptionList

Result = TypeVar("Result")


class Popup(ModalScreen[Result]):
    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        """A double click or keys typed ahead can ask twice. Only the first time counts."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


def can_move_in(options: OptionList) -> bool:
    """Paging through a list that has no room on the screen crashes Textual."""
    return bool(options.option_count and options.scrollable_content_region)

"""The editor's small dialogs. Esc always takes the way out that changes nothing."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Input, OptionList, Static

from termbounce.editing.destination import destination
from termbounce.scene.errors import SceneError
from termbounce.text import printable
from termbounce.ui.popup import Popup, TextLine

Answer = TypeVar("Answer")

ROOMY = 74  # columns from which a form has its hints, and the help two columns


class Dialog(Popup[Answer | None]):
    CSS_PATH = Path(__file__).with_name("dialogs.tcss")
    SCOPED_CSS = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (ROOMY, "-roomy")]  # noqa: RUF012
    DEFAULT_CLASSES = "editor-dialog"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel")]

    def action_cancel(self) -> None:
        self.dismiss(None)


def frame(title: str, keys: str = "") -> VerticalScroll:
    box = VerticalScroll(classes="frame", can_focus=False)
    box.border_title, box.border_subtitle = Content(title), Content(keys)
    return box


def explanation(error: SceneError) -> str:
    """An error as a sentence, for where the file and the place go without saying."""
    text = str(SceneError(error.problem, cure=error.cure))
    return text[:1].upper() + text[1:]


class Question(Dialog[str]):
    """Gives the key of the answer chosen. The first answer, which Enter picks, must be safe."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,up", "app.focus_previous"),
        Binding("right,down", "app.focus_next"),
    ]

    def __init__(
        self, title: str, message: str, answers: Mapping[str, str], escape: str = "Cancel"
    ) -> None:
        super().__init__()
        self._title, self._message, self._answers, self._escape = title, message, answers, escape

    def compose(self) -> ComposeResult:
        with frame(self._title):
            yield Static(self._message, markup=False)
            with Horizontal(classes="answers"):
                for key, label in {**self._answers, "esc": self._escape}.items():
                    yield Button(
                        Content.assemble((key, "bold"), " ", label), name=key, compact=True
                    )

    def on_key(self, event: events.Key) -> None:
        if event.key in self._answers:
            self.dismiss(event.key)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name if event.button.name in self._answers else None)


class Menu(Dialog[int]):
    """Gives the row of the line chosen."""

    def __init__(self, title: str, lines: Iterable[str]) -> None:
        super().__init__()
        self._title, self._lines = title, [Content(printable(line)) for line in lines]

    def compose(self) -> ComposeResult:
        with frame(self._title, "↑↓ choose · enter open · esc cancel"):
            yield OptionList(*self._lines, compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class FileNameDialog(Dialog[Path]):
    def __init__(self, name: str, problem: str = "") -> None:
        super().__init__()
        self._typed, self._problem = printable(name), problem

    def compose(self) -> ComposeResult:
        with frame("Save as", "enter save · esc cancel"):
            yield Static("File name", classes="hint")
            yield TextLine(self._typed)
            yield Static(self._problem, markup=False, classes="problem")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(destination(event.value))
        except SceneError as error:
            self.query_one(".problem", Static).update(explanation(error))

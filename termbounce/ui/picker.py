"""The scene picker: demos with their descriptions, and files by path."""

from itertools import groupby
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from termbounce.scene.demos import demos
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load, locate
from termbounce.scene.schema import Scene
from termbounce.text import path_text, printable
from termbounce.ui.popup import Popup, TextLine, can_move_in
from termbounce.ui.scene_choices import Choice, choices


class Picker(Popup[tuple[Scene, Path] | None]):
    """Typing narrows the list. A scene that does not load leaves the picker open, saying why."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel", id="cancel-picker"),
        Binding("tab", "complete", "Complete the name", id="complete-name"),
        Binding("up", "move('cursor_up')", "Previous", id="previous-choice"),
        Binding("down", "move('cursor_down')", "Next", id="next-choice"),
        Binding("pageup", "move('page_up')", "Page up", id="earlier-choices"),
        Binding("pagedown", "move('page_down')", "Page down", id="later-choices"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._demos = demos()
        self._lines: list[Choice | None] = []  # None for a heading
        self._listed_for: str | None = None
        self._input = TextLine(placeholder="Type a demo's name or a file's path")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._note = Static(id="note", markup=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Open a scene"
            dialog.border_subtitle = "↑↓ choose · tab complete · enter open · esc cancel"
            yield from (self._input, self._list, self._note)

    def on_mount(self) -> None:
        self._list_choices()

    def on_input_changed(self) -> None:
        self._list_choices()

    def on_input_submitted(self) -> None:
        self._list_choices()
        if self._highlighted:
            self._choose(self._highlighted)
        elif self._input.value:
            self._open(self._input.value.strip())

    def on_option_list_option_selected(self) -> None:
        if self._highlighted:
            self._choose(self._highlighted)

    async def action_move(self, movement: str) -> None:
        if can_move_in(self._list):
            await self._list.run_action(movement)
            if self._list.highlighted in (None, 1):  # paging up can end on the first heading
                self._list.action_first()
                self._list.scroll_home(animate=False)
            self._describe_highlighted()

    def action_complete(self) -> None:
        self._list_choices()
        if self._highlighted:
            self._input.value = path_text(self._highlighted.name)
            self._input.cursor_position = len(self._input.value)

    @property
    def _highlighted(self) -> Choice | None:
        return None if self._list.highlighted is None else self._lines[self._list.highlighted]

    def _list_choices(self) -> None:
        typed = self._input.value.strip()
        if typed == self._listed_for:
            return
        self._listed_for = typed
        found = choices(typed, self._demos)
        width = max((cell_len(path_text(choice.name)) for choice in found), default=0) + 2
        self._lines, options = [], []
        for topic, group in groupby(found, key=lambda choice: choice.topic):
            if topic:
                self._lines.append(None)
                options.append(Option(Content(topic), disabled=True))
            for choice in group:
                self._lines.append(choice)
                options.append(Option(_line_for(choice, width)))
        self._list.set_options(options)
        best = next(
            (choice for choice in found if choice.name == typed), found[0] if found else None
        )
        self._list.highlighted = self._lines.index(best) if best else None
        self._describe_highlighted()

    def _describe_highlighted(self) -> None:
        description = self._highlighted.description if self._highlighted else ""
        self._note.remove_class("-error").update(printable(description))

    def _choose(self, choice: Choice) -> None:
        if choice.is_folder:
            self.action_complete()
        else:
            self._open(choice.target)

    def _open(self, name_or_path: str) -> None:
        try:
            opened = load(name_or_path), locate(name_or_path)
        except SceneError as error:
            self._note.add_class("-error").update(str(error))
        else:
            self.dismiss(opened)


def _line_for(choice: Choice, name_width: int) -> Content:
    name = path_text(choice.name)
    padded = f" {name}{' ' * (name_width - cell_len(name))}"
    return Content.assemble((padded, "bold"), printable(choice.description))

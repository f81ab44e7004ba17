"""The scene picker: demos with a live preview, and files by path."""

import asyncio
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from termbounce.options import AppOptions
from termbounce.render.cells import Cells
from termbounce.render.viewport import canvas_aspect
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.demos import demos
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load, locate
from termbounce.scene.schema import Scene
from termbounce.text import path_text, printable
from termbounce.ui.canvas import Canvas
from termbounce.ui.popup import Popup, TextLine, can_move_in
from termbounce.ui.runner import Runner
from termbounce.ui.scene_choices import FILES, Choice, choices

LINGERING = 0.12  # s on a demo before it starts, so that a held key passes the others quickly
PREVIEW_FPS = 20


class Preview(Canvas):
    """A demo that plays in a world of its own."""

    def __init__(self, options: AppOptions) -> None:
        super().__init__(Viewer(Sandbox(Scene()), role="watch"), options.cell_aspect)
        self.disabled = True  # to the mouse
        self._options = options
        self._target: str | None = None
        self._is_playing = False

    def show(self, target: str | None) -> None:
        if target != self._target:
            self._target, self._is_playing = target, False
            self.invalidate()
            self._play()

    def draw(self, width: int, height: int) -> Cells:
        return super().draw(width, height) if self._is_playing else Cells(width, height)

    @work(exclusive=True)
    async def _play(self) -> None:
        await asyncio.sleep(LINGERING)
        if self._target is None or not self.size:
            return
        sandbox, aspect = self.sandbox, canvas_aspect(*self.size, self._options.cell_aspect)
        with suppress(SceneError):  # opening it will say why
            sandbox.load(load(self._target), aspect)
            self.viewer.select(None)
            self._is_playing = True
            self.invalidate()
            await Runner(
                sandbox,
                min(self._options.fps, PREVIEW_FPS),
                show_picture=self.invalidate,
                show_readouts=lambda: None,
                repeat=lambda: sandbox.restart(aspect),
            ).run()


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

    def __init__(self, options: AppOptions) -> None:
        super().__init__()
        self._demos = demos()
        self._lines: list[Choice | None] = []  # None for a heading
        self._listed_for: str | None = None
        self._input = TextLine(placeholder="Type a demo's name or a file's path")
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._preview = Preview(options)
        self._note = Static(id="note", markup=False)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Open a scene"
            dialog.border_subtitle = "↑↓ choose · tab complete · enter open · esc cancel"
            yield from (self._input, Horizontal(self._list, self._preview), self._note)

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
        self._lines, options = [], []
        for topic, group in groupby(found, key=lambda choice: choice.topic):
            if topic:
                self._lines.append(None)
                options.append(Option(Content(topic), disabled=True))
            for choice in group:
                self._lines.append(choice)
                options.append(Option(Content(f" {path_text(choice.name)}")))
        self._list.set_options(options)
        best = next(
            (choice for choice in found if choice.name == typed), found[0] if found else None
        )
        self._list.highlighted = self._lines.index(best) if best else None
        self._describe_highlighted()

    def _describe_highlighted(self) -> None:
        choice = self._highlighted
        self._note.remove_class("-error").update(printable(choice.description if choice else ""))
        is_demo = choice is not None and choice.topic != FILES
        self._list.set_class(not is_demo, "-alone")
        self._preview.show(choice.target if choice and is_demo else None)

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

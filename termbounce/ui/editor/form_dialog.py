"""The dialog in which exact values are typed."""

from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Static

from termbounce.editing.draft import Draft
from termbounce.editing.fields import FIELD_WIDTH, Field
from termbounce.editing.forms import Form
from termbounce.scene.errors import SceneError
from termbounce.text import printable
from termbounce.ui.editor.dialogs import Dialog, explanation, frame
from termbounce.ui.popup import TextLine


class Choice(Widget, can_focus=True):
    """A few words on one line, of which one is chosen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,space", "shift(1)"),
        Binding("left", "shift(-1)"),
        Binding("enter", "screen.submit"),
    ]
    value = reactive("", init=False)

    class Changed(Message):
        pass

    def __init__(self, field: Field, value: str) -> None:
        super().__init__()
        self._choices = field.choices
        self.set_reactive(Choice.value, value)

    def render(self) -> Content:
        words = (
            (f"● {word}  ", "bold") if word == self.value else (f"○ {word}  ", "dim")
            for word in self._shown()
        )
        return Content.assemble(*words)

    def watch_value(self) -> None:
        self.post_message(self.Changed())

    def action_shift(self, direction: int) -> None:
        index = self._choices.index(self.value) + direction
        self.value = self._choices[index % len(self._choices)]

    def on_click(self, event: events.Click) -> None:
        if self._shown() == self._choices:
            words_before = self.render().plain[: event.x].count("  ")
            self.value = self._choices[min(words_before, len(self._choices) - 1)]
        else:
            self.action_shift(1)

    def _shown(self) -> tuple[str, ...]:
        """Only the chosen word, if there is no room for all."""
        fits = len("  ○ ".join(("", *self._choices)).strip()) <= self.size.width
        return self._choices if fits else (self.value,)


class FormDialog(Dialog[Draft]):
    # With priority, or the frame would take the arrows to scroll itself.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,shift+tab", "app.focus_previous", priority=True),
        Binding("down,tab", "app.focus_next", priority=True),
    ]

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form = form
        self._shown = {key: printable(text) for key, text in form.texts.items()}
        self._entries: dict[str, TextLine | Choice] = {}
        self._rows: dict[str, Horizontal] = {}
        self._problems: dict[str, Static] = {}
        self._was_warned = False

    def compose(self) -> ComposeResult:
        with frame(self._form.title, "↑↓ field · enter apply · esc cancel").add_class("form"):
            shown = self._form.shown(self._form.texts)
            for field in self._form.fields:
                self._entries[field.key] = self._entry_for(field)
                self._problems[field.key] = Static(markup=False, classes="problem at-field")
                with Horizontal(classes="field") as row:
                    self._rows[field.key], row.display = row, field in shown
                    row.set_class(len(self._shown[field.key]) > FIELD_WIDTH, "-long")
                    yield Static(field.label, classes="label")
                    yield self._entries[field.key]
                    if field.hint:
                        yield Static(field.hint, classes="hint")
                yield self._problems[field.key]

    def on_input_submitted(self) -> None:
        self.action_submit()

    def on_input_changed(self, event: Input.Changed) -> None:
        """A problem goes as soon as it is put right, but a half-typed value raises none."""
        self._was_warned = False
        if row := event.input.parent:  # A long expression takes the hint's room.
            row.set_class(len(event.value) > FIELD_WIDTH, "-long")
        if event.input.has_focus and any(line.display for line in self._problems.values()):
            with suppress(SceneError):
                self._show(self._form.warnings(self._form.filled(self._texts())), are_warnings=True)

    def on_choice_changed(self) -> None:
        shown = self._form.shown(self._texts())
        for field in self._form.fields:
            self._rows[field.key].display = field in shown
        self._was_warned = False
        self._check()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for row in self.query(".field"):
            row.set_class(row is event.widget.parent, "-current")
        self._check()

    def action_submit(self) -> None:
        result = self._check()
        if isinstance(result, SceneError):
            self._entries[result.place].focus()
            self.call_after_refresh(self._problems[result.place].scroll_visible)
        else:
            self.dismiss(result)

    def action_cancel(self) -> None:
        """One Esc may be a stray piece of a terminal's reply, so it never drops typed values."""
        if self._was_warned or self._texts() == self._form.texts:
            self.dismiss(None)
        else:
            self._was_warned = True
            warning = Content("enter applies the changes · esc again drops them")
            self.query_one(".frame").border_subtitle = warning

    def _entry_for(self, field: Field) -> TextLine | Choice:
        text = self._shown[field.key]
        if field.choices:
            return Choice(field, text)
        return TextLine(text, field.blank)

    def _texts(self) -> dict[str, str]:
        """A field that was left alone stands for its true text, however that had to be shown."""
        return {
            key: self._form.texts[key] if entry.value == self._shown[key] else entry.value
            for key, entry in self._entries.items()
        }

    def _check(self) -> Draft | SceneError:
        try:
            draft = self._form.filled(self._texts())
        except SceneError as error:
            self._show([error])
            return error
        self._show(self._form.warnings(draft), are_warnings=True)
        return draft

    def _show(self, problems: Iterable[SceneError], *, are_warnings: bool = False) -> None:
        """These, in place of any that were shown."""
        for line in self._problems.values():
            line.display = False
        for problem in problems:
            line = self._problems[problem.place]
            line.update(explanation(problem))
            line.set_class(are_warnings, "-warning").display = True

"""The editor's screen: turns keys and the mouse into calls on the workbench."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, Protocol

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.screen import Screen

from termbounce.editing.document import Document
from termbounce.editing.draft import Draft
from termbounce.editing.fields import as_text
from termbounce.editing.forms import Form, ParamForm, form_for
from termbounce.editing.layout import Spot
from termbounce.editing.mouse import Mouse
from termbounce.editing.workbench import Workbench
from termbounce.scene.errors import SceneError
from termbounce.ui.editor import keys
from termbounce.ui.editor.canvas import EditorCanvas, Window
from termbounce.ui.editor.dialogs import Menu, explanation
from termbounce.ui.editor.form_dialog import FormDialog
from termbounce.ui.editor.help import EditorCommands, EditorHelp
from termbounce.ui.editor.panels import KeyRows, StatusLine, TitleBar, ValueList, invalidate_panels

WIDE = 130  # columns from which the list of values is shown
TALL = 10  # rows from which the footer is shown


class Controller(Protocol):
    """Does what concerns the file or the rest of the app."""

    @property
    def owner(self) -> Window: ...

    def leave(self) -> None: ...

    def save(self) -> None: ...

    def save_as(self) -> None: ...

    def new(self) -> None: ...

    def reload(self) -> None: ...


class EditorScreen(Screen[None]):
    CSS_PATH = Path(__file__).with_name("screen.tcss")
    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    COMMANDS: ClassVar = {EditorCommands}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012 - Textual's own type
    VERTICAL_BREAKPOINTS = [(0, "-low"), (TALL, "-tall")]  # noqa: RUF012

    def __init__(self, controller: Controller, document: Document) -> None:
        super().__init__()
        self._controller = controller
        self.bench = Workbench(document)
        self._mouse = Mouse(self.bench)
        self._status = StatusLine(self.bench)
        self._canvas = EditorCanvas(self.bench, controller.owner)

    @property
    def is_busy(self) -> bool:
        return self.bench.gesture is not None or not self.is_active

    def compose(self) -> ComposeResult:
        yield TitleBar(self.bench)
        with Horizontal():
            yield self._canvas
            yield ValueList(self.bench)
        yield self._status
        yield KeyRows(self.bench)

    def show(self, document: Document) -> None:
        """Catch up with a document that was saved, reloaded or replaced."""
        with self._acting():
            if document is not self.bench.document:
                self._canvas.show_whole()
            self.bench.open(document)

    def on_editor_canvas_pointed(self, pointed: EditorCanvas.Pointed) -> None:
        with self._acting():
            match pointed.event:
                case events.MouseDown():
                    self._mouse.press(pointed.point, pointed.reach)
                case events.MouseMove():
                    self._mouse.drag(pointed.point)
                case events.MouseUp():
                    self._mouse.release(pointed.point)
                case events.MouseScrollUp():
                    self._canvas.zoom(1, pointed.point)
                case events.MouseScrollDown():
                    self._canvas.zoom(-1, pointed.point)

    # The cursor and the view

    def action_zoom(self, steps: int) -> None:
        with self._acting():
            self._canvas.zoom(steps, self.bench.cursor)

    def action_pan(self, right: int, up: int) -> None:
        with self._acting():
            self._canvas.pan(right, up)

    def action_show_whole(self) -> None:
        with self._acting():
            self._canvas.show_whole()

    def action_step(self, right: int, up: int) -> None:
        with self._acting():
            self.bench.step(right, up)

    def action_toggle_fine(self) -> None:
        with self._acting():
            self.bench.is_fine = not self.bench.is_fine

    def action_select_next(self, direction: int) -> None:
        with self._acting():
            self.bench.select_next(direction)

    def action_select_handle(self, direction: int) -> None:
        with self._acting():
            self.bench.finish()
            self.bench.select_next_handle(direction)

    def action_let_go(self) -> None:
        with self._acting():
            if self.bench.gesture:
                self.bench.cancel()
            else:
                self.bench.tool = None
                self._status.note = "Press e to leave the editor and run the scene."

    # Edits

    def action_use(self, kind: str) -> None:
        with self._acting():
            self.bench.use(kind)

    def action_toggle_tool(self, kind: str) -> None:
        with self._acting():
            self.bench.tool = None if self.bench.tool == kind else kind
            if self.bench.tool:
                self.bench.selection = None  # or a drag from it would move it
                self._status.note = f"Click where the {kind} should go."

    def action_more_tools(self) -> None:
        self.query_one(KeyRows).turn_page()

    def action_confirm(self) -> None:
        with self._acting():
            if self.bench.gesture:
                self.bench.finish()
            else:
                spot = self.bench.chosen()[0]
                self._open_form(form_for(self.bench.document, spot), spot)

    def action_settings(self, table: str) -> None:
        with self._acting():
            self.bench.finish()
            self._open_form(form_for(self.bench.document, table))

    def action_params(self) -> None:
        def chosen(row: int | None) -> None:
            if row is not None:
                self._open_form(ParamForm(self.bench.document, (None, *params)[row]))

        with self._acting():
            self.bench.finish()
            if params := self.bench.scene.params:
                lines = [f"{each.name} = {as_text(each.value)} {each.unit}" for each in params]
                self.app.push_screen(Menu("Params", ["New param", *lines]), chosen)
            else:
                chosen(0)

    def action_move(self, whole: bool = False) -> None:
        with self._acting():
            if self.bench.gesture:
                self.bench.finish()
            else:
                self.bench.pick_up(whole=whole)

    def action_turn(self) -> None:
        with self._acting():
            if self.bench.gesture:
                self.bench.finish()
            else:
                self.bench.start_turn()

    def action_copy(self) -> None:
        with self._acting():
            self.bench.finish()
            self.bench.pick_up(copy=True)

    def action_add_point(self) -> None:
        with self._acting():
            self.bench.finish()
            self.bench.add_point()
            self.bench.pick_up()

    def action_next_kind(self) -> None:
        with self._acting():
            self.bench.next_kind()

    def action_delete(self) -> None:
        with self._acting():
            if self.bench.gesture:
                self.bench.cancel()
            else:
                deleted = self.bench.delete()
                self.bench.notes = [f"Deleted {deleted}.", *self.bench.notes, "Press u to undo."]

    def action_undo(self) -> None:
        with self._acting():
            self._status.note = "" if self.bench.undo() else "There is nothing to undo."

    def action_redo(self) -> None:
        with self._acting():
            self._status.note = "" if self.bench.redo() else "There is nothing to redo."

    # The scene as a whole

    def action_leave(self) -> None:
        with self._acting():
            self.bench.finish()
            self._controller.leave()

    def action_save(self) -> None:
        with self._acting():
            self.bench.finish()
            self._controller.save()
            if self.bench.document.own_path:  # or else a name is asked for first
                self._status.note = "Saving…"

    def action_save_as(self) -> None:
        with self._acting():
            self.bench.finish()
            self._controller.save_as()

    def action_new(self) -> None:
        with self._acting():
            self.bench.cancel()
            self._controller.new()

    def action_reload(self) -> None:
        with self._acting():
            if self.bench.document.path is None:
                raise SceneError("this scene has no file yet")
            self.bench.cancel()
            self._controller.reload()

    def action_help(self) -> None:
        self.app.push_screen(EditorHelp())

    def _open_form(self, form: Form, spot: Spot | None = None) -> None:
        def apply(draft: Draft | None) -> None:
            with self._acting():
                if draft:
                    warnings = form.warnings(draft)
                    self.bench.apply(draft, spot)
                    self.bench.notes += (f"Note on {w.place}: {w.problem}." for w in warnings)

        self.app.push_screen(FormDialog(form), apply)

    @contextmanager
    def _acting(self) -> Iterator[None]:
        """Redraw after an action, and say what else it did or why it was refused."""
        status, bench, cursor = self._status, self.bench, self.bench.cursor
        status.note, status.is_problem, bench.notes = "", False, []
        try:
            yield
            in_full = status.note = status.note or " ".join(bench.notes)
        except SceneError as error:
            status.note, status.is_problem, in_full = explanation(error), True, str(error)
        if (bench.notes or status.is_problem) and len(status.note) >= self.size.width:
            self.app.clear_notifications()
            self.notify(in_full, severity="error" if status.is_problem else "warning", markup=False)
        if bench.cursor != cursor:
            self._canvas.follow_cursor()
        invalidate_panels(self)

"""The lines above and below the editor's canvas, and the list of values beside it."""

from rich.cells import cell_len
from textual import events

from termbounce.editing.forms import Form
from termbounce.editing.workbench import Workbench
from termbounce.render.cells import BOLD, REVERSE, UNDERLINE, Cells
from termbounce.text import printable
from termbounce.ui.editor import readout
from termbounce.ui.editor.panel import Panel
from termbounce.ui.themes import amber, red

GAP = 2  # columns between the items of a line
STEP_SHOWN_FROM = 60  # columns; a narrower title bar needs the room for the file's name


class TitleBar(Panel):
    def draw(self, width: int, height: int) -> Cells:
        cells, bench, muted = Cells(width, height), self.bench, self.palette.muted
        document, cursor = bench.document, bench.cursor
        where = f"x {readout.measure(cursor.real):<5} y {readout.measure(cursor.imag):<5}"
        step = f"step {readout.measure(bench.grid.step)} m " if width >= STEP_SHOWN_FROM else ""
        right = max(width - len(where) - len(step) - 1, 0)
        cells.write(cells.write(right, 0, where, attributes=BOLD) + 1, 0, step, muted)

        badge = " EDIT " if right >= len(" EDIT ") else ""
        column = cells.write(0, 0, badge, self.highlight, attributes=BOLD | REVERSE)
        mark = " ● unsaved" if document.is_modified else ""
        room = right - column - len(mark) - GAP
        if room > 0:
            stretch = ", stretched" if bench.scene.world.stretch else ""
            column = cells.write(column + 1, 0, document.name + stretch, limit=room)
            cells.write(column, 0, mark, amber(self.palette))
        return cells


class StatusLine(Panel):
    """Describes the selection or the gesture, unless there is something to say."""

    note = ""
    is_problem = False

    def draw(self, width: int, height: int) -> Cells:
        cells = Cells(width, height)
        heading, details = ("", self.note) if self.note else readout.status(self.bench)
        column = 1
        if heading:
            color = self.highlight
            column = cells.write(1, 0, heading, color, attributes=BOLD, limit=width // 2) + GAP
        palette = self.palette
        color = palette.text if heading or self.note else palette.muted
        if self.note and self.is_problem:
            color = red(self.palette)
        cells.write(column, 0, details, color, limit=max(width - column, 1))
        return cells


class KeyRows(Panel):
    """Two rows of keys that can also be clicked. Those that do not fit are left out."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._actions: dict[tuple[int, int], str] = {}

    def draw(self, width: int, height: int) -> Cells:
        cells, color = Cells(width, height), self.highlight
        self._actions = {}
        for row, hints in enumerate(readout.hints(self.bench)):
            start = 1
            for key, label, action in hints:
                end = start + cell_len(f"{key} {label}")
                if end > width:
                    break
                if label == self.bench.tool:
                    cells.write(start, row, f"{key} {label}", color, attributes=BOLD | UNDERLINE)
                else:
                    cells.write(
                        cells.write(start, row, key, color, attributes=BOLD) + 1, row, label
                    )
                self._actions |= {(column, row): action for column in range(start, end)}
                start = end + GAP
        return cells

    async def on_click(self, event: events.Click) -> None:
        if action := self._actions.get((event.x, event.y)):
            await self.app.run_action(action, self.screen)


class ValueList(Panel):
    """In a wide window: the selection's values, or else the world's."""

    def draw(self, width: int, height: int) -> Cells:
        cells, bench, muted = Cells(width, height), self.bench, self.palette.muted
        form = Form(bench.document, bench.selection)
        cells.write(0, 0, form.title, self.highlight, attributes=BOLD, limit=width)
        for row, (key, text) in enumerate(form.texts.items(), start=2):
            column = cells.write(0, row, key.replace("_", " "), muted) + GAP
            value = printable(text) or form.placeholder(key)
            column = max(column, width - cell_len(value))
            cells.write(column, row, value, limit=max(width - column, 1))
        key = "enter" if bench.selection else "g"
        column = cells.write(0, len(form.texts) + 3, key, self.highlight, attributes=BOLD)
        cells.write(column + 1, len(form.texts) + 3, "changes these", muted)
        return cells

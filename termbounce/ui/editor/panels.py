"""What surrounds the editor's canvas: the lines above and below it, and the list of values."""

from rich.cells import cell_len
from textual import events
from textual.widget import Widget

from termbounce.editing.forms import form_for
from termbounce.editing.gestures import Carry, Sketch, Turn
from termbounce.editing.tools import TOOLS
from termbounce.editing.workbench import Workbench
from termbounce.render.cells import BOLD, REVERSE, UNDERLINE, Cells
from termbounce.terminal.widget import CellWidget
from termbounce.text import printable
from termbounce.ui.editor import keys
from termbounce.ui.themes import amber, blue, red

GAP = 2  # columns between the items of a line
MORE = "+", "more"
STEP_SHOWN_FROM = 60  # columns; a narrower title bar needs the room for the file's name


class Panel(CellWidget):
    """Shows some side of the workbench."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench

    @property
    def highlight(self) -> int:
        return blue(self.palette)


def invalidate_panels(screen: Widget) -> None:
    for panel in screen.query(Panel):
        panel.invalidate()


class TitleBar(Panel):
    def draw(self, width: int, height: int) -> Cells:
        cells, bench, muted = Cells(width, height), self.bench, self.palette.muted
        document, cursor, grid = bench.document, bench.cursor, bench.grid
        where = f"x {grid.label(cursor.real):<5} y {grid.label(cursor.imag):<5}"
        step = f"step {grid.label(grid.step)} {grid.unit.name} " if width >= STEP_SHOWN_FROM else ""
        right = max(width - len(where) - len(step) - 1, 0)
        cells.write(cells.write(right, 0, where, attributes=BOLD) + 1, 0, step, muted)

        badge = " EDIT " if right >= len(" EDIT ") else ""
        column = cells.write(0, 0, badge, self.highlight, attributes=BOLD | REVERSE)
        mark = " ● unsaved" if document.is_modified else ""
        room = right - column - len(mark) - GAP
        if room > 0:
            stretch = ", stretched" if bench.scene.world.stretch else ""
            zoom = "" if bench.zoom == 1 else f", zoom {bench.zoom:.3g}"
            column = cells.write(column + 1, 0, document.name + stretch + zoom, limit=room)
            cells.write(column, 0, mark, amber(self.palette))
        return cells


class StatusLine(Panel):
    """Describes the selection or the gesture, unless there is something to say."""

    note = ""
    is_problem = False

    def draw(self, width: int, height: int) -> Cells:
        cells = Cells(width, height)
        heading, details = ("", self.note) if self.note else _readout(self.bench)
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


def _readout(bench: Workbench) -> tuple[str, str]:
    """A heading and its details."""
    shape, gesture = bench.ghost or bench.selected, bench.gesture
    if shape is None:
        return "", "Move the cursor with the arrow keys, then press a key below to add something."
    if isinstance(gesture, Sketch):
        heading, kind, side = f"new {gesture.kind}", gesture.kind, -1
    else:
        spot = bench.chosen()[0]
        heading, kind, side = str(spot.ref), spot.ref.kind, min(spot.side, len(shape.sides) - 1)
        heading += f' "{shape.thing.name}"' if shape.thing.name else ""
        heading += "" if spot.handle is None else f", {shape.name_of_handle(spot.handle)}"
        if isinstance(gesture, Carry):
            heading = f"{'copying' if gesture.is_copy else 'moving'} {heading}"
        elif isinstance(gesture, Turn):
            heading = f"turning {heading} by {gesture.degrees:z.0f}°"
    details = f"{shape.describe(side)}  {TOOLS[kind].summary(shape.thing)}"
    return printable(heading), printable(details.strip())


class KeyRows(Panel):
    """Two rows of keys that can also be clicked. Tools that do not fit are on further pages."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._actions: dict[tuple[int, int], str] = {}
        self._page = 0

    def draw(self, width: int, height: int) -> Cells:
        cells, color = Cells(width, height), self.highlight
        self._actions = {}
        for row, hints in enumerate(keys.hints(self.bench)):
            are_tools = row == 0 and not self.bench.gesture
            line, *more = _lines(hints, width)
            if are_tools and more:
                pages = _lines(hints, width - len(" ".join(MORE)) - GAP)
                line = [*pages[self._page % len(pages)], MORE]
            start = 1
            for key, label in line:
                is_tool = are_tools and (key, label) != MORE
                if is_tool and label == self.bench.tool:
                    end = cells.write(
                        start, row, f"{key} {label}", color, attributes=BOLD | UNDERLINE
                    )
                else:
                    end = cells.write(start, row, key, color, attributes=BOLD)
                    end = cells.write(end + 1, row, label)
                action = f"toggle_tool('{label}')" if is_tool else keys.ACTIONS.get(key, "")
                self._actions |= {(column, row): action for column in range(start, end)}
                start = end + GAP
        return cells

    def turn_page(self) -> None:
        self._page += 1
        self.invalidate()

    async def on_click(self, event: events.Click) -> None:
        if action := self._actions.get((event.x, event.y)):
            await self.app.run_action(action, self.screen)


def _lines(hints: dict[str, str], width: int) -> list[list[tuple[str, str]]]:
    lines: list[list[tuple[str, str]]] = [[]]
    start = 1
    for key, label in hints.items():
        length = cell_len(f"{key} {label}")
        if start + length > width:
            lines.append([])
            start = 1
        lines[-1].append((key, label))
        start += length + GAP
    return lines


class ValueList(Panel):
    """In a wide window: the selection's values, or else the world's."""

    def draw(self, width: int, height: int) -> Cells:
        cells, bench, muted = Cells(width, height), self.bench, self.palette.muted
        form = form_for(bench.document, bench.selection or "world")
        fields = form.shown(form.texts)
        cells.write(0, 0, form.title, self.highlight, attributes=BOLD, limit=width)
        for row, field in enumerate(fields, start=2):
            column = cells.write(0, row, field.label, muted) + GAP
            value = printable(form.texts[field.key]) or field.blank
            column = max(column, width - cell_len(value))
            cells.write(column, row, value, limit=max(width - column, 1))
        key = "enter" if bench.selection else "g"
        column = cells.write(0, len(fields) + 3, key, self.highlight, attributes=BOLD)
        cells.write(column + 1, len(fields) + 3, "changes these", muted)
        return cells

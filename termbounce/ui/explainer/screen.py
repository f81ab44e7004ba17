"""The explainer's screen: the stages' names, a diagram, and a caption with its numbers."""

import textwrap
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from termbounce.physics.simulation import Simulation
from termbounce.render.cells import BOLD, REVERSE, Cells
from termbounce.render.viewport import Viewport
from termbounce.terminal.widget import LEFT_BUTTON, CellWidget
from termbounce.text import significant
from termbounce.ui.explainer.diagram import color_of, draw_diagram
from termbounce.ui.explainer.explanation import Explanation
from termbounce.ui.explainer.stages import Number, Role, Stage, resolved
from termbounce.ui.key_bar import KeyBar
from termbounce.ui.popup import Popup
from termbounce.ui.themes import blue

SIDE_BY_SIDE, WIDE = 70, 130  # columns
LABEL_WIDTH = 15  # columns
CODE_ROWS, LOWEST_FOR_CODE = 4, 9  # under the diagram, and of the two together
HINTS = (("→", "next"), ("←", "back"), ("esc", "close"))


@dataclass
class Reader:
    """An explanation, and how far it has been read."""

    simulation: Simulation
    explanation: Explanation
    cell_aspect: float
    index: int = 0

    @property
    def stage(self) -> Stage:
        return self.explanation.stages[self.index]


class Page(CellWidget):
    """A part of the screen that shows the present stage."""

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader


class Heading(Page):
    _tab_ends: Sequence[int] = ()  # columns

    def draw(self, width: int, height: int) -> Cells:
        cells, palette, reader = Cells(width, height), self.palette, self.reader
        explanation = reader.explanation
        note = f"{explanation.note} "
        room = width - len(note) if width > 2 * len(note) else width
        cells.write(room, 0, note, palette.muted)
        cells.write(1, 0, explanation.title, attributes=BOLD, limit=max(room - 2, 0))
        tabs = [f" {n} {stage.title} " for n, stage in enumerate(explanation.stages, start=1)]
        is_roomy, column = sum(map(len, tabs)) <= width, 0
        self._tab_ends = []
        for index, tab in enumerate(tabs):
            if index == reader.index:
                column = cells.write(column, 1, tab, blue(palette), attributes=BOLD | REVERSE)
            else:
                shown = tab if is_roomy else f" {index + 1} "
                column = cells.write(column, 1, shown, palette.muted)
            self._tab_ends.append(column)
        return cells

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        event.stop()
        if event.y == 1:
            await self.run_action(f"screen.show({bisect(self._tab_ends, event.x)})")


class Diagram(Page):
    """With the stage's code under it."""

    IS_PICTURE = True

    def draw(self, width: int, height: int) -> Cells:
        cells, reader, palette = Cells(width, height), self.reader, self.palette
        code = reader.stage.code if height >= LOWEST_FOR_CODE else ()
        rows = height - (CODE_ROWS if code else 0)
        whole = Viewport(reader.simulation.size, width, rows, reader.cell_aspect)
        glyphs = self.linked_app.glyphs
        cells.paste(0, 0, draw_diagram(reader.stage, reader.simulation, whole, palette, glyphs))
        cells.write(0, rows, "─ in Python ".ljust(width, "─"), palette.muted)
        for row, line in enumerate(code, start=rows + 1):
            cells.write(1, row, line, limit=width - 1)
        return cells


class Caption(Page):
    """In a low window the formula, and then the words, give way to the numbers."""

    def draw(self, width: int, height: int) -> Cells:
        cells, stage = Cells(width, height), self.reader.stage
        rows = [row for number in stage.numbers for row in _rows(number, width)]
        room = height - len(rows)
        words = textwrap.wrap(stage.caption, width, max_lines=max(room, 1), placeholder="…")
        for line, text in enumerate(words):
            cells.write(0, line, text)
        top = len(words) + (len(words) < room)
        formula = stage.formula.replace("²", "^2" if self.linked_app.glyphs == "ascii" else "²")
        if 0 < len(formula) <= width and top + 2 <= room:
            cells.write(0, top, formula, self.palette.accent, attributes=BOLD)
            top += 2
        for line, (label, value, role) in enumerate(rows, start=top):
            color = color_of(role, self.palette)
            cells.write(0, line, label, color)
            cells.write(min(LABEL_WIDTH, width - len(value)), line, value, color, attributes=BOLD)
        return cells


class ExplainerScreen(Popup[None]):
    CSS_PATH = Path(__file__).with_name("screen.tcss")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (SIDE_BY_SIDE, "-usual"), (WIDE, "-wide")]  # noqa: RUF012 - Textual's own type
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,down,y,enter,space,full_stop", "turn(1)", "Next", id="explain-next"),
        Binding("left,up,backspace,comma", "turn(-1)", "Back", id="explain-back"),
        *(Binding(str(index + 1), f"show({index})", "Stage") for index in range(9)),
        Binding("escape,q", "dismiss", "Close", id="explain-close"),
    ]

    def __init__(
        self, simulation: Simulation, explanation: Explanation, cell_aspect: float
    ) -> None:
        """`simulation` stands at the instant that is explained."""
        super().__init__()
        self.reader = Reader(simulation, explanation, cell_aspect)

    def compose(self) -> ComposeResult:
        yield Heading(self.reader)
        yield KeyBar(HINTS)
        yield Caption(self.reader)
        yield Diagram(self.reader)

    def action_turn(self, by: int) -> None:
        self.action_show(self.reader.index + by)

    def action_show(self, index: int) -> None:
        """It stops at both ends, so that a key held down does not reach the scene behind."""
        if 0 <= index < len(self.reader.explanation.stages):
            self.reader.index = index
            for page in self.query(Page):
                page.invalidate()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.action_turn(1 if event.button == LEFT_BUTTON else -1)


def _rows(number: Number, width: int) -> list[tuple[str, str, Role]]:
    """A label and a value, on two rows if they do not fit on one."""
    value = number.value
    parts = resolved(value, 1 + 0j) if isinstance(value, complex) else (value,)
    text = ", ".join(significant(part, number.digits) for part in parts)
    text = (f"({text})" if len(parts) == 2 else text) + f" {number.unit}".rstrip()
    if len(number.label) + 1 + len(text) <= width:
        return [(number.label, text, number.role)]
    return [(number.label, "", number.role), ("", text, number.role)]

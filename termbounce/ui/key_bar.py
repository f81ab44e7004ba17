"""The footer: one line of the keys that matter most."""

from collections.abc import Sequence

from rich.cells import cell_len

from termbounce.render.cells import BOLD, Cells
from termbounce.terminal.widget import CellWidget
from termbounce.ui.themes import blue

Hint = tuple[str, str]  # a key, and a word for what it does
GAP = 2  # columns between hints
ASCII_KEYS = {"←→": "left right", "↑↓": "up down"}  # < > v, which would stand in, are keys too


class KeyBar(CellWidget):
    """Shows hints in order of importance, as many as fit."""

    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self._hints = hints

    def show(self, hints: Sequence[Hint]) -> None:
        if hints != self._hints:
            self._hints = hints
            self.invalidate()

    def draw(self, width: int, height: int) -> Cells:
        cells, color = Cells(width, height), blue(self.linked_app.palette)
        column = 1
        for key, label in self._hints:
            if self.linked_app.glyphs == "ascii":
                key = ASCII_KEYS.get(key, key)
            if column + cell_len(f"{key} {label}") > width:
                break
            column = cells.write(column, 0, key, color, attributes=BOLD)
            column = cells.write(column + 1, 0, label) + GAP
        return cells

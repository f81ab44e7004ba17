"""The base of the editor's widgets."""

from textual.color import Color

from termbounce.editing.workbench import Workbench
from termbounce.render.palette import packed
from termbounce.terminal.widget import CellWidget


class Panel(CellWidget):
    """Shows some side of the workbench."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench

    def theme_color(self, name: str) -> int:
        return packed(*Color.parse(self.app.theme_variables[name]).rgb)

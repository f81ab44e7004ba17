"""The base of the editor's widgets."""

from termbounce.editing.workbench import Workbench
from termbounce.terminal.widget import CellWidget
from termbounce.ui.themes import blue


class Panel(CellWidget):
    """Shows some side of the workbench."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench

    @property
    def highlight(self) -> int:
        return blue(self.palette)

"""The top of the screen: the scene's title and description, and the status."""

from rich.cells import cell_len

from termbounce.render.cells import BOLD, REVERSE, Cells
from termbounce.render.units import duration
from termbounce.sandbox.viewer import Viewer
from termbounce.text import printable, significant
from termbounce.ui.facts import time_text
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.themes import amber, red


class Header(SandboxWidget):
    """The status is always here, so that it stays in sight when the sidebar does not."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.scene_name = ""  # shown when the scene has no title
        self.is_unsaved = False
        self.tool = "hand"
        self.stands_in_for_sidebar = False

    def draw(self, width: int, height: int) -> Cells:
        cells, sandbox, palette = Cells(width, height), self.sandbox, self.palette
        free = width
        if status := self._status():
            free = max(width - len(status) - 2, 0)
            cells.write(free, 0, f" {status} ", amber(palette), attributes=BOLD | REVERSE)
        title = printable(sandbox.scene.title or self.scene_name)
        for note in self._notes():
            if free - cell_len(note) - 2 > min(cell_len(title), width // 4):
                free -= cell_len(note) + 2
                cells.write(free + 1, 0, note)
        mark = " (unsaved)" if self.is_unsaved else ""
        column = cells.write(1, 0, title, attributes=BOLD, limit=max(free - 2 - len(mark), 0))
        cells.write(column, 0, mark, palette.muted, limit=max(free - column, 0))
        line, ink = sandbox.scene.description, palette.muted
        if sandbox.trouble:
            line, ink = sandbox.trouble, red(palette)
        cells.write(1, 1, printable(line), ink, limit=width - 1)
        return cells

    def _status(self) -> str:
        sandbox = self.sandbox
        if sandbox.paused and sandbox.simulation.is_mid_step:
            return "STEPPING"
        if sandbox.trouble:
            return "TROUBLE, PAUSED" if sandbox.paused else "TROUBLE"
        if sandbox.paused:
            return "PAUSED"
        if sandbox.is_stopped and not self.viewer.may("host"):
            return "WAITING FOR THE HOST"
        if sandbox.is_resting:
            return "AT REST"
        if sandbox.clock.is_slowed:
            return f"SLOWED TO {sandbox.clock.pace:.0%}"
        return "REPLAY" if sandbox.seconds_rewound else ""

    def _notes(self) -> list[str]:
        """From right to left, the most important first."""
        sandbox, viewer, notes = self.sandbox, self.viewer, []
        if (guests := sandbox.guests) is not None:
            notes.append("1 guest" if guests == 1 else f"{guests or 'no'} guests")
        if self.tool != "hand":
            notes.append(f"in hand: {self.tool}")
        if sandbox.seconds_rewound and not sandbox.is_resting:
            notes.append(f"{duration(sandbox.seconds_rewound, sandbox.state.dt)} back")
        if sandbox.clock.speed != 1:
            notes.append(f"speed ×{sandbox.clock.speed:g}")
        if viewer.view.zoom != 1:
            notes.append(f"zoom ×{significant(viewer.view.zoom, 3)}")
        if viewer.view.follow and viewer.selected is not None:
            notes.append("following")
        if self.stands_in_for_sidebar:
            gravity = sandbox.state.gravity
            notes += [time_text(sandbox), gravity.name if gravity.strength else "no gravity"]
        size = sandbox.simulation.size
        if size != complex(*sandbox.scene.world.size):
            notes.append(
                f"stretched to {significant(size.real, 3)} × {significant(size.imag, 3)} m"
            )
        return notes

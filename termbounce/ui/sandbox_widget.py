"""The base of the widgets that show a sandbox to one viewer."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from termbounce.sandbox.viewer import Viewer
from termbounce.terminal.widget import CellWidget
from termbounce.text import printable


class SandboxWidget(CellWidget):
    @dataclass
    class Request(Message):
        """Asks the screen to make a change, as it would for a key, and to show the result."""

        change: Callable[[], object]

    def __init__(self, viewer: Viewer) -> None:
        super().__init__()
        self.viewer = viewer
        self.sandbox = viewer.sandbox

    def request(self, change: Callable[[], object]) -> None:
        self.post_message(self.Request(change))

    def name_and_color(self, row: int) -> tuple[str, int]:
        """Of the ball in a row of the simulation's arrays. Most balls have no name."""
        simulation = self.sandbox.simulation
        label = simulation.labels[int(simulation.balls.label[row])]
        return printable(label.name), self.palette.ball(int(simulation.balls.id[row]), label.color)

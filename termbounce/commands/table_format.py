"""Samples as a table for people to read, printed as it grows."""

import math

from msgspec import UNSET
from rich.cells import cell_len, set_cell_size

from termbounce.samples import BallSample, Sample
from termbounce.scene.schema import Scene
from termbounce.text import fitted, printable

# Widths in cells, chosen so that both tables fit 80 columns.
TIME_WIDTH = 8
COUNT_WIDTH = 6
FIGURE_WIDTH = 8
ID_AND_NAME_WIDTH = 16
DECIMALS = 3

BALL_HEADINGS = ("x m", "y m", "vx m/s", "vy m/s", "speed", "spin")
PLAIN_ROW = " ".join([f"{{:z{FIGURE_WIDTH}.{DECIMALS}f}}"] * len(BALL_HEADINGS))
ENERGIES = ("kinetic", "potential", "energy", "lost", "added")
COUNTERS = ("collisions", "tunnelled")


class TableFormat:
    """Encodes one run's samples in turn; the first comes with the headings.

    Columns have fixed widths, where a Rich table would need every row before it printed one.
    """

    def __init__(self, scene: Scene, interval: float, encoding: str) -> None:
        """`interval` is the time between samples, which the times must be able to show."""
        self._encoding = encoding
        self._time_decimals = max(DECIMALS, -math.floor(math.log10(interval)))
        count = len(scene.ball) + sum(swarm.count for swarm in scene.swarm)
        self._id_width = COUNT_WIDTH if scene.emitter else max(len(str(count)), len("id"))
        names = {name: self._shown(name) for name in scene.ball_names}
        widest = max(map(cell_len, names.values()), default=0)
        self._name_width = min(max(widest, len("name")), ID_AND_NAME_WIDTH - self._id_width)
        self._names = {name: _filling(text, self._name_width) for name, text in names.items()}
        self._is_first = True

    def encode(self, state: Sample) -> bytes:
        if state.balls is UNSET:
            headings, rows = self._totals(state)
        else:
            headings, rows = self._balls(state.t, state.balls)
        if self._is_first:
            self._is_first = False
            rows.insert(0, headings)
        return ("\n".join(rows) + "\n").encode(self._encoding)

    def _balls(self, t: float, balls: list[BallSample]) -> tuple[str, list[str]]:
        figures = " ".join(heading.rjust(FIGURE_WIDTH) for heading in BALL_HEADINGS)
        name = "name".ljust(self._name_width)
        headings = f"{'t s':>{TIME_WIDTH}} {'id':>{self._id_width}} {name} {figures}"
        time = figure(t, TIME_WIDTH, self._time_decimals)
        rows = [
            f"{time} {ball.id:>{self._id_width}} {self._names[ball.name]} {_ball_row(values)}"
            for ball, values in zip(balls, map(ball_figures, balls), strict=True)
        ]
        if len(balls) > 1 and not self._is_first:
            rows.insert(0, "")
        return headings, rows or [f"{time} {'-':>{self._id_width}}"]

    def _totals(self, state: Sample) -> tuple[str, list[str]]:
        time = figure(state.t, TIME_WIDTH - 1, self._time_decimals)
        cells = [("t s", time), ("count", str(state.count))]
        cells += [(key, figure(getattr(state, key))) for key in ENERGIES]
        cells += [(key, str(getattr(state, key))) for key in COUNTERS]
        cells += [(self._shown(name), f"{n:>{COUNT_WIDTH}}") for name, n in state.drained.items()]
        headings = " ".join(" " * (len(text) - cell_len(key)) + key for key, text in cells)
        return headings, [" ".join(text.rjust(cell_len(key)) for key, text in cells)]

    def _shown(self, name: str) -> str:
        """The name as the terminal will get it, so that its width can be measured."""
        return printable(name).encode(self._encoding, "backslashreplace").decode(self._encoding)


def _filling(text: str, width: int) -> str:
    """`text` padded to `width` cells, or cut with a mark that any encoding has."""
    is_cut = cell_len(text) > width
    return set_cell_size(text, width - is_cut) + "~" * is_cut


def ball_figures(ball: BallSample) -> tuple[float, ...]:
    """The values under `BALL_HEADINGS`."""
    return (*ball.position, *ball.velocity, math.hypot(*ball.velocity), ball.spin)


def figure(value: float, width: int = FIGURE_WIDTH, decimals: int = DECIMALS) -> str:
    """`value` with as many of the decimals as fit in `width`."""
    return fitted(value, width, decimals).rjust(width)


def _ball_row(values: tuple[float, ...]) -> str:
    row = PLAIN_ROW.format(*values)  # much quicker, and nearly always enough
    fits = len(row) < len(values) * (FIGURE_WIDTH + 1)
    return row if fits else " ".join(map(figure, values))

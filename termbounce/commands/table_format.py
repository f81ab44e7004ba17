"""Samples as a table for people to read, printed as it grows."""

import math

from msgspec import UNSET
from rich.cells import cell_len, set_cell_size

from termbounce.samples import BallSample, Sample
from termbounce.scene.schema import Scene
from termbounce.text import printable

# Widths in cells, chosen so that both tables fit 80 columns.
TIME_WIDTH = 8
COUNT_WIDTH = 6
FIGURE_WIDTH = 8
LONGEST_NAME = 9

BALL_HEADINGS = ("x m", "y m", "vx m/s", "vy m/s", "speed", "spin")
ENERGIES = ("kinetic", "potential", "energy", "lost", "added")
COUNTERS = ("collisions", "tunnelled")


class TableFormat:
    """Encodes one run's samples in turn; the first comes with the headings.

    Columns have fixed widths, where a Rich table would need every row before it printed one.
    """

    def __init__(self, scene: Scene, encoding: str) -> None:
        self._encoding = encoding
        names = {name: self._shown(name) for name in scene.ball_names}
        widest = max(map(cell_len, names.values()), default=0)
        self._name_width = min(max(widest, len("name")), LONGEST_NAME)
        self._names = {name: set_cell_size(text, self._name_width) for name, text in names.items()}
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
        headings = f"{'t s':>{TIME_WIDTH}} {'id':>{COUNT_WIDTH}} {name} {figures}"
        time = figure(t, TIME_WIDTH)
        rows = [
            f"{time} {ball.id:>{COUNT_WIDTH}} {self._names[ball.name]} "
            + " ".join(map(figure, ball_figures(ball)))
            for ball in balls
        ]
        if len(balls) > 1 and not self._is_first:
            rows.insert(0, "")
        return headings, rows or [f"{time} {'-':>{COUNT_WIDTH}}"]

    def _totals(self, state: Sample) -> tuple[str, list[str]]:
        cells = [("t s", figure(state.t, TIME_WIDTH - 1)), ("count", str(state.count))]
        cells += [(key, figure(getattr(state, key))) for key in ENERGIES]
        cells += [(key, str(getattr(state, key))) for key in COUNTERS]
        cells += [(self._shown(name), f"{n:>{COUNT_WIDTH}}") for name, n in state.drained.items()]
        headings = " ".join(" " * (len(text) - cell_len(key)) + key for key, text in cells)
        return headings, [" ".join(text.rjust(cell_len(key)) for key, text in cells)]

    def _shown(self, name: str) -> str:
        """The name as the terminal will get it, so that its width can be measured."""
        return printable(name).encode(self._encoding, "backslashreplace").decode(self._encoding)


def ball_figures(ball: BallSample) -> tuple[float, ...]:
    """The values under `BALL_HEADINGS`."""
    return (*ball.position, *ball.velocity, math.hypot(*ball.velocity), ball.spin)


def figure(value: float, width: int = FIGURE_WIDTH) -> str:
    """`value` to three decimals, or as many as fit in `width`."""
    for form in ("3f", "2f", "1f", "0f", "2e"):
        text = f"{value:z{width}.{form}}"
        if len(text) == width:
            return text
    return f"{value:{width}.1e}"

"""Samples and events as a table for people to read, printed as it grows."""

import math
from typing import Any

from msgspec import UNSET, json
from rich.cells import cell_len, set_cell_size

from termbounce.commands.report import Report, Variant
from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
from termbounce.samples import ALL_BALLS, BallSample, Sample, sample
from termbounce.scene.schema import Scene
from termbounce.text import fitted, printable, significant

# Widths in cells, chosen so that each table fits 80 columns.
TIME_WIDTH = 8
COUNT_WIDTH = 6
FIGURE_WIDTH = 8
ID_AND_NAME_WIDTH = 16
DECIMALS = 3
INSTANT_WIDTH, INSTANT_DECIMALS = 9, 6  # of an event
KIND_WIDTH = 6
WITH_WIDTH = 11
PLAIN_WIDTH, PLAIN_DIGITS = 12, 6

BALL_HEADINGS = ("x m", "y m", "vx m/s", "vy m/s", "speed", "spin")
PLAIN_ROW = " ".join([f"{{:z{FIGURE_WIDTH}.{DECIMALS}f}}"] * len(BALL_HEADINGS))
EVENT_COLUMNS = {
    **{"t s": INSTANT_WIDTH, "kind": KIND_WIDTH, "ball": COUNT_WIDTH, "with": WITH_WIDTH},
    **dict.fromkeys(("x m", "y m", "in m/s", "out m/s", "impulse"), FIGURE_WIDTH),
}
ENERGIES = ("kinetic", "potential", "energy", "lost", "added")
COUNTERS = ("collisions", "tunnelled")


class TableFormat:
    """Columns have fixed widths, where a Rich table would need every row before it printed one."""

    def __init__(self, report: Report) -> None:
        self._report, scene = report, report.scene
        self._time_decimals = max(DECIMALS, -math.floor(math.log10(report.interval)))
        count = len(scene.bodies) + sum(swarm.count for swarm in scene.swarm)
        may_grow = scene.emitter or (scene.swarm and report.sweeps)
        self._id_width = COUNT_WIDTH if may_grow else max(len(str(count)), len("id"))
        widest = max((cell_len(self._shown(name)) for name in scene.ball_names), default=0)
        self._name_width = min(max(widest, len("name")), ID_AND_NAME_WIDTH - self._id_width)
        self._names: dict[str, str] = {}
        columns = report.columns
        has_all_of_bodies = columns.content == "balls" and not columns.is_usual
        self._is_plain = columns.is_named or has_all_of_bodies or not _suits_decimals(scene)
        self._widths = [max(cell_len(self._shown(name)), PLAIN_WIDTH) for name in columns.names]
        self._label_widths = [
            max(cell_len(self._shown(each)) for each in (sweep.path, *sweep.values))
            for sweep in report.sweeps
        ]

    def heading(self) -> bytes:
        report, columns = self._report, self._report.columns
        if self._is_plain:
            parts = [*map(_to_the_right, map(self._shown, columns.names), self._widths)]
        elif columns.content == "totals":
            cells = self._totals(columns.start)
            parts = [_to_the_right(key, len(text)) for key, text in cells]
        elif columns.content == "balls":
            parts = ["t s".rjust(TIME_WIDTH), "id".rjust(self._id_width), self._name("name")]
            parts += [heading.rjust(FIGURE_WIDTH) for heading in BALL_HEADINGS]
        else:
            parts = [self._event_row(*EVENT_COLUMNS)]
        return self._encoded([self._label([each.path for each in report.sweeps]) + " ".join(parts)])

    def sample(self, simulation: Simulation) -> bytes:
        columns = self._report.columns
        if self._is_plain:
            return self._plain(columns.lists(simulation))
        state = sample(simulation, ALL_BALLS if columns.content == "balls" else None)
        if state.balls is UNSET:
            cells = self._totals(state)
            return self._encoded([" ".join(text.rjust(cell_len(key)) for key, text in cells)])
        time = figure(state.t, TIME_WIDTH, self._time_decimals)
        rows = [
            f"{time} {ball.id:>{self._id_width}} {self._name(ball.name)} {_ball_row(values)}"
            for ball, values in zip(state.balls, map(ball_figures, state.balls), strict=True)
        ]
        if len(rows) > 1 and (state.t or self._report.sweeps):
            rows.insert(0, "")
        return self._encoded(rows or [f"{time} {'-':>{self._id_width}}"])

    def events(self, events: list[EventSample]) -> bytes:
        if self._is_plain:
            return self._plain(self._report.columns.event_lists(events))
        return self._encoded([self._event_row(*event_cells(event)) for event in events])

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        label = self._label([each.value for each in variant])
        rows = lines.decode(self._report.encoding).splitlines()
        return self._encoded([row and label + row for row in rows])

    def _plain(self, columns: list[list[Any]]) -> bytes:
        """Each column under its own name, with significant figures."""

        def cell(value: Any, width: int) -> str:
            if isinstance(value, float):
                return significant(value, PLAIN_DIGITS).rjust(width)
            return _to_the_right("-" if value is None else self._shown(value), width)

        rows = zip(*columns, strict=True)
        return self._encoded([" ".join(map(cell, row, self._widths)) for row in rows])

    def _totals(self, state: Sample) -> list[tuple[str, str]]:
        """Each heading and its figure."""
        time = figure(state.t, TIME_WIDTH - 1, self._time_decimals)
        cells = [("t s", time), ("count", str(state.count).rjust(self._id_width))]
        cells += [(key, figure(getattr(state, key))) for key in ENERGIES]
        cells += [(key, str(getattr(state, key))) for key in COUNTERS]
        cells += [(self._shown(name), f"{n:>{COUNT_WIDTH}}") for name, n in state.drained.items()]
        for key, value in self._report.columns.measurements(state).items():
            text = "-".rjust(FIGURE_WIDTH) if value is None else figure(value)
            cells.append((self._shown(key), text))
        return cells

    def _event_row(self, time: str, kind: str, ball: str, partner: str, *figures: str) -> str:
        ball = ball.rjust(max(self._id_width, len("ball")))
        partner = _filling(self._shown(partner), WITH_WIDTH)
        rest = " ".join(each.rjust(FIGURE_WIDTH) for each in figures)
        return f"{time:>{INSTANT_WIDTH}} {kind:<{KIND_WIDTH}} {ball} {partner} {rest}"

    def _label(self, values: list[object]) -> str:
        cells = map(_to_the_right, map(self._shown, values), self._label_widths)
        return "".join(f"{cell} " for cell in cells)

    def _name(self, name: str) -> str:
        if name not in self._names:
            self._names[name] = _filling(self._shown(name), self._name_width)
        return self._names[name]

    def _encoded(self, rows: list[str]) -> bytes:
        return "".join(f"{row}\n" for row in rows).encode(self._report.encoding)

    def _shown(self, value: object) -> str:
        """The value as the terminal will get it, so that its width can be measured."""
        text = value if isinstance(value, str) else json.encode(value).decode()
        encoding = self._report.encoding
        return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _suits_decimals(scene: Scene) -> bool:
    """Whether its numbers are of sizes that three decimals show."""
    masses = [source.actual_mass for source in scene.sources]
    return min(*scene.world.size, scene.world.time_scale) >= 0.1 and max(masses, default=1) >= 0.01


def _to_the_right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text


def _filling(text: str, width: int) -> str:
    """`text` padded to `width` cells, or cut with a mark that any encoding has."""
    is_cut = cell_len(text) > width
    return set_cell_size(text, width - is_cut) + "~" * is_cut


def ball_figures(ball: BallSample) -> tuple[float, ...]:
    """The values under `BALL_HEADINGS`."""
    return (*ball.position, *ball.velocity, math.hypot(*ball.velocity), ball.spin)


def event_cells(event: EventSample) -> list[str]:
    """The texts under `EVENT_COLUMNS`. A gate or a drain has no impulse."""
    time = figure(event.t, INSTANT_WIDTH, INSTANT_DECIMALS)
    partner = printable(event.against or f"ball {event.other}")
    speeds = math.hypot(*event.velocity_in), math.hypot(*event.velocity_out)
    impulse = () if event.impulse is None else (event.impulse,)
    figures = map(figure, (*event.position, *speeds, *impulse))
    return [time, printable(event.kind), str(event.ball), partner, *figures]


def figure(value: float, width: int = FIGURE_WIDTH, decimals: int = DECIMALS) -> str:
    """`value` with as many of the decimals as fit in `width`."""
    return fitted(value, width, decimals).rjust(width)


def _ball_row(values: tuple[float, ...]) -> str:
    row = PLAIN_ROW.format(*values)  # much quicker, and nearly always enough
    fits = len(row) < len(values) * (FIGURE_WIDTH + 1)
    return row if fits else " ".join(map(figure, values))

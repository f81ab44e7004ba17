"""What `termbounce watch` shows: one sample or the last events, as tables, fitted to the pane."""

import math
from collections.abc import Iterator

from msgspec import UNSET
from rich.console import Group, JustifyMethod, RenderableType
from rich.table import Table
from rich.text import Text

from termbounce.commands.table_format import (
    BALL_HEADINGS,
    EVENT_COLUMNS,
    FIGURE_WIDTH,
    ball_figures,
    event_cells,
    figure,
)
from termbounce.experiments.events import EventSample
from termbounce.samples import BallSample, Sample
from termbounce.text import printable

TOTAL_WIDTH = 26  # cells for one total: its label, its value and a gap
LABEL_WIDTH = 11
MOST_TOTAL_COLUMNS = 4
ID_WIDTH = 7
NAME_WIDTH = 12
# Which of a ball's figures stay as the pane narrows, the last to go first.
FIGURES_BY_WORTH = ("vx m/s", "vy m/s", "speed", "x m", "y m", "spin")


class Window:
    """Which rows of a list are in sight."""

    def __init__(self) -> None:
        self.first = 0
        self._room = self._length = 0

    def rows(self, length: int, room: int) -> slice:
        self._length, self._room = length, room
        self.first = max(min(self.first, length - room), 0)
        return slice(self.first, min(self.first + room, length))

    def scroll(self, key: str) -> None:
        distance = {"up": -1, "pageup": -self._room, "home": -self._length}
        distance |= {"down": 1, "pagedown": self._room, "end": self._length}
        self.first += distance[key]
        self.rows(self._length, self._room)


def panel(
    latest: Sample | list[EventSample] | None, status: Text, width: int, height: int, window: Window
) -> RenderableType:
    """The status line, and under it as much as fits."""
    status.no_wrap, status.overflow = latest is not None, "ellipsis" if latest else "fold"
    if latest is None:
        return status
    if isinstance(latest, Sample):
        return Group(status, *_sample_parts(latest, width, height - 1, window))
    return Group(status, *_event_parts(latest, width, height - 1, window))


def _sample_parts(
    state: Sample, width: int, height: int, window: Window
) -> Iterator[RenderableType]:
    balls = [] if state.balls is UNSET else state.balls
    yield (totals := _totals_table(state, width, (height - 1) // 2 if balls else height))
    room = height - totals.row_count - 3  # a gap, the headings and the last line
    if not balls or room < 1:
        return
    rows = window.rows(len(balls), room)
    listed = balls[rows]
    selected = next((ball for ball in balls if ball.id == state.selected), None)
    if selected and selected not in listed and not rows.start:  # scrolling skips no ball
        listed[-1] = selected
    yield from (Text(), _balls_table(listed, selected, width))
    if state.count > len(balls) == rows.stop:
        unlisted = state.count - len(balls)
        yield _last_line(f"and {unlisted:,} not in the file; run --realtime lists all", False)
    elif state.count > len(listed):
        yield _last_line(f"and {state.count - len(listed):,} more", len(balls) > room)


def _event_parts(
    events: list[EventSample], width: int, height: int, window: Window
) -> Iterator[RenderableType]:
    room = height - 2  # the headings and the last line
    if room < 1:
        return
    rows = [event_cells(event) for event in events[window.rows(len(events), room)]]
    table, spare = _list_table(), width + 1
    for heading, least in EVENT_COLUMNS.items():
        if (spare := spare - least - 1) < 0:
            break
        side: JustifyMethod = "left" if heading in ("kind", "with") else "right"
        table.add_column(heading, justify=side, width=least, no_wrap=True, overflow="crop")
    for cells in rows:
        table.add_row(*map(Text, cells[: len(table.columns)]))
    yield from (table, _last_line("the newest first", len(events) > room))


def _last_line(words: str, can_scroll: bool) -> Text:
    return Text(words + "; up and down scroll" * can_scroll, "dim", no_wrap=True, overflow="crop")


def _list_table() -> Table:
    return Table(box=None, padding=(0, 1, 0, 0), pad_edge=False, header_style="bold cyan")


def _totals(state: Sample) -> list[tuple[str, str]]:
    def amount(value: float, unit: str) -> str:
        return f"{figure(value).strip()} {unit}"

    return [
        ("time", amount(state.t, "s")),
        ("balls", f"{state.count:,}"),
        ("gravity", amount(math.hypot(*state.gravity), "m/s2")),
        ("energy", amount(state.energy, "J")),
        ("kinetic", amount(state.kinetic, "J")),
        ("potential", amount(state.potential, "J")),
        ("lost", amount(state.lost, "J")),
        ("added", amount(state.added, "J")),
        ("momentum", amount(math.hypot(*state.momentum), "N s")),
        ("collisions", f"{state.collisions:,}"),
        ("tunnelled", f"{state.tunnelled:,}"),
        ("asleep", f"{state.asleep:,}"),
        *((printable(name), f"{count:,} drained") for name, count in state.drained.items()),
    ]


def _totals_table(state: Sample, width: int, most_rows: int) -> Table:
    across = min(max(width // TOTAL_WIDTH, 1), MOST_TOTAL_COLUMNS)
    table = Table.grid(padding=(0, 1))
    for _ in range(across):
        table.add_column(style="dim", width=LABEL_WIDTH - 1, no_wrap=True, overflow="crop")
        table.add_column(width=TOTAL_WIDTH - LABEL_WIDTH - 1, no_wrap=True, overflow="crop")
    totals = _totals(state)[: across * max(most_rows, 1)]
    for start in range(0, len(totals), across):
        table.add_row(*(Text(text) for total in totals[start : start + across] for text in total))
    return table


def _balls_table(balls: list[BallSample], selected: BallSample | None, width: int) -> Table:
    kept = FIGURES_BY_WORTH[: max((width - ID_WIDTH) // (FIGURE_WIDTH + 1), 1)]
    spare = width - ID_WIDTH - len(kept) * (FIGURE_WIDTH + 1) - 1
    name_width = min(spare, NAME_WIDTH) if any(ball.name for ball in balls) else 0
    has_names = name_width >= len("name")

    table = _list_table()
    table.add_column("id", justify="right", width=ID_WIDTH - 1, no_wrap=True, overflow="crop")
    if has_names:
        table.add_column("name", width=name_width, no_wrap=True, overflow="crop")
    for heading in filter(kept.__contains__, BALL_HEADINGS):
        table.add_column(heading, justify="right", width=FIGURE_WIDTH, overflow="crop")
    for ball in balls:
        figures = zip(BALL_HEADINGS, ball_figures(ball), strict=True)
        table.add_row(
            str(ball.id),
            *[Text(printable(ball.name))] * has_names,
            *(figure(value) for heading, value in figures if heading in kept),
            style="reverse" if ball is selected else None,
        )
    return table

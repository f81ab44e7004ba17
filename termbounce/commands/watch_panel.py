"""What `termbounce watch` shows: one sample as tables, fitted to the pane."""

import math

from msgspec import UNSET
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from termbounce.commands.table_format import BALL_HEADINGS, FIGURE_WIDTH, ball_figures, figure
from termbounce.samples import BallSample, Sample
from termbounce.text import printable

TOTAL_WIDTH = 26  # cells for one total: its label, its value and a gap
LABEL_WIDTH = 11
MOST_TOTAL_COLUMNS = 4
ID_WIDTH = 7
NAME_WIDTH = 12
# Which of a ball's figures stay as the pane narrows, the last to go first.
FIGURES_BY_WORTH = ("vx m/s", "vy m/s", "speed", "x m", "y m", "spin")


def panel(state: Sample | None, status: Text, width: int, height: int) -> RenderableType:
    """The status line, then the totals, then as many balls as fit."""
    status.no_wrap, status.overflow = state is not None, "ellipsis" if state else "fold"
    if state is None:
        return status
    balls = [] if state.balls is UNSET else state.balls
    totals = _totals_table(state, width, height // 2 - 1 if balls else height - 1)
    room = height - totals.row_count - 4  # the status, a gap, the headings and the last line
    if not balls or room < 1:
        return Group(status, totals)
    listed = balls[:room]
    selected = next((ball for ball in balls if ball.id == state.selected), None)
    if selected and selected not in listed:
        listed[-1] = selected
    parts: list[RenderableType] = [status, totals, Text(), _balls_table(listed, selected, width)]
    if state.count > len(listed):
        parts.append(Text(f"and {state.count - len(listed):,} more", "dim"))
    return Group(*parts)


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

    table = Table(box=None, padding=(0, 1, 0, 0), pad_edge=False, header_style="bold cyan")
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

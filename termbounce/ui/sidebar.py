"""The sidebar: the world's figures, the inspector, and the balls' velocities."""

from collections.abc import Iterable
from functools import partial

from textual import events

from termbounce.render.cells import BOLD, INHERIT, Cells
from termbounce.sandbox.sandbox import Sandbox
from termbounce.terminal.meter import LinkStatus
from termbounce.ui.facts import Fact, ball_facts, link_facts, world_facts
from termbounce.ui.numbers import fitted
from termbounce.ui.sandbox_widget import SandboxWidget

LABEL_WIDTH = 9  # columns
NUMBER_WIDTH = 7  # columns, with the space before
SPEED_WIDTH = 6  # columns: a speed has no sign
INSPECTOR_HEIGHT = 8  # rows
FEWEST_LIST_ROWS = 3  # the heading and two balls, which matter more than a blank line above
FIRST_TO_GO = ("Picture", "Impacts", "Bounce", "Method", "Friction", "Energy")  # in a short window


class Sidebar(SandboxWidget):
    """Only the rows in sight are formatted, however many balls there are."""

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(sandbox)
        self.has_inspector = False
        self._listed: dict[int, int] = {}  # ball ids by line

    def draw(self, width: int, height: int) -> Cells:
        cells, sandbox = Cells(width, height), self.sandbox
        # While nothing moves the link reads zero: its own figures would be all there is to send.
        facts = [
            *world_facts(sandbox, width - LABEL_WIDTH),
            *link_facts(self.linked_app.link_status if sandbox.is_running else LinkStatus()),
        ]
        is_inspecting = self.has_inspector and sandbox.selected_row is not None
        below = INSPECTOR_HEIGHT if is_inspecting else FEWEST_LIST_ROWS
        facts = _most_needed(facts, max(height - below - 1, 0))
        line = self._write_facts(cells, 0, facts) + bool(facts)
        if is_inspecting:
            self._write_inspector(cells, line)
            line += INSPECTOR_HEIGHT
            if height - line > FEWEST_LIST_ROWS:
                line += 1
        self._write_list(cells, line)
        return cells

    def _write_facts(self, cells: Cells, line: int, facts: Iterable[Fact]) -> int:
        for label, value in facts:
            cells.write(0, line, label, self.palette.muted)
            cells.write(LABEL_WIDTH, line, value, limit=max(cells.width - LABEL_WIDTH, 0))
            line += 1
        return line

    def _write_inspector(self, cells: Cells, line: int) -> None:
        row = self.sandbox.selected_row
        assert row is not None
        name, color = self.name_and_color(row)
        heading = f"● Ball {self.sandbox.selected} {name}"
        cells.write(0, line, heading, color, attributes=BOLD, limit=cells.width)
        facts = ball_facts(self.sandbox.simulation, row, cells.width - LABEL_WIDTH)
        self._write_facts(cells, line + 1, facts)

    def _write_list(self, cells: Cells, top: int) -> None:
        balls, muted = self.sandbox.simulation.balls, self.palette.muted
        self._listed = {}
        if not len(balls):
            cells.write(0, top, "Press b for a ball.", muted)
            return
        room = cells.height - top - 1
        if room < 1:
            return
        numbers_at = cells.width - 2 * NUMBER_WIDTH - SPEED_WIDTH
        cells.write(0, top, "m/s", muted)
        cells.write(numbers_at, top, _columns("vx", "vy", "speed"), muted)
        rows = self.sandbox.rows_near_selected(room)
        for line, row in enumerate(range(rows.start, rows.stop), start=top + 1):
            ball_id = self._listed[line] = int(balls.id[row])
            velocity = complex(balls.velocity[row])
            name, color = self.name_and_color(row)
            is_selected = ball_id == self.sandbox.selected
            ink, weight = (color, BOLD) if is_selected else (INHERIT, 0)
            numbers = _columns(
                fitted(velocity.real, NUMBER_WIDTH - 1),
                fitted(velocity.imag, NUMBER_WIDTH - 1),
                fitted(abs(velocity), SPEED_WIDTH - 1),
            )
            label = name or str(ball_id)
            cells.write(0, line, "►" if is_selected else "●", color)
            cells.write(2, line, label, color, attributes=weight, limit=max(numbers_at - 2, 0))
            cells.write(numbers_at, line, numbers, ink, attributes=weight)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.y in self._listed:
            self.request(partial(self.sandbox.select, self._listed[event.y]))

    def on_mouse_scroll_down(self) -> None:
        self.request(self.sandbox.select_next)

    def on_mouse_scroll_up(self) -> None:
        self.request(partial(self.sandbox.select_next, -1))


def _most_needed(facts: list[Fact], room: int) -> list[Fact]:
    dropped = FIRST_TO_GO[: max(len(facts) - room, 0)]
    return [(label, value) for label, value in facts if label not in dropped][:room]


def _columns(vx: str, vy: str, speed: str) -> str:
    return f"{vx:>{NUMBER_WIDTH}}{vy:>{NUMBER_WIDTH}}{speed:>{SPEED_WIDTH}}"

"""The sidebar: the world's figures, the inspector, and the balls' velocities."""

from collections.abc import Iterable
from functools import partial

from rich.cells import cell_len
from textual import events

from termbounce.render.cells import BOLD, INHERIT, Cells
from termbounce.sandbox.viewer import Viewer
from termbounce.terminal.meter import LinkStatus
from termbounce.text import fitted
from termbounce.ui.facts import Fact, ball_facts, link_facts, world_facts
from termbounce.ui.sandbox_widget import SandboxWidget

LABEL_WIDTH = 9  # columns
MARK_WIDTH = 2  # columns before a ball's name
WIDTHS = {"vx": 7, "vy": 7, "speed": 6}  # with the space before; a speed has no sign
COLUMNS = (("vx", "vy", "speed"), ("vx", "vy"), ("speed",))  # as room gets scarcer
INSPECTOR_HEIGHT = 8  # rows
FEWEST_LIST_ROWS = 3  # the heading and two balls, which matter more than a blank line above
# In a short window:
FIRST_TO_GO = ("Picture", "Impacts", "Friction", "Bounce", "Method", "Drag", "Energy")


class Sidebar(SandboxWidget):
    """Only the rows in sight are formatted, however many balls there are."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.has_inspector = False
        self._listed: dict[int, int] = {}  # ball ids by line

    def draw(self, width: int, height: int) -> Cells:
        cells, sandbox = Cells(width, height), self.sandbox
        # While nothing moves the link reads zero: its own figures would be all there is to send.
        facts = [
            *world_facts(sandbox, width - LABEL_WIDTH),
            *link_facts(self.linked_app.link_status if sandbox.is_running else LinkStatus()),
        ]
        is_inspecting = self.has_inspector and self.viewer.selected_row is not None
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
        row = self.viewer.selected_row
        assert row is not None
        name, color = self.name_and_color(row)
        heading = f"● Ball {self.viewer.selected} {name}"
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
        rows = self.viewer.rows_near_selected(room)
        ids = balls.id[rows].tolist()
        looks = [self.name_and_color(row) for row in range(rows.start, rows.stop)]
        names = [name or str(ball_id) for ball_id, (name, _) in zip(ids, looks, strict=True)]
        # A long name gets a line to itself or, where lines are scarce, the room of some numbers.
        spare = cells.width - MARK_WIDTH - max(map(cell_len, names))
        is_stacked = spare < _width_of(COLUMNS[0]) and 2 * len(balls) <= room
        columns = next((c for c in COLUMNS if is_stacked or _width_of(c) <= spare), COLUMNS[-1])
        numbers_at = cells.width - _width_of(columns)
        name_limit = max((cells.width if is_stacked else numbers_at) - MARK_WIDTH, 0)
        cells.write(0, top, "m/s", muted)
        cells.write(numbers_at, top, "".join(c.rjust(WIDTHS[c]) for c in columns), muted)
        line = top + 1
        velocities = balls.velocity[rows].tolist()
        for ball_id, name, (_, color), velocity in zip(ids, names, looks, velocities, strict=True):
            is_selected = ball_id == self.viewer.selected
            ink, weight = (color, BOLD) if is_selected else (INHERIT, 0)
            label = f"{'►' if is_selected else '●'} {name}"
            cells.write(0, line, label, color, attributes=weight, limit=MARK_WIDTH + name_limit)
            self._listed[line] = self._listed[line + is_stacked] = ball_id
            line += is_stacked
            cells.write(numbers_at, line, _numbers(velocity, columns), ink, attributes=weight)
            line += 1

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.y in self._listed:
            self.request(partial(self.viewer.select, self._listed[event.y]))

    def on_mouse_scroll_down(self) -> None:
        self.request(self.viewer.select_next)

    def on_mouse_scroll_up(self) -> None:
        self.request(partial(self.viewer.select_next, -1))


def _most_needed(facts: list[Fact], room: int) -> list[Fact]:
    dropped = FIRST_TO_GO[: max(len(facts) - room, 0)]
    return [(label, value) for label, value in facts if label not in dropped][:room]


def _width_of(columns: tuple[str, ...]) -> int:
    return sum(WIDTHS[column] for column in columns)


def _numbers(velocity: complex, columns: tuple[str, ...]) -> str:
    values = {"vx": velocity.real, "vy": velocity.imag, "speed": abs(velocity)}
    return "".join(fitted(values[c], WIDTHS[c] - 1).rjust(WIDTHS[c]) for c in columns)

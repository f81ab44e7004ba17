"""The sidebar: velocities, sliders, the inspector and the world's figures, or a game's score."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from rich.cells import cell_len
from textual import events

from termbounce.physics.balls import SHAPES
from termbounce.render.cells import BOLD, INHERIT, Cells
from termbounce.render.dots import Dots
from termbounce.render.units import unit_for
from termbounce.sandbox.sliders import Slider
from termbounce.sandbox.viewer import Viewer
from termbounce.terminal.meter import LinkStatus
from termbounce.terminal.widget import LEFT_BUTTON
from termbounce.text import fitted, printable, significant
from termbounce.ui.facts import Fact, body_facts, link_facts, world_facts
from termbounce.ui.sandbox_widget import SandboxWidget
from termbounce.ui.themes import amber, blue, green, red

LABEL_WIDTH = 9  # columns
MARK_WIDTH = 2  # columns before a body's name
WIDTHS = {"vx": 7, "vy": 7, "speed": 6}  # with the space before; a speed has no sign
COLUMNS = (("vx", "vy", "speed"), ("vx", "vy"), ("speed",))  # as room gets scarcer
FEWEST_LIST_ROWS = 5  # the heading and four bodies
SLIDER_ROWS = 2
MOST_LIVES_DRAWN = 8
DIGITS = np.array([  # three columns of five pixels each, as bits from the top down
    (31, 17, 31), (9, 31, 1), (23, 21, 29), (21, 21, 31), (28, 4, 31),
    (29, 21, 23), (31, 21, 23), (16, 16, 31), (31, 21, 31), (29, 21, 31),
])  # fmt: skip
DIGIT_WIDTH, DIGIT_ROWS = 4, 3  # cells, with the gap


class Sidebar(SandboxWidget):
    """Only the rows in sight are formatted, however many bodies there are."""

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self.has_inspector = False
        self._listed: dict[int, int] = {}  # body ids by line
        self._sliders: dict[int, int] = {}  # their indices by line
        self._dragged: int | None = None  # a slider's index

    def draw(self, width: int, height: int) -> Cells:
        cells, sandbox, row = Cells(width, height), self.sandbox, self.viewer.selected_row
        self._listed, self._sliders = {}, {}
        # While nothing moves the link reads zero: its own figures would be all there is to send.
        link = [*link_facts(self.linked_app.link_status if sandbox.is_running else LinkStatus())]
        if sandbox.state.game:
            line = self._write_sliders(cells, self._write_score(cells) + 1, len(sandbox.sliders))
            self._write_facts(cells, line, link)
            return cells
        sliders = min(len(sandbox.sliders), height // 2 // SLIDER_ROWS)
        room = height - (SLIDER_ROWS * sliders + 1 if sliders else 0) - 1
        body: list[Fact] = []
        if self.has_inspector and row is not None:
            body, room = [*body_facts(sandbox.simulation, row, width - LABEL_WIDTH)], room - 2
        count = sandbox.simulation.count
        world = [*world_facts(sandbox, width - LABEL_WIDTH), *link]
        body, world = _most_needed(body, world, room - min(FEWEST_LIST_ROWS, max(count, 1) + 1))
        room -= len(body) + len(world)
        line = self._write_list(cells, room)
        # Where bodies come and go, the list keeps its room so that the rows below stand still.
        line = self._write_sliders(cells, (room if sandbox.scene.emitter else line) + 1, sliders)
        if body and row is not None:
            name, color = self.name_and_color(row)
            shape = SHAPES[sandbox.simulation.balls.shape[row]]
            heading = f"● {shape.title()} {self.viewer.selected} {name}"
            cells.write(0, line, heading, color, attributes=BOLD, limit=width)
            line = self._write_facts(cells, line + 1, body) + 1
        self._write_facts(cells, line, world)
        return cells

    def _write_facts(self, cells: Cells, line: int, facts: Iterable[Fact]) -> int:
        """A long value takes room from its label, since a number cut short is a wrong one."""
        for label, value, _ in facts:
            column = max(min(LABEL_WIDTH, cells.width - len(value)), 0)
            limit = LABEL_WIDTH if column == LABEL_WIDTH else max(column - 1, 0)
            cells.write(0, line, label, self.palette.muted, limit=limit)
            cells.write(column, line, value, limit=cells.width - column)
            line += 1
        return line

    def _write_list(self, cells: Cells, lines: int) -> int:
        """The velocities, in at most so many lines. Returns how many they took."""
        balls, muted, room = self.sandbox.simulation.balls, self.palette.muted, lines - 1
        if not len(balls):
            cells.write(0, 0, "Press b for a ball.", muted)
            return 1
        if room < 1:
            return 0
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
        # The unit goes by the run's top speed, or it would change at the top of every bounce.
        fastest = float(abs(balls.velocity[rows]).max(initial=self.viewer.series.top_speed))
        unit, size = unit_for(fastest, "m/s")
        decimals = 3 if 0 < fastest < size else 2
        cells.write(numbers_at, 0, "".join(c.rjust(WIDTHS[c]) for c in columns), muted)
        cells.write(0, 0, unit, muted)
        line = 1
        velocities = (balls.velocity[rows] / size).tolist()
        for ball_id, name, (_, color), velocity in zip(ids, names, looks, velocities, strict=True):
            is_selected = ball_id == self.viewer.selected
            ink, weight = (color, BOLD) if is_selected else (INHERIT, 0)
            label = f"{'►' if is_selected else '●'} {name}"
            cells.write(0, line, label, color, attributes=weight, limit=MARK_WIDTH + name_limit)
            self._listed[line] = self._listed[line + is_stacked] = ball_id
            line += is_stacked
            numbers = _numbers(velocity, columns, decimals)
            cells.write(numbers_at, line, numbers, ink, attributes=weight)
            line += 1
        return line

    def _write_sliders(self, cells: Cells, line: int, count: int) -> int:
        """So many of them, about the one that the keys move. Returns the next free line."""
        sliders, chosen, palette = self.sandbox.sliders, self.viewer.slider, self.palette
        first = max(min(chosen - count // 2, len(sliders) - count), 0)
        for index, slider in enumerate(sliders[first : first + count], start=first):
            color, weight = (blue(palette), BOLD) if index == chosen else (palette.muted, 0)
            unit = printable(slider.unit)
            value = f"{significant(slider.value, 4)}{' ' * (unit != '°')}{unit}".rstrip()
            column = max(cells.width - cell_len(value), 0)
            name = f"{'►' if index == chosen else ' '} {printable(slider.name)}"
            cells.write(0, line, name, color, attributes=weight, limit=max(column - 1, 0))
            cells.write(column, line, value, attributes=weight, limit=cells.width)
            share = (slider.value - slider.low) / (slider.high - slider.low or 1)
            knob = round(min(max(share, 0), 1) * (cells.width - 1))
            cells.write(0, line + 1, "─" * cells.width, palette.edge)
            cells.write(0, line + 1, "━" * knob + "●", color)
            self._sliders[line] = self._sliders[line + 1] = index
            line += SLIDER_ROWS
        return line + bool(count)

    def _write_score(self, cells: Cells) -> int:
        game, palette = self.sandbox.state.game, self.palette
        assert game
        color = {None: amber(palette), "won": green(palette), "lost": red(palette)}[game.outcome]
        cells.write(0, 1, "Score", palette.muted)
        score, line = str(game.score), 3
        is_large = score.isdigit() and DIGIT_WIDTH * len(score) <= cells.width + 1
        if is_large and self.linked_app.glyphs != "ascii":
            cells.paste(0, line, _large_digits(score, color))
            line += DIGIT_ROWS + 1
        else:
            cells.write(LABEL_WIDTH, 1, f"{game.score:,}", color, attributes=BOLD)
        facts = []
        if game.goal is not None:
            facts.append(Fact("Goal", f"{game.goal:,}"))
        if game.lives is not None:
            is_few = 0 < game.lives <= MOST_LIVES_DRAWN
            facts.append(Fact("Lives", "● " * game.lives if is_few else f"{game.lives:,}"))
        if game.seconds_left is not None:
            facts.append(Fact("Time", f"{math.ceil(game.seconds_left)} s left"))
        return self._write_facts(cells, line, facts)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.y in self._listed:
            self.request(partial(self.viewer.select, self._listed[event.y]))
        elif event.y in self._sliders and event.button == LEFT_BUTTON:
            self.viewer.slider = self._sliders[event.y]
            self.invalidate()
            if self._sliders.get(event.y - 1) == self.viewer.slider:  # its bar, and not its name
                self._dragged = self.viewer.slider
                self.capture_mouse()
                self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._dragged is not None and self._dragged < len(self.sandbox.sliders):
            slider = self.sandbox.sliders[self._dragged]
            share = (event.screen_x - self.content_region.x) / max(self.size.width - 1, 1)
            steps = round(share * (slider.high - slider.low) / slider.step)
            self._slide(slider, slider._replace(value=slider.low).moved(steps))

    def on_mouse_up(self) -> None:
        if self._dragged is not None:
            self._dragged = None
            self.release_mouse()

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._scroll(event.y, 1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._scroll(event.y, -1)

    def _scroll(self, line: int, down: int) -> None:
        if (index := self._sliders.get(line)) is None:
            self.request(partial(self.viewer.select_next, down))
        else:
            slider = self.sandbox.sliders[index]
            self._slide(slider, slider.moved(-down))

    def _slide(self, slider: Slider, value: float) -> None:
        if value != slider.value:
            self.request(partial(self.viewer.set_param, slider.name, value))


def _most_needed(body: list[Fact], world: list[Fact], room: int) -> tuple[list[Fact], list[Fact]]:
    """As many as fit. Of two of one rank, the inspector's stays."""
    kept = sorted([*body, *world], key=lambda fact: fact.rank)[: max(room, 0)]
    return [fact for fact in body if fact in kept], [fact for fact in world if fact in kept]


def _large_digits(number: str, color: int) -> Cells:
    columns = np.pad(DIGITS[list(map(int, number))], ((0, 0), (0, 1))).ravel()
    x, y = np.nonzero(columns[:, None] >> np.arange(5)[::-1] & 1)
    dots = Dots(len(columns), DIGIT_ROWS)
    dots.points(2 * (x + 1j * y), color)
    return dots.to_cells("blocks")


def _width_of(columns: Sequence[str]) -> int:
    return sum(WIDTHS[column] for column in columns)


def _numbers(velocity: complex, columns: Sequence[str], decimals: int) -> str:
    values = {"vx": velocity.real, "vy": velocity.imag, "speed": abs(velocity)}
    return "".join(fitted(values[c], WIDTHS[c] - 1, decimals).rjust(WIDTHS[c]) for c in columns)

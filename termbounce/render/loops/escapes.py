"""The choice of cells, moves and erasures that makes a frame short.

Cells are given by their indices in a grid, in rising order. A style is a cell's attributes,
background and foreground as one number.
"""

from collections.abc import Callable, Iterable
from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import append, vec
from mypy_extensions import i32, i64

from termbounce.render.loops.grid import (
    FIRST_CLUSTER,
    INHERIT,
    SHOW_ON_SPACE,
    WIDE,
    WIDE_TAIL,
    Grid,
)

MIN_ERASED_RUN: Final = 12  # cells; spaces are cheaper than an erase code and a move below this
MAX_BRIDGE: Final = 3  # cells of one byte each; the move over them would take four
MAX_BACKSPACES: Final = 3  # a longer way to the left is cheaper by a code
MAX_LINE_FEEDS: Final = 2  # in raw mode these keep the column
ASCII_END: Final = 0x80
COLOR_SPAN: Final = 1 << 26  # more than the count of colours
LOST: Final = -1  # the cursor's column, when it is not known


def bridged(grid: Grid, cells: Iterable[i64]) -> vec[i64]:
    """These cells, and those in gaps that cost less to write again than to step over."""
    indices = vec[i64](cells)
    styles, sent = _styles(grid, indices), vec[i64](capacity=len(indices))
    for n in range(len(indices)):
        if n > 0 and 1 < indices[n] - indices[n - 1] <= MAX_BRIDGE + 1:
            shares_pen = styles[n] == styles[n - 1]  # or else a move follows all the same
            if shares_pen and _can_bridge(grid, indices[n - 1], indices[n]):
                for index in range(indices[n - 1] + 1, indices[n]):
                    sent = append(sent, index)
        sent = append(sent, indices[n])
    return sent


def parts_of(style: i64) -> tuple[i64, i64, i64]:
    """The foreground, background and attributes."""
    rest = style // COLOR_SPAN
    return style % COLOR_SPAN + INHERIT, rest % COLOR_SPAN + INHERIT, rest // COLOR_SPAN


@final
class Script:
    """The cells of one frame, sorted by style."""

    def __init__(self, grid: Grid, cells: Iterable[i64], can_erase: bool) -> None:
        indices = vec[i64](cells)
        heads = vec[i64]([index for index in indices if grid.glyph[index] != WIDE_TAIL])
        self.styles: list[int] = []  # each once
        self._grid = grid
        self._index = vec[i64](capacity=len(heads))
        self._style = vec[i64](capacity=len(heads))  # its place in `styles`
        self._erased = vec[i64](capacity=len(heads))  # cells, or 0 to write the glyph
        styles = _styles(grid, heads)
        numbers: dict[int, int] = {}
        n: i64 = 0
        number: i64 = 0
        while n < len(heads):
            if n == 0 or styles[n] != styles[n - 1]:
                number = numbers.setdefault(styles[n], len(numbers))
            run = _blank_run(grid, heads, n) if can_erase else 0
            erased = run if run >= MIN_ERASED_RUN else 0
            self._index = append(self._index, heads[n])
            self._style = append(self._style, number)
            self._erased = append(self._erased, erased)
            n += max(erased, 1)
        self.styles = list(numbers)

    def text(self, pen_of_style: list[int], pens: list[str], cluster: Callable[[int], str]) -> str:
        """The cells of each pen in turn, after the code in `pens` that takes it up."""
        grid, out = self._grid, StringWriter()
        # A list of cells for each pen, linked through `following`.
        first, following = vec[i64]([-1] * len(pens)), vec[i64]([-1] * len(self._index))
        for n in range(len(self._index) - 1, -1, -1):
            pen: i64 = pen_of_style[self._style[n]]
            following[n], first[pen] = first[pen], n
        at_row: i64 = 0
        at_column: i64 = LOST
        for pen in range(len(first)):
            out.write(pens[pen])
            n = first[pen]
            while n >= 0:
                index = self._index[n]
                row, column, glyph = index // grid.width, index % grid.width, grid.glyph[index]
                _move(out, at_row, at_column, row, column)
                at_row, at_column = row, column + 1
                if self._erased[n] > 0:
                    _code(out, self._erased[n], "X")
                    at_column = column
                elif glyph >= FIRST_CLUSTER:
                    out.write(cluster(glyph))
                else:
                    out.append(glyph)
                # Terminals disagree on how far these move the cursor.
                is_odd = glyph >= FIRST_CLUSTER or grid.attributes[index] & WIDE != 0
                if is_odd or at_column == grid.width:
                    at_column = LOST
                n = following[n]
        return out.getvalue()


def _style(foreground: i32, background: i32, attributes: i32) -> i64:
    colors = i64(background - INHERIT) * COLOR_SPAN + i64(foreground - INHERIT)
    return i64(attributes & ~WIDE) * COLOR_SPAN * COLOR_SPAN + colors


def _styles(grid: Grid, indices: vec[i64]) -> vec[i64]:
    """Each run of blanks takes the style of the nearest glyph, so that the two go together."""
    count = len(indices)
    styles = vec[i64](capacity=count)
    before: i64 = -1  # the nearest glyphs, as places in `indices`
    after: i64 = -1
    lender: i64 = -1
    for n in range(count):
        index = indices[n]
        background = grid.background[index]
        if not grid.is_blank(index):
            before = n
            styles = append(
                styles, _style(grid.foreground[index], background, grid.attributes[index])
            )
            continue
        if n == 0 or before == n - 1 or indices[n - 1] != index - 1:  # a run starts
            after = max(after, n)
            while after < count and grid.is_blank(indices[after]):
                after += 1
            last = n
            while last + 1 < after and indices[last + 1] == indices[last] + 1:
                last += 1
            is_after_nearer = after < count and (
                before < 0 or indices[after] - indices[last] < index - indices[before]
            )
            lender = indices[after] if is_after_nearer else indices[before] if before >= 0 else -1
        if (
            lender >= 0
            and grid.background[lender] == background
            and grid.attributes[lender] & SHOW_ON_SPACE == 0
        ):
            styles = append(
                styles, _style(grid.foreground[lender], background, grid.attributes[lender])
            )
        else:
            styles = append(styles, _style(INHERIT, background, 0))
    return styles


def _can_bridge(grid: Grid, left: i64, right: i64) -> bool:
    if left // grid.width != right // grid.width:
        return False
    inked: i64 = -1
    for index in range(left, right + 1):
        if grid.background[index] != grid.background[left]:
            return False
        if grid.is_blank(index):
            continue
        if left < index < right and not WIDE_TAIL < grid.glyph[index] < ASCII_END:
            return False
        if inked >= 0 and (
            grid.foreground[index] != grid.foreground[inked]
            or grid.attributes[index] != grid.attributes[inked]
        ):
            return False
        inked = index
    return True


def _blank_run(grid: Grid, indices: vec[i64], start: i64) -> i64:
    """How many like blanks stand side by side in one row, from this place in `indices` on."""
    first = indices[start]
    run: i64 = 0
    while (
        start + run < len(indices)
        and indices[start + run] == first + run
        and grid.is_blank(first + run)
        and grid.background[first + run] == grid.background[first]
        and (run == 0 or (first + run) % grid.width != 0)
    ):
        run += 1
    return run


def _move(out: StringWriter, at_row: i64, at_column: i64, row: i64, column: i64) -> None:
    """Down and across, or else to a row and a column."""
    if at_column == LOST or not 0 <= row - at_row <= MAX_LINE_FEEDS:
        _code(out, row + 1, "")
        if column > 0:
            out.write(";")
            _digits(out, column + 1)
        out.write("H")
        return
    for _ in range(row - at_row):
        out.write("\n")
    back = at_column - column
    if back < 0:
        _code(out, -back, "C")
    elif back <= MAX_BACKSPACES:
        for _ in range(back):
            out.write("\b")
    elif column < back:
        _code(out, column + 1, "G")
    else:
        _code(out, back, "D")


def _code(out: StringWriter, number: i64, letter: str) -> None:
    """Terminals take 1 where no number is given."""
    out.write("\x1b[")
    if number != 1:
        _digits(out, number)
    out.write(letter)


def _digits(out: StringWriter, number: i64) -> None:
    if number >= 10:
        _digits(out, number // 10)
    out.append(ord("0") + number % 10)

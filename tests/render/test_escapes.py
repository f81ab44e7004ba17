"""Escape codes are checked by playing them to pyte."""

import unicodedata

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.vecs import vec
from mypy_extensions import i64
from rich.cells import cell_len

from termbounce.render.cells import BOLD, INHERIT, SPACE, UNDERLINE, Cells, text_of_glyph
from termbounce.render.escapes import Encoder
from termbounce.render.loops.escapes import bridged
from termbounce.render.loops.grid import differences
from termbounce.render.palette import DARK, LIGHT
from termbounce.render.pens import ColorDepth, pen_for
from termbounce.render.symbols import StandIns

WIDTH, HEIGHT = 20, 3
colors = st.sampled_from([INHERIT, 0xFF5F87, 0x123456, 0x121212])
texts = st.lists(st.sampled_from(["a", "⣿", " ", " " * 14, "日", "e\u0301"]), max_size=6).map(
    "".join
)
writes = st.tuples(
    st.integers(-1, WIDTH), st.integers(0, HEIGHT - 1), texts, colors, colors,
    st.sampled_from([0, BOLD, UNDERLINE]),
)  # fmt: skip


def name(color):
    return "default" if color == INHERIT else f"{color:06x}"


def everything(cells, **options):
    return Encoder(**options).encode(cells, vec[i64](range(cells.glyph.size)))


@given(st.lists(st.lists(writes, max_size=6), min_size=1, max_size=4), st.booleans())
def test_changes_bring_a_terminal_to_the_same_cells(frames, erases_in_color):
    screen = pyte.Screen(WIDTH, HEIGHT)
    stream = pyte.ByteStream(screen)
    stream.feed(b"\x1b[?7l")
    cells = Cells(WIDTH, HEIGHT)
    for frame in frames:
        before = cells.copy()
        for write in frame:
            cells.write(*write)
        changed = bridged(cells.grid, differences(cells.grid, before.grid))
        stream.feed(Encoder(erases_in_color=erases_in_color).encode(cells, changed))
    for row, column in np.argwhere(cells.glyph):
        glyph, foreground, background, attributes = cells.planes[:, row, column].tolist()
        shown = screen.buffer[row][column]
        assert shown.data == unicodedata.normalize("NFC", text_of_glyph(glyph))
        assert (shown.bg, shown.underscore) == (name(background), bool(attributes & UNDERLINE))
        if glyph != SPACE:
            assert (shown.fg, shown.bold) == (name(foreground), bool(attributes & BOLD))


def test_cells_of_one_colour_share_one_code():
    cells = Cells(9, 1)
    for column in range(9):
        cells.write(column, 0, "x", DARK.balls[column % 2])
    assert everything(cells).count(b"38;5;") == 2


def test_a_gap_is_bridged_only_where_that_saves_a_move():
    cells = Cells(14, 1)
    for column, color in ((0, 0), (4, 1), (7, 1)):
        cells.write(column, 0, "⣿", DARK.balls[color])
    assert list(bridged(cells.grid, vec[i64]([0, 1, 4, 7]))) == [0, 1, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("depth", "color", "code"),
    [
        ("truecolor", 0x123456, "38;2;18;52;86"),
        ("truecolor", 0xFF5F87, "38;5;204"),  # 16 + 36 * 5 + 6 * 1 + 2
        ("256", 0xFE6088, "38;5;204"),
        ("256", 0x131313, "38;5;233"),  # the grey 8 + 10 * 1
        ("16", 0xFF5F87, "91"),
        ("16", 0x008700, "32"),
        ("16", 0xC0C0C0, "37"),
        ("none", 0xFF5F87, ""),
    ],
)
def test_colours_are_reduced_to_what_the_terminal_has(depth, color, code):
    assert pen_for(color, INHERIT, 0, ColorDepth(depth), INHERIT).foreground == code


@pytest.mark.parametrize("palette", [DARK, LIGHT])
def test_every_colour_of_a_palette_shows_among_sixteen(palette):
    for color in (*palette.balls, palette.wall, palette.edge, palette.muted, palette.text):
        pen = pen_for(color, palette.background, 0, ColorDepth.FOUR_BIT, palette.background)
        assert int(pen.foreground) + 10 != int(pen.background)


def test_without_colours_a_highlight_is_reversed():
    cells = Cells(2, 1)
    cells.write(0, 0, "a", 0xFFFFFF, 0x1E1E1E)
    cells.write(1, 0, "b", 0xFFFFFF, 0x0178D4)
    data = everything(cells, depth=ColorDepth.NONE, base_background=0x121212)
    assert data == b"\x1b[0m\x1b[Ha\x1b[7mb"


@pytest.mark.parametrize(
    ("glyphs", "has_unicode", "expected"),
    [
        ("ascii", False, "+-+|v s2 e ??"),
        ("ascii", True, "+-+|v s2 é 日"),
        ("blocks", True, "┌─┐│↓ s² é 日"),
    ],
)
def test_symbols_have_readable_stand_ins(glyphs, has_unicode, expected):
    assert "╭─╮│↓ s² é 日".translate(StandIns(glyphs, has_unicode)) == expected


@given(st.characters(exclude_categories=["C"]))
def test_an_ascii_stand_in_is_ascii_and_as_wide(character):
    stand_in = character.translate(StandIns("ascii", has_unicode=False))
    assert stand_in.isascii()
    assert len(stand_in) == cell_len(character)

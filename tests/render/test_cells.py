import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from termbounce.render.cells import Cells


def written(*writes, width=6, **options):
    cells = Cells(width, 1)
    for column, text in writes:
        cells.write(column, 0, text, **options)
    return cells.line(0)


@pytest.mark.parametrize(
    ("writes", "line"),
    [
        ([(4, "abc")], "    ab"),
        ([(-2, "abc")], "c     "),
        ([(0, "日本")], "日本  "),
        ([(3, "日本")], "   日 "),
        ([(-1, "日本")], " 本   "),
        ([(0, "日本"), (1, "x")], " x本  "),
        ([(0, "日本"), (2, "x")], "日x   "),
        ([(0, "日本語"), (1, "中文")], " 中文 "),
        ([(0, "e\u0301x")], "e\u0301x    "),
        ([(0, "\x1b[m\x07\n\u202ea")], "[ma   "),
        ([(0, "a\udcffb")], "a?b   "),
        ([(0, "👩\u200d🔬|")], "👩|   "),
        ([(0, "❤\ufe0f|")], "❤ |   "),
    ],
)
def test_writing(writes, line):
    assert written(*writes) == line


@pytest.mark.parametrize(
    ("text", "limit", "line"),
    [("abcd", 4, "abcd  "), ("abcde", 4, "abc…  "), ("日本語", 4, "日 …  "), ("ab", 0, "      ")],
)
def test_a_limit_shortens_with_an_ellipsis(text, limit, line):
    assert written((0, text), limit=limit) == line


@given(st.lists(st.tuples(st.integers(-3, 8), st.text(max_size=6)), max_size=5))
def test_a_row_always_fills_its_width(writes):
    assert cell_len(written(*writes)) == 6


def test_pasting_clips_and_mends():
    cells, patch = Cells(4, 2), Cells(3, 2)
    cells.write(0, 1, "日本")
    patch.write(0, 0, "x中")
    cells.paste(1, 1, patch)
    cells.paste(2, 0, Cells(0, 0))
    assert cells.text() == "    \n x中"

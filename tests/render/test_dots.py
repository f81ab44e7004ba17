import tracemalloc
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.render.cells import INHERIT
from termbounce.render.dots import Dots, Layer
from termbounce.render.glyphs import GLYPH_SETS, glyph_table

RED, BLUE = 0xFF0000, 0x0000FF
anywhere = st.complex_numbers(max_magnitude=1e7)


def lit(dots):
    y, x = np.nonzero(dots.ink)
    return x + 0.5 + 1j * (y + 0.5)


@pytest.mark.parametrize(
    ("number", "at"), list(enumerate([0, 1j, 2j, 1, 1 + 1j, 1 + 2j, 3j, 1 + 3j], start=1))
)
def test_dots_have_their_braille_numbers(number, at):
    dots = Dots(1, 1)
    dots.points(at, RED)
    assert unicodedata.name(dots.to_cells("braille").line(0)) == f"BRAILLE PATTERN DOTS-{number}"


@pytest.mark.parametrize(
    ("glyphs", "encoding"), list(zip(GLYPH_SETS, ["utf-8", "cp437", "ascii"], strict=True))
)
def test_only_an_empty_cell_is_a_space(glyphs, encoding):
    characters = "".join(map(chr, glyph_table(glyphs)))
    assert characters.rfind(" ") == 0
    assert characters.encode(encoding).decode(encoding) == characters


@given(st.floats(30, 50), st.floats(30, 50), st.floats(2.5, 25), st.floats(0.8, 1.2))
def test_a_disc_is_round_and_where_it_should_be(x, y, radius, squash):
    dots = Dots(40, 20)
    dots.discs(complex(x, y), complex(radius, radius * squash), RED)
    covered = lit(dots)
    centre = complex(covered.real.mean(), covered.imag.mean())  # complex division would round
    assert abs(centre.real - x) <= 0.5 and abs(centre.imag - y) <= 0.5
    assert set(np.round(2 * centre - covered, 6)) == set(covered)
    assert np.sqrt(len(covered) / (np.pi * squash)) == pytest.approx(radius, abs=0.5)


@given(st.floats(0, 7.99), st.floats(0, 7.99), st.floats(0, 2), st.floats(0, 2))
def test_no_ball_on_the_canvas_vanishes(x, y, across, down):
    dots = Dots(4, 2)
    dots.discs([complex(x, y), -100], [complex(across, down), 5 + 5j], RED)
    assert len(lit(dots)) >= 1


@given(anywhere, anywhere)
def test_a_line_keeps_to_its_path(start, end):
    dots = Dots(20, 10)
    dots.lines(start, end, RED)
    offsets, travel = lit(dots) - start, end - start
    along = np.clip((offsets * np.conj(travel)).real / max(abs(travel) ** 2, 1e-12), 0, 1)
    assert (np.abs(offsets - along * travel) < 0.75).all()


@pytest.mark.parametrize("travel", [1e6, 1e6j, 1e6 + 3e5j, -3e5 + 1e6j])
def test_a_line_from_far_away_crosses_without_gaps(travel):
    dots = Dots(20, 10)
    dots.lines(20.3 + 20.3j - travel, 20.3 + 20.3j + travel, RED)
    assert len(lit(dots)) == 40


def test_a_cell_takes_its_highest_layer_and_then_its_most_dots():
    dots = Dots(3, 1)
    dots.lines([0, 1], [3j, 1 + 3j], BLUE, Layer.SCENERY)
    dots.points(0, RED, Layer.BALL)
    dots.points([2, 3, 2 + 1j], [BLUE, RED, BLUE])
    dots.points(4, INHERIT)
    assert dots.to_cells("braille").foreground.tolist() == [[RED, BLUE, INHERIT]]


def test_the_later_disc_is_on_top():
    dots = Dots(4, 2)
    dots.discs(4 + 4j, 9 + 9j, [RED, BLUE])
    assert (dots.to_cells("braille").foreground == BLUE).all()


def test_crowds_and_giants_take_bounded_memory_and_hide_no_lone_ball():
    dots = Dots(200, 50)
    centres = np.append(390 + 190j, 100 + 100j + np.random.default_rng(0).normal(size=200_000))
    tracemalloc.start()
    dots.discs(centres, np.append(3 + 3j, np.full(200_000, 80 + 80j)), RED)
    dots.discs([-1e9 + 10, 1e15], [1e9 + 1e9j, 1 + 1j], BLUE)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60e6
    assert dots.ink[190, 390] and dots.ink[100, 170] and dots.ink[100, 5]
    assert not dots.ink[100, 200]


@pytest.mark.parametrize("turn", [0, 0.3, 2])
@pytest.mark.parametrize("order", [1, -1])
def test_a_polygon_covers_its_area(turn, order):
    dots, corners = Dots(60, 30), np.array([-30 - 20j, 30 - 20j, 40j])[::order]
    dots.polygons(60 + 60j + corners * np.exp(1j * turn), 3, 0, 1)
    y, x = np.nonzero(dots.ink)
    assert len(x) == pytest.approx(60 * 60 / 2, rel=0.05)
    assert (x.mean(), y.mean()) == pytest.approx((59.5, 59.5), abs=0.5)


def test_a_bar_has_round_ends_and_the_thinnest_box_is_a_line():
    bar, sliver = Dots(60, 30), Dots(60, 30)
    bar.polygons([30 + 30j, 70 + 60j], 2, 10 + 10j, 1)
    sliver.polygons([10 + 5.1j, 90 + 5.1j, 90 + 5.2j, 10 + 5.2j], 4, 0, 1)
    assert np.count_nonzero(bar.ink) == pytest.approx(50 * 20 + np.pi * 100, rel=0.03)
    assert np.count_nonzero(sliver.ink) == 80

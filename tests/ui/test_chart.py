import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.render.palette import DARK
from termbounce.text import fitted
from termbounce.ui.chart import Axis, Chart, Curve


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.001, "0.00"),
        (-12.345, "-12.35"),
        (-123.45, "-123.5"),
        (-99.999, "-100.0"),
        (98765.4, "98765"),
        (-141421.0, "-1.4e5"),
    ],
)
def test_a_number_gives_up_decimals_to_fit(value, text):
    assert fitted(value, 6) == text


@pytest.mark.parametrize(
    ("values", "ends"),
    [([1, 7.3], (0, 8)), ([-5.8, 4], (-10, 5)), ([100 + 1e-12], (0, 100)), ([np.nan], (0, 1))],
)
def test_an_axis_runs_between_round_numbers(values, ends):
    assert Axis.around(np.array(values, float), 4) == ends


def test_a_straight_line_runs_from_corner_to_corner():
    chart, time = Chart(24, 7, DARK, "braille"), np.linspace(0, 4, 50)
    chart.lines("Height", "m", Axis(0, 4), [Curve("ball", "b", 0, time, 2 * time)])
    title, top, *_, bottom, axis = chart.cells.text().splitlines()
    assert title.split() == ["Height", "m", "ball"]
    assert top.startswith("8┤  ") and top[21] != " "
    assert bottom.startswith("0┤") and bottom[2] != " " and not bottom[10:].strip()
    assert axis.startswith(" └0") and axis.endswith("4 s")


def test_bars_are_as_high_as_their_counts():
    chart = Chart(23, 6, DARK, "blocks")
    chart.histogram("Speeds", "m/s", np.array([0.1] * 4 + [2.1] * 2 + [4.0]), 0)
    plot = [line[3:] for line in chart.cells.text().splitlines()[1:5]]
    heights = [sum(row[column : column + 1] == "█" for row in plot) for column in range(0, 16, 2)]
    assert heights == [4, 0, 0, 0, 2, 0, 0, 1]


@given(
    st.integers(1, 40),
    st.integers(0, 14),
    st.lists(st.floats(-1e25, 1e25) | st.just(np.nan), max_size=5),
)
def test_any_values_fit_any_size(width, height, values):
    values = np.array(values, float)
    lines, bars = (Chart(width, height, DARK, "braille") for _ in range(2))
    lines.lines(
        "T", "u", Axis(0, 5), [Curve("a", "a", 0, np.arange(len(values)) * 1.0, values, "y")]
    )
    bars.histogram("T", "u", np.abs(np.nan_to_num(values)), 0)
    assert all(chart.cells.text()[:1] == "T"[:height] for chart in (lines, bars))

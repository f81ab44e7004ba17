import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.render.units import PREFIXES, duration, pair, quantity


@pytest.mark.parametrize(("value", "si", "text"), [
    (0.002, "J", "2.00 mJ"), (0.099996, "J", "0.100 J"), (9.81, "m/s²", "9.81 m/s²"),
    (-1234.5, "N", "-1234 N"), (999_960, "m", "1.00 Mm"), (3.4e-10, "m", "340 pm"), (0, "m", "0 m"),
    (0.005, "kg", "5.00 g"), (5.972e24, "kg", "5.97e24 kg"), (6.6e-26, "kg", "6.60e-26 kg"),
    (4.14e-21, "J", "4.14e-21 J"), (0.02, "kg m²/s", "0.0200 kg m²/s"), (45, "°", "45.0°"),
    (43_200, "s", "12.0 h"), (88 * 86_400, "s", "88.0 d"), (3.15576e9, "s", "100 yr"),
    (3.15576e16, "s", "1.00e9 yr"), (float("inf"), "m", "inf m"),
])  # fmt: skip
def test_a_quantity_has_three_figures_in_a_unit_that_fits(value, si, text):
    assert quantity(value, si) == text


@given(st.floats(1, 10), st.integers(-40, 40))
def test_a_quantity_of_any_size_reads_back_to_three_figures(digits, power):
    number, unit = quantity(digits * 10.0**power, "J").split()
    shift = next(shift for shift, prefix in PREFIXES.items() if unit == f"{prefix}J")
    assert float(number) * 10.0 ** (shift - power) == pytest.approx(digits, abs=0.00501)


def test_two_parts_share_a_unit():
    assert pair(29_780 - 120j, "m/s") == "29.8, -0.120 km/s"
    assert pair(3 - 1e-17j, "m/s") == "3.00, 0 m/s"


@pytest.mark.parametrize(("seconds", "time_scale", "text"), [
    (0, 1, "0.00 s"), (600.5, 1, "600.50 s"), (2.5e-12, 1e-12, "2.50 ps"),
    (0, 30 * 86_400, "0.0 d"), (3.15576e8, 30 * 86_400, "10.000 yr"),
])  # fmt: skip
def test_a_clock_tells_its_steps_apart(seconds, time_scale, text):
    assert duration(seconds, time_scale / 60) == text

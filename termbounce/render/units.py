"""Numbers as people write them: three figures in a unit that fits, and round ones on a scale."""

import math
from typing import NamedTuple

FIGURES = 3
PREFIXES = dict(zip(range(-15, 16, 3), [*"fpnµm", "", *"kMGTP"], strict=True))  # by power of ten
PLAIN = (0.1, 10_000)  # a size in this range keeps the SI unit
TAKE_PREFIXES = ("m", "m/s", "m/s²", "s", "N", "N s", "N m", "J", "rad/s")
MOST_DECIMALS = 4  # of the smaller of two numbers that share a unit
NOISE = 1e-6  # of a round step: an excess this small is rounding
STEPS_IN_SIGHT = 60  # a clock starts in the unit that fits this many steps


class Unit(NamedTuple):
    name: str
    size: float  # in the SI unit


HOUR, DAY, YEAR = Unit("h", 3600), Unit("d", 86_400), Unit("yr", 365.25 * 86_400)
LONG_TIMES = ((1000 * DAY.size, YEAR), (2 * DAY.size, DAY), (PLAIN[1], HOUR))  # from how many s


def unit_for(size: float, si: str) -> Unit:
    """The unit in which to give values of up to this size. `si` is the one that they come in."""
    size = float(f"{abs(size):.{FIGURES}g}")  # 999.9 mm would be shown as 1000
    if not 0 < size < math.inf or PLAIN[0] <= size < PLAIN[1]:
        return Unit(si, 1.0)
    if si == "s" and size >= PLAIN[1]:
        unit = next(unit for least, unit in LONG_TIMES if size >= least)
        name, times = unit_for(size / unit.size, unit.name)
        return Unit(name, times * unit.size)
    power = _exponent(size) // 3 * 3
    if si == "kg" and -12 <= power < 0:
        return Unit(f"{PREFIXES[power + 3]}g", 10.0**power)
    if si in TAKE_PREFIXES and power in PREFIXES:
        return Unit(PREFIXES[power] + si, 10.0**power)
    return Unit(si, 1.0) if power == -3 else Unit(f"×1e{power} {si}", 10.0**power)


def quantity(value: float, si: str, digits: int = FIGURES) -> str:
    """Such as "2.50 mJ", "365 d" or "5.97e24 kg"."""
    unit = unit_for(value, si)
    value /= unit.size
    if not unit.name.startswith("×"):
        return _with_unit(figures(value, digits), unit.name)
    power, _, name = unit.name.removeprefix("×1e").partition(" ")
    shift = _exponent(value, digits)
    return _with_unit(f"{figures(value / 10**shift, digits)}e{int(power) + shift}", name)


def pair(vector: complex, si: str, digits: int = FIGURES) -> str:
    """Its two parts, in the unit that fits the larger."""
    parts = vector.real, vector.imag
    unit = unit_for(max(map(abs, parts)), si)
    texts = (figures(part / unit.size, digits, MOST_DECIMALS) for part in parts)
    return _with_unit(", ".join(texts), unit.name)


def duration(seconds: float, step: float) -> str:
    """A clock's reading, with enough decimals to tell one step from the next."""
    unit = unit_for(max(seconds, STEPS_IN_SIGHT * step), "s")
    decimals = min(max(-_exponent(step / unit.size), 0), MOST_DECIMALS)
    return f"{seconds / unit.size:.{decimals}f} {unit.name}"


def figures(value: float, digits: int = FIGURES, most_decimals: int = 15) -> str:
    """With its trailing zeros, so that a number that changes keeps its width."""
    decimals = min(max(digits - 1 - _exponent(value, digits), 0), most_decimals)
    return f"{value:.{decimals}f}" if round(value, decimals) else "0"


def round_step(least: float) -> float:
    """The smallest of ... 0.1, 0.2, 0.5, 1, 2, 5 ... that is at least this large."""
    exponent = math.floor(math.log10(least))
    steps = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))  # a product would be inexact
    return next(step for step in steps if step >= least * (1 - NOISE))


def multiples(step: float, low: float, high: float) -> list[float]:
    """Those from `low` to `high`, both included."""
    first, last = math.ceil(low / step - NOISE), math.floor(high / step + NOISE)
    return [index * step for index in range(first, last + 1)]


def _exponent(value: float, digits: int = FIGURES) -> int:
    """Of ten, once the value is rounded."""
    return int(f"{value:.{digits - 1}e}".partition("e")[2] or 0)


def _with_unit(text: str, unit: str) -> str:
    return text + unit if unit == "°" else f"{text} {unit}".rstrip()

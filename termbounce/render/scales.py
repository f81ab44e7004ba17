"""The round numbers on a scale: an axis, a grid or a ruler."""

import math

NOISE = 1e-6  # of a step: an excess this small is rounding


def round_step(least: float) -> float:
    """The smallest of ... 0.1, 0.2, 0.5, 1, 2, 5 ... that is at least this large."""
    exponent = math.floor(math.log10(least))
    steps = (float(f"{digit}e{exponent}") for digit in (1, 2, 5, 10))  # a product would be inexact
    return next(step for step in steps if step >= least * (1 - NOISE))


def multiples(step: float, low: float, high: float) -> list[float]:
    """Those from `low` to `high`, both included."""
    first, last = math.ceil(low / step - NOISE), math.floor(high / step + NOISE)
    return [index * step for index in range(first, last + 1)]

"""What a run reports."""

import resource
import sys
from typing import NamedTuple


class Outcome(NamedTuple):
    figures: tuple[str, ...]
    faults: list[str]


def peak_megabytes() -> float:
    """The most memory that this process has held so far."""
    unit = 1 if sys.platform == "darwin" else 1024  # bytes
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6

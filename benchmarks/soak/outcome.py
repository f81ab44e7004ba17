"""What a run reports."""

import re
from pathlib import Path
from typing import NamedTuple


class Outcome(NamedTuple):
    figures: tuple[str, ...]
    faults: list[str]


def peak_megabytes() -> float:
    """The most memory held so far. Linux only: `getrusage` would count the parent's peak too."""
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))
    return int(kibibytes) * 1024 / 1e6

"""What the command line tells the app."""

from dataclasses import dataclass
from pathlib import Path

NOT_ON_WINDOWS = "this needs a POSIX system: on Windows, use WSL or ssh, or `run`"
LONGEST_NAME = 20  # characters, of a guest


class UsageError(Exception):
    """What the command line asks for cannot be done. The text is one line: cause and cure."""


@dataclass(frozen=True, kw_only=True)
class AppOptions:
    overrides: tuple[str, ...] = ()  # each PATH=VALUE, as typed after --set
    tour: bool = False
    stats: Path | None = None
    stats_every: float = 0.1  # s of the wall clock
    with_balls: bool = True  # whether a stats line lists balls
    fps: float = 30.0
    paused: bool = False
    seed: int | None = None  # None: the scene's own
    glyphs: str | None = None  # None: chosen from the terminal and the locale
    bandwidth: float | None = None  # kbit/s
    cell_aspect: float = 2.0

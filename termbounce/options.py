"""What the command line tells the app."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class AppOptions:
    stats: Path | None = None
    fps: float = 30.0
    paused: bool = False
    seed: int | None = None  # None: the scene's own
    glyphs: str | None = None  # None: chosen from the terminal and the locale
    bandwidth: float | None = None  # kbit/s
    cell_aspect: float = 2.0

"""The last few changed worlds that were left unsaved, each kept as an ordinary scene file.

Unlike what `recovery` keeps, they were left on purpose, so no question is asked about them.
"""

import re
import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from termbounce.editing import recovery
from termbounce.files import write_atomically
from termbounce.moment import Moment
from termbounce.scene.tables import stated
from termbounce.scene.validation import scene_from_data

MOST_KEPT = 5
LONGEST_NAME = 40  # characters
FILE_NAME = re.compile(r"(\d{19})-([\w-]*)\.toml")


class Played(NamedTuple):
    left_at: datetime
    name: str
    file: Path


def folder() -> Path:
    return recovery.folder().with_name("played")


def keep(moment: Moment, name: str) -> None:
    """Raises OSError or SceneError."""
    from termbounce.editing.writing import dumps  # tomlkit is slow to import

    stem = re.sub(r"\W+", "-", name)[:LONGEST_NAME].strip("-")
    file = folder() / f"{time.time_ns():019}-{stem}.toml"
    text = dumps(scene_from_data(stated(moment.scene)))
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(file, text.encode())
    for old in kept()[MOST_KEPT:]:
        old.file.unlink(missing_ok=True)


def kept() -> list[Played]:
    """The newest first."""
    found = []
    with suppress(OSError):
        for file in folder().iterdir():
            if match := FILE_NAME.fullmatch(file.name):
                left_at = datetime.fromtimestamp(int(match[1]) / 1e9)
                found.append(Played(left_at, match[2].replace("-", " "), file))
    return sorted(found, reverse=True)

"""What the scene picker offers for the text typed so far."""

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from termbounce.scene.demos import Demo

FILES = "Files"  # their topic
MOST_ENTRIES_READ = 20_000  # of one folder, so that a huge one cannot stall a key press
NOT_SCENES = ("pyproject.toml",)  # a newcomer starts in a checkout
MOST_FILES_LISTED = 200  # typing more narrows them down


class Choice(NamedTuple):
    name: str  # as it would be typed
    description: str
    target: str  # what to open: a demo's own path, since a file may bear the same name
    topic: str = FILES

    @property
    def is_folder(self) -> bool:
        return self.name.endswith("/")


def choices(typed: str, demos: list[Demo]) -> list[Choice]:
    """The demos, then the scene files and folders, whose names begin with the text."""
    start = typed.casefold()
    matching = [demo for demo in demos if demo.name.startswith(start)]
    listed = (Choice(demo.name, demo.description, str(demo.path), demo.topic) for demo in matching)
    return [*listed, *_files(typed)]


def _files(typed: str) -> list[Choice]:
    start = typed.rpartition("/")[2]
    folder = typed.removesuffix(start)
    found = []
    with suppress(OSError, ValueError, RuntimeError), os.scandir(Path(folder).expanduser()) as all_:
        for entry in islice(all_, MOST_ENTRIES_READ):
            is_hidden = not start and (entry.name.startswith(".") or entry.name in NOT_SCENES)
            if is_hidden or not entry.name.casefold().startswith(start.casefold()):
                continue
            path = folder + entry.name
            if entry.name.casefold().endswith(".toml"):
                found.append(Choice(path, "file", path))
            elif typed and entry.is_dir():
                found.append(Choice(f"{path}/", "folder", path))
    return sorted(found, key=lambda choice: (choice.is_folder, choice.name))[:MOST_FILES_LISTED]

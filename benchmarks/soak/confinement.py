"""Keeps random keys, which can type any name into "Save as", from writing outside one folder."""

import errno
import os
import sys
from pathlib import Path
from typing import Any

# The audit events that change the file system, and how many of their arguments are paths.
CHANGES = {"os.rename": 2, "os.link": 2, "os.remove": 1, "os.mkdir": 1, "os.chmod": 1}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


def confine_to(folder: Path) -> None:
    """For the rest of this process's life, the folder is home and all else is read-only."""
    folder = folder.resolve()
    os.chdir(folder)
    os.environ.update(HOME=str(folder), XDG_STATE_HOME=str(folder / "state"))
    sys.dont_write_bytecode = True

    def refuse_outside(event: str, arguments: tuple[Any, ...]) -> None:
        count = bool(arguments[2] & WRITING) if event == "open" else CHANGES.get(event, 0)
        for path in arguments[:count]:
            is_path = not isinstance(path, int)  # a descriptor was checked when it was opened
            if is_path and not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
                raise PermissionError(errno.EACCES, "Outside the soak's folder", path)

    sys.addaudithook(refuse_outside)

"""The name of the file to save: one to suggest, and what a typed one means."""

import os
from itertools import count
from pathlib import Path

from termbounce.editing.document import Document, check_destination
from termbounce.scene.errors import SceneError
from termbounce.text import path_text

SUFFIX = ".toml"

# os.path answers False where Path's own methods raise: for a denied folder or an overlong name.
# ruff: noqa: PTH110, PTH111, PTH112


def suggested_name(document: Document) -> str:
    """The document's own path, or else a free name in the current folder."""
    if document.own_path:
        return os.fspath(document.own_path)
    return free_name(document)


def free_name(document: Document) -> str:
    """One that no file has, for a copy of the document."""
    stem = f"my-{document.path.stem.removeprefix('my-') if document.path else 'scene'}"
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def destination(typed: str) -> Path:
    """Raises SceneError if no scene can be saved under that name."""
    name = os.path.expanduser(typed.strip())
    path = Path(name)
    if not path.name or name.endswith("/") or os.path.isdir(path):
        raise SceneError("a file needs a name", cure="Type one, such as ramp.toml.")
    if "\0" in name:
        raise SceneError("a file's name cannot hold a null character")
    if path.suffix.lower() != SUFFIX and not os.path.exists(path):
        path = path.with_name(path.name + SUFFIX)
    if not os.path.isdir(path.parent):
        raise SceneError(f"there is no folder {path_text(path.parent)}")
    check_destination(path)
    return path

"""Keep unsaved edits and play when the app is ended from outside, and find them at the next start.

Edits are kept as JSON, with their file's name and text. A world is kept as an ordinary scene file.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Draft, Values, without_empty
from termbounce.files import write_atomically
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import read_text
from termbounce.text import path_text

EDITS, WORLD = ".json", ".toml"


class _Record(msgspec.Struct):
    draft: Values  # its source, its things, and each single table under its own name
    path: str | None
    text_on_disk: str | None


@dataclass(frozen=True)
class Kept:
    file: Path
    document: Document
    kept_at: datetime

    @property
    def is_world(self) -> bool:
        return self.file.suffix == WORLD

    def discard(self) -> None:
        with suppress(OSError):  # At worst they are offered once more.
            self.file.unlink()


class Keeper:
    """Decides what one run of the app leaves behind."""

    def __init__(self) -> None:
        self.restored: Kept | None = None  # Its file stays until it is saved or given up.
        self.given_up: Draft | None = None  # edits that were discarded, or are kept already

    def is_restored_world(self, document: Document) -> bool:
        """Whether the document is a kept world, with no edits since."""
        return bool(self.restored and self.restored.is_world and not document.can_undo)

    def forget_restored(self) -> None:
        if self.restored:
            self.restored.discard()
        self.restored = None

    def keep(self, document: Document | None, played: Callable[[], Draft | None]) -> str | None:
        """Put unsaved work aside, and return a line that says so."""
        kept, world = [], None
        try:
            if document and document.is_modified and document.draft is not self.given_up:
                if self.is_restored_world(document):
                    world = document.draft
                else:
                    keep(document)
                    kept.append("edits")
                    self.given_up = document.draft
            if world := played() or world:
                from termbounce.editing.writing import checked_text  # tomlkit is slow to import

                _write(checked_text(world).text, WORLD)
                kept.append("play")
                self.given_up = document.draft if document else None
        except Exception as error:  # After a crash the world may be in any state.
            reason = getattr(error, "strerror", error)
            return f"Unsaved work could not be kept in {path_text(folder())}: {reason}."
        self.forget_restored()
        return f"Unsaved {' and '.join(kept)} will be offered at the next start." if kept else None


def folder() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():  # The XDG specification says to ignore such a value.
        state = Path(os.path.expanduser("~/.local/state"))  # noqa: PTH111 - Path's own can raise
    return state / "termbounce" / "unsaved"


def keep(document: Document) -> Path:
    """Raises OSError."""
    path = os.fspath(document.path.absolute()) if document.path else None
    draft = document.draft
    parts = {"source": draft.source, "things": draft.things, **draft.singles}
    record = _Record(parts, path, document.text_on_disk)
    # Unlike msgspec's, this encoder can carry a path that is not valid UTF-8.
    return _write(json.dumps(msgspec.to_builtins(record)), EDITS)


def _write(text: str, suffix: str) -> Path:
    """To a file that no other running app can choose."""
    file = folder() / f"{time.time_ns()}-{os.getpid()}{suffix}"
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(file, text.encode())
    return file


def kept_files() -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        files = (file for file in folder().iterdir() if file.suffix in (EDITS, WORLD))
        return sorted(files, reverse=True)
    return []


def kept() -> Iterator[Kept]:
    """A file that cannot be read is passed over, and left in place."""
    for file in kept_files():
        with suppress(OSError, ValueError, KeyError, TypeError, SceneError):
            is_world = file.suffix == WORLD
            document = Document.from_text(read_text(file)) if is_world else _read_edits(file)
            document.saved = None
            yield Kept(file, document, datetime.fromtimestamp(file.stat().st_mtime))


def _read_edits(file: Path) -> Document:
    record = msgspec.convert(json.loads(file.read_bytes()), _Record)
    path = Path(record.path) if record.path else None
    source, things = record.draft.pop("source"), record.draft.pop("things")
    parts = {"source": source, "singles": without_empty(record.draft)}
    draft = msgspec.convert(parts | {"things": dict.fromkeys(KINDS, ()) | things}, Draft)
    return Document(draft, path, record.text_on_disk)

"""Keep unsaved edits when the app is ended from outside, and find them at the next start."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Draft, Values, without_empty
from termbounce.files import write_atomically


class _Record(msgspec.Struct):
    draft: Values  # its source, its things, and each single table under its own name
    path: str | None
    text_on_disk: str | None


@dataclass(frozen=True)
class KeptEdits:
    file: Path
    document: Document
    kept_at: datetime

    def discard(self) -> None:
        with suppress(OSError):  # At worst they are offered once more.
            self.file.unlink()


def folder() -> Path:
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    if not state.is_absolute():  # The XDG specification says to ignore such a value.
        state = Path(os.path.expanduser("~/.local/state"))  # noqa: PTH111 - Path's own can raise
    return state / "termbounce" / "unsaved"


def keep(document: Document) -> Path:
    """Write the edits to a file that no other running app can choose. Raises OSError."""
    path = os.fspath(document.path.absolute()) if document.path else None
    draft = document.draft
    parts = {"source": draft.source, "things": draft.things, **draft.singles}
    record = _Record(parts, path, document.text_on_disk)
    file = folder() / f"{time.time_ns()}-{os.getpid()}.json"
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Unlike msgspec's, this encoder can carry a path that is not valid UTF-8.
    write_atomically(file, json.dumps(msgspec.to_builtins(record)).encode())
    return file


def kept_files() -> list[Path]:
    """The newest first."""
    with suppress(OSError):
        return sorted(folder().glob("*.json"), reverse=True)
    return []


def kept_edits() -> Iterator[KeptEdits]:
    """A file that cannot be read is passed over, and left in place."""
    for file in kept_files():
        with suppress(OSError, ValueError, KeyError, TypeError, msgspec.ValidationError):
            yield _read(file)


def _read(file: Path) -> KeptEdits:
    record = msgspec.convert(json.loads(file.read_bytes()), _Record)
    path = Path(record.path) if record.path else None
    source, things = record.draft.pop("source"), record.draft.pop("things")
    parts = {"source": source, "singles": without_empty(record.draft)}
    draft = msgspec.convert(parts | {"things": dict.fromkeys(KINDS, ()) | things}, Draft)
    document = Document(draft, path, record.text_on_disk)
    document.saved = None
    return KeptEdits(file, document, datetime.fromtimestamp(file.stat().st_mtime))

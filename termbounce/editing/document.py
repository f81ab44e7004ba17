"""The open scene: its file, its present draft, and the drafts before and after."""

import os
import tomllib
from collections import deque
from contextlib import suppress
from enum import Enum, auto
from itertools import takewhile
from operator import is_
from pathlib import Path
from typing import NamedTuple, Self

from msgspec.structs import replace

from termbounce.editing.draft import KINDS, Draft, Entry, Ref
from termbounce.editing.rewriting import changes_between
from termbounce.files import write_atomically
from termbounce.moment import Moment
from termbounce.scene.demos import is_demo
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import BYTE_ORDER_MARK, parse, read_text
from termbounce.scene.resting import with_bodies_resting
from termbounce.scene.rules import setting
from termbounce.scene.schema import SINGLE_TABLES, Scene, Table
from termbounce.scene.tables import stated
from termbounce.scene.validation import check_whole, scene_from_data, settings_from_data, table_at
from termbounce.text import path_text

UNDO_DEPTH = 500  # edits; each keeps 8 bytes for every thing of the kind that it changed
LARGE_TEXT = 100_000  # characters: reading more takes over a tenth of a second


class Clash(Enum):
    """What a save would overwrite."""

    OTHER_FILE = auto()
    CHANGED_ON_DISK = auto()


class Document:
    """Holds only drafts that pass validation, so whatever it saves will load."""

    def __init__(
        self,
        draft: Draft,
        path: Path | None = None,
        text_on_disk: str | None = None,
        scene: Scene | None = None,
    ) -> None:
        """`scene` is the draft's, if it is known already."""
        self.scene = scene or scene_from_data(draft.to_data())
        self.draft = draft
        self.path = path
        self.text_on_disk = text_on_disk  # as last read or written
        self.saved: Draft | None = draft
        self._past: deque[Draft] = deque(maxlen=UNDO_DEPTH)
        self._future: list[Draft] = []

    @classmethod
    def from_text(cls, text: str, path: Path | None = None) -> Self:
        scene = parse(text, path_text(path or ""))
        data = tomllib.loads(text.removeprefix(BYTE_ORDER_MARK))
        return cls(Draft.from_data(data, text), path, text, scene)

    @property
    def name(self) -> str:
        if self.path is None:
            return "new scene"
        return f"demo {self.path.stem}" if is_demo(self.path) else path_text(self.path.name)

    @property
    def own_path(self) -> Path | None:
        """Where a plain save goes; None for a new scene or a demo."""
        return None if self.path is None or is_demo(self.path) else self.path

    @property
    def is_modified(self) -> bool:
        return self.draft != self.saved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def scene_of(self, draft: Draft) -> Scene:
        """Raises SceneError if the draft is no valid scene."""
        scene = with_bodies_resting(self.tables_of(draft))
        check_whole(scene)
        return scene

    def tables_of(self, draft: Draft) -> Scene:
        """A draft's tables, each checked alone. Those that it shares with this one are sound."""
        scene = settings_from_data(draft.settings)
        world, params = scene.world, scene.values
        is_same = setting(world) == setting(self.scene.world) and params == self.scene.values
        for kind in KINDS:
            entries, known = draft.things[kind], getattr(self.scene, kind)
            head, tail = shared_ends(entries, self.draft.things[kind]) if is_same else (0, 0)
            rows = range(head, len(entries) - tail)
            changed = tuple(table_at(kind, entries[row].values, world, row, params) for row in rows)
            scene = replace(scene, **{kind: known[:head] + changed + known[len(known) - tail :]})
        return scene

    def replacing(self, ref: Ref, thing: Table) -> Draft:
        """The draft with this in a thing's place. What has not changed stays as written."""
        old = getattr(self.scene, ref.kind)[ref.row]
        return self.draft.changing(ref, changes_between(old, thing, self.scene.values))

    def draft_at(self, moment: Moment) -> Draft:
        """Likewise, the draft of a moment of this scene's run."""
        draft, params, no_things = self.draft, moment.scene.values, dict.fromkeys(KINDS, ())
        before, after = (replace(scene, **no_things) for scene in (self.scene, moment.scene))
        for name, change in changes_between(before, after, params).items():
            if name in (*SINGLE_TABLES, "params"):
                draft = draft.changing(name, change or dict.fromkeys(draft.values(name)))
        for kind in KINDS:
            written, entries = getattr(self.scene, kind), []
            for now, row in zip(getattr(moment.scene, kind), moment.origins[kind], strict=True):
                if row is None or row >= len(written):
                    entries.append(Entry(stated(now)))
                else:
                    changes = changes_between(written[row], now, params, slack=0)
                    entries.append(draft.things[kind][row].changing(changes))
            draft = draft.holding(kind, tuple(entries))
        return draft

    def apply(self, draft: Draft) -> None:
        """Make an edit. Raises SceneError, and changes nothing, if the result is no valid scene."""
        previous = self.draft
        if draft != previous:
            self._become(draft)
            self._past.append(previous)
            self._future.clear()

    def undo(self) -> bool:
        if not self._past:
            return False
        self._future.append(self.draft)
        self._become(self._past.pop())
        return True

    def redo(self) -> bool:
        if not self._future:
            return False
        self._past.append(self.draft)
        self._become(self._future.pop())
        return True

    def read_again(self, *, even_if_unchanged: bool = False) -> "Document | None":
        """The file as it is now, or None if that is as it was. Raises SceneError if it is bad."""
        if self.path is None:
            return None
        text = read_text(self.path)
        if text == self.text_on_disk and not even_if_unchanged:
            return None
        return Document.from_text(text, self.path)

    def adopt(self, newer: "Document", played: Draft | None = None) -> None:
        """Take the file's newer version. Undo brings back the play and edits that it replaced."""
        if self.is_modified:
            self._past.append(self.draft)
        else:  # Or a long session in a text editor would pile up every version of the text.
            self._past.clear()
        if played:
            self._past.append(played)
        self._future.clear()
        self.draft = self.saved = newer.draft
        self.scene, self.text_on_disk = newer.scene, newer.text_on_disk

    def clash_at(self, path: Path) -> Clash | None:
        """What the user must agree to before a save to `path`."""
        if not os.path.exists(path):  # noqa: PTH110 - Path's own raises where access is denied
            return None
        if self.path is None or os.path.realpath(path) != os.path.realpath(self.path):
            return Clash.OTHER_FILE
        try:
            return None if read_text(path) == self.text_on_disk else Clash.CHANGED_ON_DISK
        except SceneError:
            return Clash.CHANGED_ON_DISK

    def save(self, path: Path, draft: Draft, text: str) -> None:
        """Write `text`, which is `draft`'s. On SceneError the file and the edits are as before."""
        check_destination(path)
        try:
            write_atomically(path, text.encode())
        except OSError as error:
            problem = f"cannot be saved ({error.strerror})"
            raise SceneError(problem, source=path_text(path), cure="Try another place.") from None
        self.path, self.text_on_disk, self.saved = path, text, draft

    def _become(self, draft: Draft) -> None:
        self.scene = self.scene_of(draft)
        self.draft = draft


class Original(NamedTuple):
    """A scene as the app opened it. The text is kept, since the file may break before an edit."""

    scene: Scene
    path: Path | None
    text: str | None

    @classmethod
    def read(cls, scene: Scene, path: Path | None) -> Self:
        with suppress(SceneError):
            return cls(scene, path, read_text(path) if path else None)
        return cls(scene, path, None)

    @property
    def is_large(self) -> bool:
        return len(self.text or "") > LARGE_TEXT

    def document(self) -> Document:
        if self.text is not None:
            with suppress(SceneError):  # The file broke just after the app had loaded it.
                return Document.from_text(self.text, self.path)
        return Document(Draft.from_scene(self.scene), self.path)


def shared_ends(one: tuple[Entry, ...], other: tuple[Entry, ...]) -> tuple[int, int]:
    """How many entries the two share at their start, and then at their end."""
    head = sum(takewhile(bool, map(is_, one, other)))
    tail = sum(takewhile(bool, map(is_, reversed(one[head:]), reversed(other[head:]))))
    return head, tail


def check_destination(path: Path) -> None:
    if is_demo(path):
        raise SceneError("the installed demos are never overwritten", cure="Save it elsewhere.")

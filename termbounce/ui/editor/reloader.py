"""Follow the open file as it changes on disk."""

import asyncio
from pathlib import Path
from typing import Any, Protocol

from textual.app import App

from termbounce.editing.document import Document
from termbounce.files import FileWatch
from termbounce.scene.errors import SceneError

POLL_INTERVAL = 0.25  # s; a change is taken at the second poll that sees it
PROBLEM_SHOWN_FOR = 30.0  # s: long enough to read a message while mending the file
EDITS_KEPT = "Your unsaved edits are kept. To load the file instead, press L in the editor."


class Owner(Protocol):
    """Whoever holds the open document."""

    @property
    def is_busy(self) -> bool: ...

    def holds(self, document: Document) -> bool: ...

    async def load_document(self) -> Document: ...

    def adopt(self, newer: Document) -> bool: ...


class Reloader:
    def __init__(self, app: App[Any], editor: Owner) -> None:
        self._app = app
        self._editor = editor
        self._watch: FileWatch | None = None
        self._is_file_broken = False

    def follow(self, path: Path | None) -> None:
        self._watch = FileWatch(path) if path else None
        self._is_file_broken = False

    def start(self) -> None:
        self._app.set_interval(POLL_INTERVAL, self._poll)

    def reload(self, *, over_edits: bool = False) -> None:
        """A newer change takes the place of one that is still being read."""
        self._app.run_worker(self._reload(over_edits), group="reload", exclusive=True)

    def _poll(self) -> None:
        if self._watch and self._watch.has_changed():
            self.reload()

    async def _reload(self, over_edits: bool) -> None:
        document = await self._editor.load_document()
        await self._until_idle()  # The change may be a save of ours that is not yet noted.
        known_text = document.text_on_disk
        try:
            newer = await asyncio.to_thread(document.read_again, even_if_unchanged=over_edits)
            await self._until_idle()
            if self._editor.holds(document) and document.text_on_disk == known_text:
                self._take(document, newer, over_edits)
        except SceneError as error:
            self._is_file_broken = True
            self._report_problem(f"{error}\nThe last good scene stays.")

    async def _until_idle(self) -> None:
        """A draft is never pulled from under a dialog or a gesture."""
        while self._editor.is_busy:
            await asyncio.sleep(POLL_INTERVAL)

    def _take(self, document: Document, newer: Document | None, over_edits: bool) -> None:
        if newer and document.is_modified and not over_edits:
            self._report_problem(f"{document.name} changed on disk. {EDITS_KEPT}")
        elif newer or self._is_file_broken:
            undo = " Press u to get your edits back." if newer and document.is_modified else ""
            if newer and self._editor.adopt(newer):
                undo = " To get your play back, press e and then u."
            self._app.clear_notifications()
            self._app.notify(f"Reloaded {document.name}.{undo}", markup=False)
        self._is_file_broken = False

    def _report_problem(self, message: str) -> None:
        self._app.clear_notifications()  # They are about an older version of the file.
        self._app.notify(message, severity="error", timeout=PROBLEM_SHOWN_FOR, markup=False)

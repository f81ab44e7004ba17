"""The app's one way into editing. Whatever the first frame does not need is imported on use."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from textual.app import App, SystemCommand

from termbounce.editing import recovery
from termbounce.editing.document import Document
from termbounce.editing.draft import Draft
from termbounce.editing.files import FileWatch
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import read_text
from termbounce.scene.schema import Scene
from termbounce.text import path_text

if TYPE_CHECKING:
    from termbounce.ui.editor.screen import EditorScreen

POLL_INTERVAL = 0.25  # s; a change is taken at the second poll that sees it
PROBLEM_SHOWN_FOR = 20.0  # s: long enough to read a message while mending the file


class Host(Protocol):
    @property
    def cell_aspect(self) -> float: ...

    def canvas_aspect(self) -> float: ...

    def run_scene(self, scene: Scene, path: Path | None) -> None:
        """Raises SceneError, and keeps the running scene, if this one cannot run."""


class EditorController:
    """Owns the open document: edits it, saves it, reloads it, and never drops it unasked."""

    def __init__(self, app: App[Any], scene: Scene, path: Path | None, host: Host) -> None:
        self._app = app
        self.host = host
        self._screen: EditorScreen | None = None
        self._is_filing = False  # a save, or a question about one, is under way
        self._restored: recovery.KeptEdits | None = None
        self._given_up: Draft | None = None
        self._document: Document | None = None
        self._text: str | None = None
        self._is_file_broken = False
        self._note_opened(scene, path)

    @property
    def is_open(self) -> bool:
        return self._screen is not None

    @property
    def has_unsaved_edits(self) -> bool:
        return self._document is not None and self._document.is_modified

    @property
    def document(self) -> Document:
        if self._document is None and self._text is not None:
            with suppress(SceneError):  # The file broke just after the app had loaded it.
                self._document = Document.from_text(self._text, self._path)
        if self._document is None:
            self._document = Document.from_scene(self._running)
        return self._document

    def start(self) -> None:
        self._app.set_interval(POLL_INTERVAL, self.poll)
        if recovery.kept_files():
            self._file(self._offer_kept_edits)

    def commands(self) -> Iterator[SystemCommand]:
        yield SystemCommand("Edit the scene", "Draw walls, place balls, type values", self.edit)
        yield SystemCommand("New scene", "Start editing an empty world", self.new)
        yield SystemCommand("Save the scene", "Write the edits to its file", self.save)
        yield SystemCommand("Save the scene as", "Write it to another file", self.save_as)

    # Entering and leaving

    def edit(self) -> None:
        from termbounce.ui.editor.screen import EditorScreen

        if self._screen is None:
            self._screen = EditorScreen(self)
            self._app.push_screen(self._screen)

    def leave(self) -> None:
        """Run what was edited. Raises SceneError, and stays in the editor, if it cannot run."""
        if self.document.scene != self._running:
            self._run(self.document)
        self._close_screen()

    def new(self) -> None:
        self.when_safe(lambda: self._edit_instead(Document.from_scene(Scene())))

    def opened(self, scene: Scene, path: Path | None) -> None:
        self._forget_restored()
        self._close_screen()
        self._note_opened(scene, path)

    def when_safe(self, then: Callable[[], object]) -> None:
        """Call `then` once no edits would be lost by it, unless the user cancels."""

        async def ask_first() -> None:
            from termbounce.ui.editor import filing

            if await filing.settle_edits(self._app, self.document):
                self._given_up = self.document.draft
                then()

        if self.has_unsaved_edits:
            self._file(ask_first)
        else:
            then()

    # The file

    def save(self, *, ask_name: bool = False) -> None:
        from termbounce.ui.editor import filing

        self._file(lambda: filing.save(self._app, self.document, ask_name=ask_name))

    def save_as(self) -> None:
        self.save(ask_name=True)

    def poll(self) -> None:
        """Follow the file on disk, but never pull a draft from under a dialog or a gesture."""
        if self._is_filing or (self._screen and self._screen.is_busy):
            return
        if self._watch and self._watch.has_changed():
            self.reload(over_edits=False)

    def reload(self, *, over_edits: bool) -> None:
        document = self.document
        try:
            newer = document.read_again(even_if_unchanged=over_edits)
            if newer and document.is_modified and not over_edits:
                advice = "Your unsaved edits are kept. In the editor, L loads the file instead."
                self._report(f"{document.name} changed on disk. {advice}", is_problem=True)
            elif newer:
                self._run(newer)
                document.adopt(newer)
                self._report(f"Reloaded {document.name}")
                if self._screen:
                    self._screen.show(document)
            elif self._is_file_broken:
                self._report(f"{document.name} is as it was again")
            self._is_file_broken = False
        except SceneError as error:
            self._is_file_broken = True
            self._report(f"{error}\nThe last good scene stays.", is_problem=True)

    def keep_unsaved(self) -> str | None:
        """Put unsaved edits aside for the next start, and return a line that says so."""
        if not self.has_unsaved_edits or self.document.draft is self._given_up:
            self._forget_restored()
            return None
        try:
            recovery.keep(self.document)
        except OSError as error:
            where = path_text(recovery.folder())
            return f"Unsaved edits could not be kept in {where}: {error.strerror}."
        self._given_up = self.document.draft
        self._forget_restored()
        return "Unsaved edits were kept; termbounce will offer them at its next start."

    def _note_opened(self, scene: Scene, path: Path | None) -> None:
        """Only the text is kept for now: most scenes are never edited."""
        self._running, self._path = scene, path
        self._watch = FileWatch(path) if path else None
        self._is_file_broken = False
        self._document = self._text = None
        with suppress(SceneError):
            self._text = read_text(path) if path else None

    def _edit_instead(self, document: Document) -> None:
        self._forget_restored()
        self._document = document
        self._follow_document()
        self.edit()

    def _follow_document(self) -> None:
        """Catch up with a document that was saved or replaced."""
        if self._document is None:
            return
        if self._document.path != self._path:
            self._path = self._document.path
            self._watch = FileWatch(self._path) if self._path else None
        if not self._document.is_modified:
            self._forget_restored()
        if self._screen:
            self._screen.show(self._document)

    async def _offer_kept_edits(self) -> None:
        from termbounce.ui.editor import filing

        if kept := await filing.choose_kept_edits(self._app):
            self._edit_instead(kept.document)
            self._restored = kept  # Its file stays until the edits are saved or given up.

    def _forget_restored(self) -> None:
        if self._restored:
            self._restored.discard()
        self._restored = None

    def _file(self, job: Callable[[], Awaitable[object]]) -> None:
        """Run one job that may ask questions. A second one meanwhile is dropped."""

        async def run() -> None:
            try:
                await job()
            finally:
                self._is_filing = False
            self._follow_document()

        if not self._is_filing:
            self._is_filing = True
            self._app.run_worker(run())

    def _run(self, document: Document) -> None:
        self.host.run_scene(document.scene, document.path)
        self._running = document.scene

    def _close_screen(self) -> None:
        while self._screen in self._app.screen_stack:
            self._app.pop_screen()
        self._screen = None

    def _report(self, message: str, *, is_problem: bool = False) -> None:
        self._app.clear_notifications()  # They are about an older version of the file.
        if is_problem:
            self._app.notify(message, severity="error", timeout=PROBLEM_SHOWN_FOR, markup=False)
        else:
            self._app.notify(message, markup=False)

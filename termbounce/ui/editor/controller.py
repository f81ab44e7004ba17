"""The app's one way into editing. Whatever the first frame does not need is imported on use."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from textual.app import App, SystemCommand

from termbounce.editing import played, recovery
from termbounce.editing.document import Document, Original
from termbounce.editing.draft import Draft
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import errors_in, load
from termbounce.scene.schema import Scene
from termbounce.text import printable
from termbounce.ui.editor.play import LateMoment, Play
from termbounce.ui.editor.reloader import Reloader

if TYPE_CHECKING:
    from termbounce.ui.editor.screen import EditorScreen


class EditorOwner(Protocol):
    cell_aspect: float
    sandbox: Sandbox
    scene_path: Path | None

    def canvas_aspect(self) -> float: ...

    def run_scene(self, scene: Scene, path: Path | None) -> None:
        """Raises SceneError, and keeps the running scene, if this one cannot run."""

    def resume(self) -> None: ...


class EditorController:
    """Owns the open document: edits it, saves it, reloads it, and never drops it unasked."""

    def __init__(self, app: App[Any], scene: Scene, path: Path | None, owner: EditorOwner) -> None:
        self._app = app
        self.owner = owner
        self.reloader = Reloader(app, self)
        self._document: Document | None = None  # Most scenes are never edited.
        self._screen: EditorScreen | None = None
        self._is_filing = False  # a save, or a question about one, is under way
        self._after_filing: Callable[[], object] | None = None
        self._play = Play(owner.sandbox)
        self._keeper = recovery.Keeper()
        self.opened(scene, path)

    @property
    def is_open(self) -> bool:
        return self._screen is not None

    @property
    def is_busy(self) -> bool:
        return self._is_filing or (self._screen is not None and self._screen.is_busy)

    @property
    def is_working(self) -> bool:
        """Whether a job on the file is under way, and not waiting for an answer."""
        return self._is_filing and not any(screen.is_modal for screen in self._app.screen_stack)

    @property
    def has_unsaved_edits(self) -> bool:
        return self._document is not None and self._document.is_modified

    def holds(self, document: Document) -> bool:
        return document is self._document

    async def load_document(self) -> Document:
        while self._document is None:
            original = self._original
            document = await asyncio.to_thread(original.document)
            if original is self._original:
                self._document = self._document or document
        return self._document

    def start(self, *, may_ask: bool) -> None:
        self.reloader.start()
        if may_ask and recovery.kept_files():
            self._file(self._offer_kept)

    def commands(self, *, may_leave: bool = True) -> Iterator[SystemCommand]:
        yield SystemCommand("Save the scene", "Key: ctrl+s", self.save)
        yield SystemCommand("Save the scene as", "Write it to another file", self.save_as)
        yield SystemCommand("Save this moment", "The world as it is now", self.save_moment)
        if not may_leave:
            return
        yield SystemCommand("Edit the scene", "Key: e", self.edit)
        yield SystemCommand("Edit this moment", "The world as it is now", self.edit_moment)
        yield SystemCommand("New scene", "Start editing an empty world", self.new)
        if recovery.kept_files():
            offer = partial(self.when_safe, partial(self._file, self._offer_kept))
            yield SystemCommand("Restore kept work", "From a run that was cut off", offer)
        for each in played.kept():
            title = f"Reopen {each.name}, {each.left_at:%b %d %H:%M:%S}"
            yield SystemCommand(title, "A world as you left it", partial(self._reopen, each.file))

    # Entering and leaving

    def edit(self) -> None:
        self._choose("Edit", self.edit_moment, self._edit_as_written)

    def edit_moment(self, moment: LateMoment | None = None) -> None:
        """The moment becomes an edit like any other, so undo gives the scene as written."""
        moment = moment or self._play.now()

        async def edit() -> None:
            document, draft = await self._draft_at(moment)
            document.apply(draft)
            self._show(document)

        self._file(edit)

    async def _draft_at(self, moment: LateMoment) -> tuple[Document, Draft]:
        document = await self.load_document()
        return document, await asyncio.to_thread(lambda: document.draft_at(moment()))

    def _edit_as_written(self) -> None:
        async def after_loading() -> None:
            self._show(await self.load_document())

        if self._document or not self._original.is_large:  # At once, for the keys typed ahead.
            self._show(self._document or self._original.document())
        else:
            self._app.notify("Reading the scene for the editor…")
            self._file(after_loading)

    def new(self) -> None:
        self.when_safe(lambda: self._show(Document.from_text("")))

    def leave(self) -> None:
        """Run the scene from its start. Raises SceneError, and stays, if it cannot run."""
        assert self._document
        self._run(self._document)
        self.owner.resume()
        self._close_screen()

    def reload(self) -> None:
        """Load the file again, over any edits."""
        self.reloader.reload(over_edits=True)

    def opened(self, scene: Scene, path: Path | None) -> None:
        """The app has started another scene."""
        self._keeper.forget_restored()
        self._close_screen()
        self._document = None
        self._running, self._path = scene, path
        self.reloader.follow(path)
        self._original = Original.read(scene, path)

    def when_safe(self, then: Callable[[], object]) -> None:
        """Call `then`, which leaves this scene, once edits are settled. Play is kept."""

        async def keep(job: Callable[[], str]) -> None:
            self._app.notify(await asyncio.to_thread(job), markup=False)

        def leave() -> None:
            if job := self._keeping_play():
                self._app.run_worker(keep(job))
            then()

        self.when_edits_are_safe(leave)

    def when_edits_are_safe(self, then: Callable[[], object]) -> None:
        """Call `then` once no edits would be lost by it, unless the user cancels."""

        async def ask_first() -> None:
            from termbounce.ui.editor import filing

            document = await self.load_document()
            if await filing.settle_edits(self._app, document):
                self._keeper.given_up = document.draft
                self._after_filing = then

        if not self.has_unsaved_edits:
            then()
        elif not self._is_filing:
            self._file(ask_first)
        elif self.is_working:  # Asked for during a long save, which may yet fail.
            self._after_filing = lambda: self.has_unsaved_edits or then()

    # The file

    def save(self, *, ask_name: bool = False) -> None:
        async def save() -> None:
            from termbounce.ui.editor import filing

            await filing.save(self._app, await self.load_document(), ask_name=ask_name)

        self._choose("Save", self.save_moment, partial(self._file, save))

    def save_as(self) -> None:
        self.save(ask_name=True)

    def save_moment(self, moment: LateMoment | None = None) -> None:
        """To a file of its own. The open scene stays, and play goes on."""
        moment = moment or self._play.now()

        async def save() -> None:
            from termbounce.ui.editor import filing

            document, draft = await self._draft_at(moment)
            if await filing.save_copy(self._app, document, draft):
                self._play.is_unsaved = False
                if self._keeper.is_restored_world(document):
                    document.saved = document.draft

        self._file(save)

    def _choose(
        self, verb: str, of_moment: Callable[[LateMoment], None], as_written: Callable[[], None]
    ) -> None:
        """Ask which version is meant, if play has changed the world."""
        if self.is_open or not self._play.is_changed:
            as_written()
        else:
            self._play.ask(self._app, verb, of_moment, as_written)

    def adopt(self, newer: Document) -> bool:
        """Run and edit the file's newer version, and say whether that has ended unsaved play.

        Raises SceneError if it cannot run.
        """
        assert self._document and newer.path
        draft = self._unsaved_play()
        with errors_in(newer.path):
            self._run(newer)
        self._document.adopt(newer, draft)
        self._catch_up()
        return draft is not None

    def keep_unsaved(self, *, play_too: bool = False) -> str | None:
        """Put unsaved work aside for the next start, and return a line that says so."""
        line = self._keeper.keep(self._document, self._unsaved_play if play_too else lambda: None)
        self._play.is_unsaved &= not play_too
        return line

    def keep_play(self) -> str | None:
        """Keep a changed world that is being left, and return a line that says so."""
        job = self._keeping_play()
        return job() if job else None

    @property
    def _has_unsaved_play(self) -> bool:
        """Whoever is editing has chosen already, and a finished game has nothing to go on with."""
        game = self.owner.sandbox.state.game
        return self._play.is_unsaved and not self.is_open and not (game and game.outcome)

    def _unsaved_play(self) -> Draft | None:
        if not self._has_unsaved_play:
            return None
        document = self._document or self._original.document()
        return document.draft_at(self._play.worth_keeping()())

    def _keeping_play(self) -> Callable[[], str] | None:
        """The slow part of `keep_play`, which a thread may do."""
        sandbox = self.owner.sandbox
        if not self._has_unsaved_play or sandbox.script:  # it gets its world back
            return None
        self._play.is_unsaved = False
        name = sandbox.scene.title or (self._path.stem if self._path else "Untitled")
        return partial(_keep_play, self._play.worth_keeping(), name)

    def _reopen(self, file: Path) -> None:
        async def read() -> None:
            scene = await asyncio.to_thread(load, file)
            self._after_filing = partial(self.when_safe, partial(self._file, partial(run, scene)))

        async def run(scene: Scene) -> None:
            self.owner.run_scene(scene, None)
            self.opened(scene, None)

        self._file(read)

    def _show(self, document: Document) -> None:
        from termbounce.ui.editor.screen import EditorScreen

        if document is not self._document:
            self._keeper.forget_restored()
            self._document = document
        self._catch_up()
        if self._screen is None:
            self._screen = EditorScreen(self, document)
            self._app.push_screen(self._screen)

    def _catch_up(self) -> None:
        """With a document that was saved, reloaded or replaced."""
        if self._document is None:
            return
        if self._document.path != self._path:
            self._path = self._document.path
            self.reloader.follow(self._path)
        if not self._document.is_modified:
            self._keeper.forget_restored()
        if self._document.scene == self._running:
            self.owner.scene_path = self._path
        if self._screen:
            self._screen.show(self._document)

    async def _offer_kept(self) -> None:
        from termbounce.ui.editor import filing

        if not (kept := await filing.choose_kept(self._app)):
            return
        if kept.is_world:
            self._run(kept.document)
            self.opened(kept.document.scene, None)
            self._document = kept.document
        else:
            self._show(kept.document)
        self._keeper.restored = kept

    def _file(self, job: Callable[[], Awaitable[object]]) -> None:
        """Run one job that may ask questions. A second one meanwhile is dropped."""

        async def run() -> None:
            try:
                await job()
            except Exception as error:  # The edits are still here, and would go with the app.
                self._after_filing = None
                cause = str(error) if isinstance(error, SceneError) else repr(error)
                problem = printable(f"That failed, and nothing is lost: {cause}")
                self._app.notify(problem, severity="error", markup=False)
            finally:
                self._is_filing = False
            self._catch_up()
            then, self._after_filing = self._after_filing, None
            if then:
                then()

        if not self._is_filing:
            self._is_filing = True
            self._app.run_worker(run())

    def _run(self, document: Document) -> None:
        self.owner.run_scene(document.scene, document.path)
        self._running = document.scene

    def _close_screen(self) -> None:
        while self._screen and self._screen in self._app.screen_stack:
            self._app.pop_screen()
        self._screen = None


def _keep_play(moment: LateMoment, name: str) -> str:
    try:
        played.keep(moment(), name)
    except Exception as error:  # The app goes on, or ends well, without it.
        return printable(f"Your play could not be kept: {getattr(error, 'strerror', error)}")
    return 'Your play is kept: in termbounce, press ctrl+p and type "reopen".'

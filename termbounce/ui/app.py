"""The app: it ties the sandbox, the screens and the editor together."""

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual.app import SystemCommand
from textual.reactive import var
from textual.screen import Screen

from termbounce.options import AppOptions
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.script import Script
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.advice import warnings
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import errors_in, load, located
from termbounce.scene.overrides import overridden
from termbounce.scene.schema import Scene
from termbounce.sharing.server import Invitation, Server
from termbounce.text import path_text, printable
from termbounce.ui.editor.controller import EditorController
from termbounce.ui.layout import Panels
from termbounce.ui.playground import Playground
from termbounce.ui.stats_feed import StatsFeed
from termbounce.ui.tour import Tour, demo_after
from termbounce.ui.viewer_app import ViewerApp

ERROR_SECONDS = 15.0  # that a toast stays
MOST_ADVICE = 3  # warnings in one toast


class TermbounceApp(ViewerApp):
    """Raises SceneError, before any screen is shown, if the scene cannot run."""

    scene_path: var[Path | None] = var(None, always_update=True, init=False)  # set by a save too

    def __init__(
        self, scene: Scene, path: Path | None = None, options: AppOptions | None = None
    ) -> None:
        super().__init__(options := options or AppOptions())
        self.overrides = options.overrides  # those still in force
        played = self._seeded(overridden(scene, self.overrides))
        self.panels = Panels(plots=bool(played.view.plots), bare=options.tour)
        self.sandbox = Sandbox(played, self.canvas_aspect(), options.paused)
        self.viewer = Viewer(self.sandbox)
        self._tour: Tour | None = None
        self.set_reactive(TermbounceApp.scene_path, path)
        self.editor: EditorController = EditorController(self, scene, path, owner=self)
        self.stats: StatsFeed | None = None
        if options.stats:
            on_fault = partial(self.notify, severity="error", timeout=ERROR_SECONDS)  # thread-safe
            self.stats = StatsFeed(options, self.viewer, lambda: self.scene_name, on_fault)
        self.invitation: Invitation | None = None  # to guests
        self.may_ask = True  # about kept work, at the start
        self._server: Server | None = None
        self._advice: list[str] = []  # the last that was given

    def follow(self, script: Script) -> None:
        script.on_failure = self.exit
        self.sandbox.follow(script)
        if script.has_callbacks:
            self.viewer.role = "host"

    def get_default_screen(self) -> Playground:
        if self.stats:
            self.run_worker(self.stats.run())  # before time starts, so that it sees t = 0
        self.playground = Playground(self)
        return self.playground

    def on_mount(self) -> None:
        self.editor.start(may_ask=self.may_ask and not self.options.tour)  # a tour may run alone
        if self.invitation:
            show = self.playground.show_changes
            self._server = Server(self.sandbox, self.invitation, lambda: self.scene_name, show)
            self.run_worker(self._server.run())
        self._advise(self.sandbox.scene, self.scene_path)
        if self.options.tour:
            self.action_tour()

    def watch_scene_path(self) -> None:
        self.playground.show_readouts()

    def note_change(self) -> None:
        if self.stats:
            self.stats.on_change()
        if self._server:
            self._server.note_change()

    @property
    def is_editing(self) -> bool:
        return self.editor.is_open

    @property
    def has_unsaved_edits(self) -> bool:
        return self.editor.has_unsaved_edits

    def before_forced_exit(self) -> None:
        self.farewell = self.editor.keep_unsaved(play_too=True)

    def note_suspension(self, is_suspended: bool) -> None:
        """Guests are told why their picture stands still."""
        if self._server:
            self.is_suspended = is_suspended
            self.playground.show_changes()
            self._server.send_now()

    def is_working(self) -> bool:
        return self.editor.is_working

    def keep_unsaved_work(self) -> None:
        """Call once the app has ended."""
        lines = self.editor.keep_unsaved() or self.farewell, self.editor.keep_play()
        self.farewell = "\n".join(filter(None, lines)) or None

    def commands_on(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        if isinstance(screen, Playground) or not self.editor.is_open:
            yield from super().commands_on(screen)
        if isinstance(screen, Playground):
            yield from self.editor.commands(may_leave=self.viewer.may("browse"))

    def run_scene(self, scene: Scene, path: Path | None) -> None:
        """Start a scene as edited. Raises SceneError, and keeps the old one, if it cannot run."""
        self._leave_tour()
        if path is None and self.scene_path is not None:  # a new, empty scene
            self.overrides = ()
        kept = _that_apply(self.overrides, scene)
        try:
            self._play(overridden(scene, kept), path)
        except SceneError:
            if not kept:
                raise
            self._play(scene, path)
            kept = ()
        for dropped in (override for override in self.overrides if override not in kept):
            message = f"--set {printable(dropped)} no longer applies, and is dropped."
            self.call_later(self.notify, message, severity="warning", timeout=ERROR_SECONDS)
        self.overrides = kept

    def repeat_scene(self) -> None:
        if self._tour and self._tour.has_seen_enough:
            self._visit_next_demo(self._tour)
        else:
            self.playground.restart()

    def action_tour(self) -> None:
        def start() -> None:
            self._tour, self.panels.bare = Tour(self.viewer), True
            self._visit_next_demo(self._tour)

        self.editor.when_safe(start)

    def end_tour(self) -> None:
        if self._tour:
            self._tour.leave()
            self._tour = None

    def resume(self) -> None:
        if self.sandbox.paused:
            self.playground.change(self.sandbox.toggle_pause)

    @property
    def scene_name(self) -> str:
        return path_text(self.scene_path.name) if self.scene_path else "Untitled"

    def action_open_scene(self) -> None:
        from termbounce.ui.picker import Picker

        def chosen(choice: tuple[Scene, Path] | None) -> None:
            if choice:
                self._leave_tour()
                self.editor.when_safe(partial(self._open, *choice))

        self.push_screen(Picker(self.options), chosen)

    def action_edit(self) -> None:
        self.editor.edit()

    def action_save(self) -> None:
        self.editor.save()

    def action_next_demo(self) -> None:
        def visit() -> None:
            if self._tour:
                self._visit_next_demo(self._tour)
            else:
                path = demo_after(self.scene_path)
                self._open(load(path), path)

        self.editor.when_safe(visit)

    def action_leave(self) -> None:
        self.editor.when_edits_are_safe(self.exit)  # play is kept once the terminal is back

    def _open(self, scene: Scene, path: Path) -> None:
        try:
            with errors_in(path):
                self._play(scene, path)
        except SceneError as error:
            self.notify(str(error), severity="error", timeout=ERROR_SECONDS)
        else:
            self.overrides = ()
            self.editor.opened(scene, path)

    def _play(self, scene: Scene, path: Path | None) -> None:
        has_plots = bool(scene.view.plots) or (
            self.panels.plots and not self.sandbox.scene.view.plots  # if the user asked for them
        )
        aspect = self.canvas_aspect(dataclasses.replace(self.panels, plots=has_plots))
        self.sandbox.load(self._seeded(scene), aspect)
        if not self.viewer.may("browse"):  # a program's world was saved, and that file has changed
            self.viewer.role = "browse"
            self.notify("The program no longer runs this world.", timeout=ERROR_SECONDS)
        self.panels.plots, self.scene_path = has_plots, path
        self.playground.canvas.empty_hand()
        self.playground.plots.show_all()
        self.playground.arrange_panels()
        self.playground.show_changes()
        self._advise(scene, path)

    def _advise(self, scene: Scene, path: Path | None) -> None:
        """Point out the values that do nothing, unless that has just been done."""
        found = warnings(scene)
        advice = [str(warning) for warning in found]
        if advice and advice != self._advice:
            lines = [str(located(each, path) if path else each) for each in found[:MOST_ADVICE]]
            if len(found) > MOST_ADVICE:
                lines.append("termbounce check lists more.")
            self.call_later(
                self.notify, "\n".join(lines), severity="warning", timeout=ERROR_SECONDS
            )
        self._advice = advice

    def _visit_next_demo(self, tour: Tour) -> None:
        path = tour.next_demo()
        self._open(load(path), path)
        tour.arrive()

    def _leave_tour(self) -> None:
        """For a scene of the user's own choosing, which gets its panels back."""
        if self._tour:
            self.end_tour()
            self.panels.bare = False

    def _seeded(self, scene: Scene) -> Scene:
        if self.options.seed is None:
            return scene
        return replace(scene, world=replace(scene.world, seed=self.options.seed))


def _that_apply(overrides: tuple[str, ...], scene: Scene) -> tuple[str, ...]:
    """All together if they can, since one may need another. Else each that fits those before."""
    with suppress(SceneError):
        overridden(scene, overrides)
        return overrides
    kept: tuple[str, ...] = ()
    for override in overrides:
        with suppress(SceneError):
            overridden(scene, (*kept, override))
            kept += (override,)
    return kept

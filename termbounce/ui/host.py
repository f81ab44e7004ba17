"""What the main screen needs from the app."""

from typing import Protocol

from termbounce.options import AppOptions
from termbounce.sandbox.sandbox import Sandbox
from termbounce.ui.editor.controller import EditorController
from termbounce.ui.layout import Panels
from termbounce.ui.stats_feed import StatsFeed


class Host(Protocol):
    options: AppOptions
    sandbox: Sandbox
    panels: Panels
    editor: EditorController
    stats: StatsFeed | None

    @property
    def scene_name(self) -> str: ...

    def canvas_aspect(self) -> float: ...

    def refuse(self, reason: str) -> None: ...

    def repeat_scene(self) -> None:
        """The scene has played for as long as it should."""

    def start_tour(self) -> None: ...

    def end_tour(self) -> None: ...

    def action_open_scene(self) -> None: ...

    def action_help(self) -> None: ...

    def ask_to_quit(self) -> None: ...

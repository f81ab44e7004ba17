"""What the main screen needs from the app around it, which is the host's or a guest's."""

from typing import Protocol

from termbounce.options import AppOptions
from termbounce.sandbox.viewer import Viewer
from termbounce.ui.layout import Panels


class Owner(Protocol):
    options: AppOptions
    viewer: Viewer
    panels: Panels
    is_suspended: bool

    @property
    def scene_name(self) -> str: ...

    @property
    def is_editing(self) -> bool: ...

    @property
    def has_unsaved_edits(self) -> bool: ...

    def canvas_aspect(self) -> float: ...

    def refuse(self, reason: str) -> None: ...

    def note_change(self) -> None:
        """A key or the mouse may have changed something."""

    def repeat_scene(self) -> None:
        """The scene has played for as long as it should."""

    def end_tour(self) -> None: ...

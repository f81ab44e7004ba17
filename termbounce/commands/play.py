"""`termbounce [SCENE]`: the app."""

from typing import Any

from termbounce.options import AppOptions
from termbounce.scene.demos import DEFAULT_DEMO, demo_paths
from termbounce.scene.loading import errors_in, load, locate
from termbounce.scene.overrides import overridden


def play(scene: str | None, overrides: list[str], **options: Any) -> int:
    path = demo_paths()[DEFAULT_DEMO] if scene is None else locate(scene)
    loaded = load(path)
    overridden(loaded, overrides)  # the app applies them itself, to keep them out of the file
    from termbounce.ui.launch import launch  # a bad scene is refused without waiting for Textual

    with errors_in(path):
        return launch(loaded, path, AppOptions(overrides=tuple(overrides), **options))

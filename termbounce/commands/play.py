"""`termbounce [SCENE]`: the app."""

from typing import Any

from termbounce.options import AppOptions
from termbounce.scene.demos import DEFAULT_DEMO, demo_paths
from termbounce.scene.loading import errors_in, load, locate


def play(scene: str | None, overrides: list[str], **options: Any) -> int:
    path = demo_paths()[DEFAULT_DEMO] if scene is None else locate(scene)
    loaded = load(path)
    from termbounce.ui.launch import launch  # a bad scene is refused without waiting for Textual

    with errors_in(path):
        return launch(loaded, path, AppOptions(overrides=tuple(overrides), **options))

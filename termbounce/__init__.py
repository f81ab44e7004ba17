"""A physics sandbox in the terminal, and its physics as a library.

`World(load("slopes"))` is a running scene. Only the names in `__all__`, and those of
`termbounce.widgets`, are public.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    from termbounce.editing.writing import dumps
    from termbounce.scene.errors import SceneError
    from termbounce.scene.loading import load, loads
    from termbounce.scene.schema import Scene
    from termbounce.world import World

__all__ = ["Scene", "SceneError", "World", "__version__", "dumps", "load", "loads", "play"]
__version__ = "2.0.0"

# Imported on first use, so that `termbounce --help` does not wait for NumPy.
_HOMES = {
    "Scene": "scene.schema",
    "SceneError": "scene.errors",
    "World": "world",
    "dumps": "editing.writing",
    "load": "scene.loading",
    "loads": "scene.loading",
}


def play(
    scene: "Scene | World",
    *,
    on_step: "Callable[[World], object] | None" = None,
    on_event: "Callable[[World, dict[str, Any]], object] | None" = None,
    on_key: "Callable[[World, str], object] | None" = None,
) -> None:
    """Open the app on a scene or a world, and return when the user quits it.

    What a callback changes is recorded for rewind. What it raises ends the app, and is raised here.
    Raises `RuntimeError` where there is no terminal to draw on, as in a notebook.
    """
    from termbounce.options import NOT_ON_WINDOWS, AppOptions
    from termbounce.scene.schema import Scene
    from termbounce.world import Played, World

    if not isinstance(scene, Scene | World):
        problem = f'play takes a scene, as in play(load("slopes")), or a World, not {type(scene)}'
        raise TypeError(problem)
    script = None
    if isinstance(scene, World) or (on_step, on_event, on_key) != (None, None, None):
        world = scene if isinstance(scene, World) else World(scene)
        script = Played(world, on_step, on_event, on_key)
        scene = script.origin.simulation.scene
    if sys.platform == "win32":
        raise RuntimeError(NOT_ON_WINDOWS)
    from termbounce.terminal.profile import unusable_reason
    from termbounce.ui.launch import launch

    if reason := unusable_reason():
        raise RuntimeError(reason)
    launch(scene, None, AppOptions(), script, may_ask=False)
    if script and script.failure:
        raise script.failure


if not TYPE_CHECKING:  # type checkers would take any misspelt name for a lazy one

    def __getattr__(name: str) -> object:
        if name == "widgets":  # not in `__all__`, or `import *` would load Textual
            return import_module(f"{__name__}.widgets")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "widgets"]

"""A physics sandbox in the terminal, and its physics as a library.

`World(load("slopes"))` is a running scene. Only the names in `__all__` are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from termbounce.scene.errors import SceneError
    from termbounce.scene.loading import load
    from termbounce.world import World

__all__ = ["SceneError", "World", "__version__", "load"]
__version__ = "1.0.0"

# Imported on first use, so that `termbounce --help` does not wait for NumPy.
_HOMES = {"SceneError": "scene.errors", "World": "world", "load": "scene.loading"}

if not TYPE_CHECKING:  # type checkers would take any misspelt name for a lazy one

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

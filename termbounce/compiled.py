"""Whether the hot loops were compiled at install, and what to do if not.

It imports none of them, so asking is quick. `setup.py` reads its names from here.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

FOLDERS = ("physics/core", "render/loops")  # each becomes one library
LIBRARY = "library"  # mypyc adds "__mypyc"

_PACKAGE = Path(__file__).parent


def is_compiled() -> bool:
    """Both libraries are built, or neither."""
    name = f"{LIBRARY}__mypyc{EXTENSION_SUFFIXES[0]}"
    return any((_PACKAGE / folder / name).exists() for folder in FOLDERS)


def cure() -> str:
    """How to get the compiled code, as a clause to follow a colon."""
    is_checkout = (_PACKAGE.parent / "setup.py").exists()
    again = "run `make compile`" if is_checkout else "reinstall termbounce"
    return f"install a C compiler and Python's headers, then {again}"

"""Figures and animations. Only this module can be imported without Matplotlib."""

import shlex
import sys
from importlib.util import find_spec

MOST_INSTANTS = 1_001  # the flashes of a strobe picture, or the frames of an animation
MOST_IMAGES = 1_000_000  # of balls, surfaces and links in a strobe picture

_PYTHON = shlex.quote(sys.executable)
_INSTALL = f"{_PYTHON} -m pip install" if find_spec("pip") else f"uv pip install --python {_PYTHON}"
HOW_TO_INSTALL = f"pictures need Matplotlib: run `{_INSTALL} matplotlib`"


def has_matplotlib() -> bool:
    return find_spec("matplotlib") is not None

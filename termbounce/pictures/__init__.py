"""Figures and animations. Only this module can be imported without Matplotlib."""

from importlib.util import find_spec

MOST_INSTANTS = 1_001  # the flashes of a strobe picture, or the frames of an animation
MOST_IMAGES = 1_000_000  # of balls, surfaces and links in a strobe picture

HOW_TO_INSTALL = (
    "pictures need Matplotlib: run `pip install 'termbounce[pictures]'`, "
    "or with pipx `pipx inject termbounce matplotlib`"
)


def has_matplotlib() -> bool:
    return find_spec("matplotlib") is not None

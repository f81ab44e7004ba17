"""A cell's colours and attributes as the nearest that a terminal can show."""

from colorsys import rgb_to_hsv
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from rich.color import Color

from termbounce.render.cells import Ints
from termbounce.render.loops.grid import (
    BOLD,
    DIM,
    INDEXED,
    INHERIT,
    ITALIC,
    REVERSE,
    STRIKE,
    UNDERLINE,
)
from termbounce.render.palette import channels

ATTRIBUTE_CODES = {BOLD: "1", DIM: "2", ITALIC: "3", UNDERLINE: "4", REVERSE: "7", STRIKE: "9"}

BLACK, WHITE, BRIGHT = 0, 7, 8
RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN = range(1, 7)
HUE_STEPS = ((12, RED), (70, YELLOW), (150, GREEN), (200, CYAN), (255, BLUE), (330, MAGENTA))  # °
ORANGE_HUES = range(12, 40)  # degrees; the terminal's dull yellow is the nearest to these
FIRST_FIXED = 16  # of the 256 colours; the user's theme decides the ones before it
MIN_CHROMA = 0.25  # of full scale; a duller colour counts as a grey
GREY_STEPS = ((0.2, BLACK), (0.45, BRIGHT + BLACK), (0.85, WHITE), (1.1, BRIGHT + WHITE))
MIN_BRIGHT_VALUE = 0.9  # of full scale, for the bright form of a hue
MIN_HIGHLIGHT = 0.2  # of full scale; a background this unlike the screen's is a highlight


class ColorDepth(Enum):
    TRUECOLOR = "truecolor"
    EIGHT_BIT = "256"
    FOUR_BIT = "16"
    NONE = "none"


class Pen(NamedTuple):
    """The parameters of an SGR sequence. An empty colour is the terminal's default."""

    background: str
    attributes: int
    foreground: str

    def after(self, previous: "Pen | None") -> str:
        """The escape code that changes from another pen, or from an unknown one, to this."""
        codes = []
        if previous is None or previous.attributes & ~self.attributes:
            codes.append("0")
            previous = Pen("", 0, "")
        added = self.attributes & ~previous.attributes
        codes += [code for bit, code in ATTRIBUTE_CODES.items() if added & bit]
        if self.foreground != previous.foreground:
            codes.append(self.foreground or "39")
        if self.background != previous.background:
            codes.append(self.background or "49")
        return f"\x1b[{';'.join(codes)}m" if codes else ""


@lru_cache(maxsize=4096)
def pen_for(foreground: int, background: int, attributes: int, depth: ColorDepth, base: int) -> Pen:
    """`base` is the background of the screen as a whole."""
    if depth is ColorDepth.NONE:
        return Pen("", attributes | (REVERSE if _is_highlight(background, base) else 0), "")
    if depth is not ColorDepth.FOUR_BIT:
        return Pen(_code(background, 40, depth), attributes, _code(foreground, 30, depth))
    if _is_rgb(background):
        is_shade = _is_rgb(base) and not _is_highlight(background, base)
        paper = _nearest_basic(base if is_shade else background) % BRIGHT  # consoles lack the rest
        if _is_rgb(foreground):
            foreground = INDEXED + _legible(foreground, background, paper)
        background = INDEXED + paper
    elif _is_rgb(foreground):
        foreground = INDEXED + _nearest_basic(foreground)
    return Pen(_code(background, 40, depth), attributes, _code(foreground, 30, depth))


def _code(color: int, first: int, depth: ColorDepth) -> str:
    """`first` is the code for black: 30 for a foreground and 40 for a background."""
    if color == INHERIT:
        return ""
    if _is_rgb(color):
        index, is_exact = _nearest_fixed(color)
        if depth is ColorDepth.TRUECOLOR and not is_exact:
            return "{};2;{};{};{}".format(first + 8, *channels(color))
    else:
        index = color - INDEXED
    if index < FIRST_FIXED:
        return str(first + index if index < BRIGHT else first + 60 + index - BRIGHT)
    return f"{first + 8};5;{index}"


def _nearest_fixed(color: int) -> tuple[int, bool]:
    distances = ((_fixed_colors() - channels(color)) ** 2).sum(axis=1)
    return FIRST_FIXED + int(distances.argmin()), bool(distances.min() == 0)


@cache
def _fixed_colors() -> Ints:
    colors = [Color.from_ansi(index).get_truecolor() for index in range(FIRST_FIXED, 256)]
    return np.array(colors, np.int32)


def _nearest_basic(color: int) -> int:
    """By hue: by distance, every pastel would come out grey."""
    hue, saturation, value = rgb_to_hsv(*(channel / 255 for channel in channels(color)))
    if saturation * value < MIN_CHROMA:
        return next(index for limit, index in GREY_STEPS if value < limit)
    degrees = int(360 * hue)
    is_bright = value >= MIN_BRIGHT_VALUE and degrees not in ORANGE_HUES
    return next((index for limit, index in HUE_STEPS if degrees < limit), RED) + BRIGHT * is_bright


def _legible(foreground: int, background: int, paper: int) -> int:
    """One of the 16 colours for a foreground: one that shows on `paper`, if it showed before."""
    ink = _nearest_basic(foreground)
    if foreground == background:
        return paper
    if paper in (BLACK, WHITE):
        return BRIGHT + BLACK if ink == paper else ink
    return BRIGHT + WHITE if paper in (RED, BLUE, MAGENTA) else BLACK


def _is_highlight(background: int, base: int) -> bool:
    if not (_is_rgb(background) and _is_rgb(base)):
        return False
    differences = (abs(a - b) for a, b in zip(channels(background), channels(base), strict=True))
    return sum(differences) / (3 * 255) >= MIN_HIGHLIGHT


def _is_rgb(color: int) -> bool:
    return 0 <= color < INDEXED

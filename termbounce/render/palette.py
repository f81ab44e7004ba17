"""The picture's colours on a dark and on a light background.

They are all among the 256 that most terminals have, so they look the same over SSH, which
does not pass on COLORTERM, and their escape codes are short.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from rich.color import Color

from termbounce.physics.arrays import Indices
from termbounce.render.cells import Ints

NO_COLOR = -1
CHANNEL_SHIFTS = (16, 8, 0)
LUMINANCES = (0.2126, 0.7152, 0.0722)  # of pure red, green and blue
GAMMA = 2.2
BRIGHTEST_ON_LIGHT = 0.2  # luminance: a contrast of 4 with white

# What "red", "blue" and the other basic names mean. Rich's own are too dark to see on black.
BASIC_COLORS = (0x4E4E4E, 0xFF0000, 0x00AF00, 0xD7AF00, 0x0087FF, 0xD700D7, 0x00AFD7, 0xD0D0D0)
BRIGHT_COLORS = (0x808080, 0xFF5F5F, 0x5FFF5F, 0xFFFF5F, 0x5FAFFF, 0xFF5FFF, 0x5FFFFF, 0xFFFFFF)


class Colored(Protocol):
    @property
    def color(self) -> str | None: ...


@dataclass(frozen=True)
class Palette:
    balls: tuple[int, ...]
    wall: int
    peg: int
    edge: int
    emitter: int
    drain: int
    gate: int
    moving: int
    bumper: int
    planet: int
    string: int
    spring: int
    tool: int  # the aim, the hand and the pointer
    text: int
    muted: int
    accent: int
    background: int  # about what the canvas has; faded colours lean toward it

    def resolve(self, color: str | None, default: int) -> int:
        """A scene's colour, in any form that Rich can parse. A light background darkens it."""
        parsed = NO_COLOR if color is None else _parse(color)
        if parsed == NO_COLOR:
            return default
        return _darkened(parsed) if self.background > self.text else parsed

    def ball(self, ball_id: int, color: str | None) -> int:
        return self.resolve(color, self.balls[ball_id % len(self.balls)])

    def label_colors(self, labels: Sequence[Colored]) -> Ints:
        return np.array([self.resolve(label.color, NO_COLOR) for label in labels], np.int32)

    def ball_colors(self, ids: ArrayLike, stated: Ints) -> Ints:
        """The stated colours of balls, and the palette's in turn where none is stated."""
        in_turn = np.array(self.balls, np.int32)[np.asarray(ids, np.intp) % len(self.balls)]
        return np.where(stated == NO_COLOR, in_turn, stated)


class BallColors:
    """The colours of a running world's balls, faded a share of the way to the background."""

    def __init__(self, palette: Palette, fade: float = 0.0) -> None:
        in_turn = blend(np.array(palette.balls, np.int32), palette.background, fade)
        self._palette, self._fade = replace(palette, balls=tuple(in_turn.tolist())), fade
        self._labels: list[Colored] = []
        self._stated: Ints = np.array([NO_COLOR], np.int32)

    def learn(self, labels: Sequence[Colored]) -> None:
        if (labels := list(labels)) != self._labels:
            stated = np.append(self._palette.label_colors(labels), self._stated[-1:])
            faded = blend(stated, self._palette.background, self._fade)
            self._labels, self._stated = labels, np.where(stated == NO_COLOR, NO_COLOR, faded)

    def __call__(self, ids: Indices, labels: Indices) -> Ints:
        """A label that is not known counts as one with no colour."""
        return self._palette.ball_colors(ids, self._stated.take(labels, mode="clip"))


DARK = Palette(
    balls=(0xFF5F87, 0x5FD7FF, 0xFFD75F, 0x87D75F, 0xAF87FF, 0xFF875F, 0x5FD7AF, 0x5F87FF),
    wall=0xD0D0D0,
    peg=0x9E9E9E,
    edge=0x585858,
    emitter=0x87D7AF,
    drain=0xD7AF5F,
    gate=0x5FD7D7,
    moving=0x87AFFF,
    bumper=0xFF8700,
    planet=0xFFD787,
    string=0xAF875F,
    spring=0x87AFAF,
    tool=0xFF5FFF,
    text=0xE4E4E4,
    muted=0x8A8A8A,
    accent=0xFFFFFF,
    background=0x121212,
)

LIGHT = Palette(
    balls=(0xD7005F, 0x005FD7, 0x875F00, 0x008700, 0x875FD7, 0xD75F00, 0x008787, 0x0000AF),
    wall=0x3A3A3A,
    peg=0x626262,
    edge=0x808080,
    emitter=0x00875F,
    drain=0x875F00,
    gate=0x005F87,
    moving=0x005FAF,
    bumper=0xD75F00,
    planet=0xAF5F00,
    string=0x875F5F,
    spring=0x5F8787,
    tool=0xAF00AF,
    text=0x262626,
    muted=0x6C6C6C,
    accent=0x000000,
    background=0xE4E4E4,
)


def hex_of(color: int) -> str:
    return f"#{color:06x}"


def channels(color: int) -> tuple[int, int, int]:
    return color >> 16 & 0xFF, color >> 8 & 0xFF, color & 0xFF


def packed(red: int, green: int, blue: int) -> int:
    return red << 16 | green << 8 | blue


def blend(colors: Ints, toward: int, share: float) -> Ints:
    """Colours moved a share of the way toward another."""
    blended = np.zeros_like(colors)
    for shift in CHANNEL_SHIFTS:
        channel = colors >> shift & 0xFF
        blended |= (channel + ((toward >> shift & 0xFF) - channel) * share).astype(
            np.int32
        ) << shift
    return blended


@lru_cache(maxsize=4096)
def _parse(color: str) -> int:
    parsed = Color.parse(color)
    if parsed.is_default:
        return NO_COLOR
    named = BASIC_COLORS + BRIGHT_COLORS
    if parsed.number is not None and parsed.number < len(named):
        return named[parsed.number]
    return packed(*parsed.get_truecolor())


@lru_cache(maxsize=4096)
def _darkened(color: int) -> int:
    """The same hue, no brighter than can be read on white."""
    luminance = float(np.dot(LUMINANCES, (np.array(channels(color)) / 255) ** GAMMA))
    share = (BRIGHTEST_ON_LIGHT / max(luminance, BRIGHTEST_ON_LIGHT)) ** (1 / GAMMA)
    return packed(*(int(channel * share) for channel in channels(color)))

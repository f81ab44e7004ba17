"""Colours that show on white paper, and the few kinds of mark that pictures are made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike, NDArray

from termbounce.render.palette import CHANNEL_SHIFTS
from termbounce.render.units import unit_for
from termbounce.text import printable, significant

Colors = NDArray[np.float64]  # red, green and blue from 0 to 1, in the last axis

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
LIGHTEST = 0.55  # luminance: a scene's colours were chosen for a dark terminal
MOST_AS_VECTORS = 2_000  # discs in one set; more would make an SVG or a PDF huge
FONT_SIZE = 8  # pt
LABEL_GAP = 3  # pt
LONGEST_LABEL = 30  # characters
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}

# What lies over what.
REGIONS, FLASHES, PATHS, SURFACES, LINKS, BALLS, JOINTS, LABELS = range(1, 9)


def on_paper(colors: ArrayLike) -> Colors:
    """Packed colours, darkened where they are too light to see."""
    channels = (np.asarray(colors)[..., None] >> CHANNEL_SHIFTS & 0xFF) / 255
    luminance = np.maximum(channels @ LUMINANCE, LIGHTEST)
    darkened: Colors = channels * (LIGHTEST / luminance)[..., None]
    return darkened


def rgb(color: int) -> tuple[float, float, float]:
    """One such colour, as Matplotlib likes it."""
    red, green, blue = on_paper(color)
    return red, green, blue


def tinted(colors: ArrayLike, strength: float) -> Colors:
    return 1 - strength * (1 - np.asarray(colors, np.float64))


def translucent(colors: Colors, alpha: float) -> Colors:
    return np.column_stack((colors, np.full(len(colors), alpha)))


def lines(ax: Axes, paths: Sequence[ArrayLike], **style: Any) -> Artist:
    """Each path is a sequence of complex points."""
    drawn = LineCollection(list(map(_xy, paths)), joinstyle="round", **style)
    return ax.add_collection(drawn, autolim=False)


def polygons(ax: Axes, outlines: Sequence[ArrayLike], **style: Any) -> Artist:
    drawn = PolyCollection(list(map(_xy, outlines)), joinstyle="round", **style)
    drawn.set_rasterized(len(outlines) > MOST_AS_VECTORS)
    return ax.add_collection(drawn, autolim=False)


def discs(ax: Axes, centres: ArrayLike, radii: ArrayLike, **style: Any) -> Artist:
    across, offsets = 2 * np.asarray(radii, float), _xy(centres)
    drawn = EllipseCollection(
        across, across, 0, units="xy", offsets=offsets, offset_transform=ax.transData, **style
    )
    drawn.set_rasterized(len(offsets) > MOST_AS_VECTORS)
    return ax.add_collection(drawn, autolim=False)


def dots(ax: Axes, points: ArrayLike, **style: Any) -> Artist:
    """Marks of one size on paper, however large the world is."""
    x, y = _xy(points).T
    return ax.plot(x, y, linestyle="none", scalex=False, scaley=False, **style)[0]


def label(
    ax: Axes,
    text: str,
    place: complex,
    size: complex,
    color: Any,
    clearance: float = 0,
    notes: Sequence[str] = (),
    taken: list[Bbox] | None = None,
) -> Artist:
    """`text` above `place`, or where it must go to stay inside a world of this size.

    Each note is a line under it. It keeps off the boxes in `taken` if it can, and adds its own.
    """
    name = printable(text if len(text) <= LONGEST_LABEL else f"{text[:LONGEST_LABEL]}...")
    drawn = ax.annotate(
        "\n".join([name, *notes]),
        (0, 0),
        xytext=(0, 0),
        textcoords="offset points",
        color=color,
        fontsize=FONT_SIZE,
        bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0.8},
        in_layout=False,
        zorder=LABELS,
        **AS_TYPED,
    )
    across = place.real / size.real
    over = "left" if across < 0.05 else "right" if across > 0.95 else "center"
    sides = [
        (side, alignment)
        for side, alignment, has_room in (
            (1j, {"ha": over, "va": "bottom"}, place.imag + clearance <= 0.94 * size.imag),
            (-1j, {"ha": over, "va": "top"}, place.imag - clearance >= 0.06 * size.imag),
            (1, {"ha": "left", "va": "center"}, across < 0.9),
            (-1, {"ha": "right", "va": "center"}, across > 0.1),
        )
        if has_room
    ]
    for side, alignment in *sides, sides[0]:  # with none free, the first after all
        anchor = place + side * clearance
        drawn.xy = anchor.real, anchor.imag
        drawn.set(position=(LABEL_GAP * side.real, LABEL_GAP * side.imag), **alignment)
        if not taken or not drawn.get_window_extent().count_overlaps(taken):
            break
    if taken is not None:
        taken.append(drawn.get_window_extent())
    return drawn


def measure(value: float, si: str, digits: int = 4) -> str:
    """Such as "3.3 s" or "88 d"."""
    unit = unit_for(value, si)
    return f"{significant(value / unit.size, digits)} {unit.name}"


def _xy(points: ArrayLike) -> NDArray[np.float64]:
    return np.ascontiguousarray(points, complex).view(float).reshape(-1, 2)

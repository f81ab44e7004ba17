"""Drawing what moves, as it is at one instant: balls, links and driven surfaces."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.readings import LinkReading, SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.pictures import ink
from termbounce.pictures.scenery import MOST_LABELS, draw_surfaces
from termbounce.render.links import link_color
from termbounce.render.palette import LIGHT

FILL = 0.55  # of a ball's colour; its outline has all of it
GHOST = 0.35  # of a past flash's strength, for all but its balls' outlines, which must stand out
SMALLEST_MARKED = 0.007  # of the world's longer side: the radius from which a turn is shown
SMALLEST_DRAWN = 0.004  # likewise, among few balls: a planet is still a dot
LINK_WIDTHS = {"rod": 1.5, "string": 0.7, "spring": 0.9}  # pt
COILS = 9
COIL_RADIUS = 0.009  # of the world's longer side
LEAD = 0.12  # of a spring's length, straight at each end


class Instant(NamedTuple):
    size: complex
    position: Vectors
    radius: Floats
    spoke: Vectors  # from each centre to a mark on the rim, or zero for a ball that has not turned
    color: ink.Colors
    links: list[LinkReading]
    surfaces: list[SurfaceReading]

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        balls = simulation.balls
        has_turned = (balls.angle != 0) | (balls.spin != 0)
        return cls(
            simulation.size,
            balls.position.copy(),
            balls.radius.copy(),
            has_turned * balls.radius * np.exp(1j * balls.angle),
            ball_colors(simulation),
            simulation.links(),
            simulation.moving_surfaces(),
        )

    @property
    def images(self) -> int:
        return len(self.position) + len(self.links) + len(self.surfaces)

    def draw(self, ax: Axes, alpha: float = 1) -> list[Artist]:
        scale = max(self.size.real, self.size.imag)
        style = {"linewidth": 0.6, "zorder": ink.BALLS}
        faint = 1 if alpha == 1 else GHOST * alpha
        line = ink.translucent(self.color, alpha)
        fill = ink.translucent(ink.tinted(self.color, FILL), faint)
        drawn = draw_surfaces(ax, self.surfaces, faint) + _draw_links(ax, self.links, scale, faint)
        least = SMALLEST_DRAWN * scale / max(len(self.radius) / MOST_LABELS, 1)
        radii = np.maximum(self.radius, least)
        drawn.append(ink.discs(ax, self.position, radii, facecolor=fill, edgecolor=line, **style))
        is_marked = abs(self.spoke) >= SMALLEST_MARKED * scale
        if is_marked.any():
            spokes = np.column_stack((self.position, self.position + self.spoke))[is_marked]
            drawn.append(ink.lines(ax, list(spokes), color=line[is_marked], **style))
        return drawn


def ball_colors(simulation: Simulation) -> ink.Colors:
    balls = simulation.balls
    stated = LIGHT.label_colors(simulation.labels)[balls.label]
    return ink.on_paper(LIGHT.ball_colors(balls.id, stated))


def draw_names(ax: Axes, simulation: Simulation) -> list[Artist]:
    """By each ball whose name is its own, clear of the labels that there are."""
    balls, labels = simulation.balls, simulation.labels
    numbers, rows, counts = np.unique(balls.label, return_index=True, return_counts=True)
    alone = zip(rows[counts == 1], numbers[counts == 1], strict=True)
    names = {row: labels[number].name for row, number in alone if labels[number].name}
    if not 0 < len(names) <= MOST_LABELS:
        return []
    size, colors = simulation.size, ball_colors(simulation)
    ax.apply_aspect()  # which decides how far apart things are on paper
    taken = [text.get_window_extent() for text in ax.texts]
    return [
        ink.label(
            ax, name, balls.position[row], size, tuple(colors[row]), balls.radius[row], taken=taken
        )
        for row, name in names.items()
    ]


def _draw_links(ax: Axes, links: Sequence[LinkReading], scale: float, alpha: float) -> list[Artist]:
    if not links:
        return []
    style = {"alpha": alpha, "zorder": ink.LINKS}
    joints = [point for link in links for point in link.path]
    return [
        ink.lines(
            ax,
            [_shape_of(link, COIL_RADIUS * scale) for link in links],
            color=[ink.rgb(link_color(link.table, LIGHT)) for link in links],
            linewidth=[LINK_WIDTHS[link.table.kind] for link in links],
            linestyle=["dashed" if _is_slack(link) else "solid" for link in links],
            **style,
        ),
        # Those at the centres of balls are covered, which leaves the anchors and the pulleys.
        ink.dots(ax, joints, marker="o", markersize=3, color=ink.rgb(LIGHT.wall), **style),
    ]


def _is_slack(link: LinkReading) -> bool:
    return link.table.kind == "string" and link.length < 0.99 * link.rest_length


def _shape_of(link: LinkReading, coil_radius: float) -> ArrayLike:
    if link.table.kind != "spring" or not link.length:
        return link.path
    start, end = link.path
    along = np.r_[0, np.linspace(LEAD, 1 - LEAD, 4 * COILS + 1), 1]
    across = np.r_[0, np.sin(np.arange(4 * COILS + 1) * np.pi / 2), 0]
    zigzag: Vectors = start + (end - start) * (along + 1j * across * coil_radius / link.length)
    return zigzag

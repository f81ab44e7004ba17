"""Drawing what moves, as it is at one instant: bodies, links, joints and driven surfaces."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from termbounce.physics.arrays import Floats, Vectors
from termbounce.physics.readings import JointReading, LinkReading, SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.pictures import ink
from termbounce.pictures.scenery import MOST_LABELS, draw_surfaces
from termbounce.render.bodies import outline_of, rim_of
from termbounce.render.links import link_color
from termbounce.render.palette import LIGHT

FILL = 0.55  # of a ball's colour; its outline has all of it
GHOST = 0.35  # of a past flash's strength, for all but its balls' outlines, which must stand out
SMALLEST_MARKED = 0.007  # of the world's longer side: the radius from which a turn is shown
SMALLEST_DRAWN = 0.004  # likewise, among few balls: a planet is still a dot
LINK_WIDTHS = {"rod": 1.5, "string": 0.7, "spring": 0.9}  # pt
JOINT_MARKS = {"hinge": "o", "weld": "X", "rail": "s"}
COILS = 9
COIL_RADIUS = 0.009  # of the world's longer side
LEAD = 0.12  # of a spring's length, straight at each end


class Instant(NamedTuple):
    size: complex
    position: Vectors
    radius: Floats
    spoke: Vectors  # from each centre to a mark on the rim, or zero for a ball that has not turned
    color: ink.Colors
    rims: dict[int, Vectors]  # by row, the outlines of the bodies that are no balls
    joints: list[JointReading]
    links: list[LinkReading]
    surfaces: list[SurfaceReading]

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        balls = simulation.balls
        has_turned = ((balls.angle != 0) | (balls.spin != 0)) & (balls.shape == 0)
        shaped = np.flatnonzero(balls.shape).tolist()
        return cls(
            simulation.size,
            balls.position.copy(),
            balls.radius.copy(),
            has_turned * balls.radius * np.exp(1j * balls.angle),
            ball_colors(simulation),
            {row: rim_of(*outline_of(simulation, row)) for row in shaped},
            simulation.joints(),
            simulation.links(),
            simulation.moving_surfaces(),
        )

    @property
    def images(self) -> int:
        return len(self.position) + len(self.links) + len(self.joints) + len(self.surfaces)

    def draw(self, ax: Axes, alpha: float = 1) -> list[Artist]:
        scale = max(self.size.real, self.size.imag)
        style = {"linewidth": 0.6, "zorder": ink.BALLS}
        faint = 1 if alpha == 1 else GHOST * alpha
        line = ink.translucent(self.color, alpha)
        fill = ink.translucent(ink.tinted(self.color, FILL), faint)
        drawn = draw_surfaces(ax, self.surfaces, faint) + _draw_links(ax, self.links, scale, faint)
        least = SMALLEST_DRAWN * scale / max(len(self.radius) / MOST_LABELS, 1)
        rows = list(self.rims)
        centres, radii, fills, lines = (
            np.delete(each, rows, axis=0)
            for each in (self.position, np.maximum(self.radius, least), fill, line)
        )
        if rows:
            rims = list(self.rims.values())
            drawn.append(
                ink.polygons(ax, rims, facecolor=fill[rows], edgecolor=line[rows], **style)
            )
        drawn.append(ink.discs(ax, centres, radii, facecolor=fills, edgecolor=lines, **style))
        is_marked = abs(self.spoke) >= SMALLEST_MARKED * scale
        if is_marked.any():
            spokes = np.column_stack((self.position, self.position + self.spoke))[is_marked]
            drawn.append(ink.lines(ax, list(spokes), color=line[is_marked], **style))
        return drawn + _draw_joints(ax, self.joints, faint)


def ball_colors(simulation: Simulation) -> ink.Colors:
    balls = simulation.balls
    stated = LIGHT.label_colors(simulation.labels)[balls.label]
    return ink.on_paper(LIGHT.ball_colors(balls.id, stated))


def draw_names(ax: Axes, simulation: Simulation) -> list[Artist]:
    """By each body whose name is its own, clear of the labels that there are."""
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
            ax,
            name,
            balls.position[row],
            size,
            tuple(colors[row]),
            _above(simulation, row),
            taken=taken,
        )
        for row, name in names.items()
    ]


def _above(simulation: Simulation, row: int) -> float:
    """How far above its centre a body's name stands: clear of a box, but close to a long bar."""
    corners, rounding = outline_of(simulation, row)
    top = (corners - simulation.balls.position[row]).imag.max() if len(corners) > 2 else 0.0
    return float(top + rounding)


def _draw_links(ax: Axes, links: Sequence[LinkReading], scale: float, alpha: float) -> list[Artist]:
    if not links:
        return []
    style = {"alpha": alpha, "zorder": ink.LINKS}
    stops = [point for link in links for point in link.path]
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
        ink.dots(ax, stops, marker="o", markersize=3, color=ink.rgb(LIGHT.wall), **style),
    ]


def _draw_joints(ax: Axes, joints: Sequence[JointReading], alpha: float) -> list[Artist]:
    color, drawn = ink.rgb(LIGHT.wall), []
    if rails := [[complex(*p) for p in each.table.points] for each in joints if each.table.points]:
        style = {"linewidth": 0.8, "linestyle": "dashed", "zorder": ink.LINKS}
        drawn.append(ink.lines(ax, rails, color=color, alpha=alpha, **style))
    for kind, marker in JOINT_MARKS.items():
        if places := [joint.position for joint in joints if joint.kind == kind]:
            style = {"markersize": 4, "markeredgewidth": 0.8, "markerfacecolor": "white"}
            style |= {"color": color, "alpha": alpha, "zorder": ink.JOINTS}
            drawn.append(ink.dots(ax, places, marker=marker, **style))
    return drawn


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

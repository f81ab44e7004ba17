"""Drawing what a world is built of: its axes, edges, surfaces, gates, drains and emitters."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from termbounce.physics.arrays import Vectors
from termbounce.physics.readings import SurfaceReading
from termbounce.physics.simulation import Simulation
from termbounce.pictures import ink
from termbounce.render.palette import LIGHT
from termbounce.render.surfaces import color_of
from termbounce.render.units import unit_for
from termbounce.scene.schema import Arc, Peg, Scene, Wall
from termbounce.text import significant

MARGIN = 0.012  # of the world's longer side
ARC_DETAIL = 2  # degrees for each straight piece
MOST_LABELS = 30  # of one kind of thing; more would hide the picture
WALL_WIDTH = 1.6  # pt
EDGE_STYLES = {"bounce": "solid", "wrap": "dashed", "open": "dotted"}
ONE_WAY_DASHES = 0, (3, 1.2)


def draw_stage(ax: Axes, scene: Scene) -> None:
    """The axes, and all that neither moves nor breaks. Data stay in metres, whatever the labels."""
    width, height = scene.world.size
    margin = MARGIN * max(width, height)
    ax.set(xlim=(-margin, width + margin), ylim=(-margin, height + margin), aspect="equal")
    unit = unit_for(max(width, height), "m")
    ax.set(xlabel=f"x ({unit.name})", ylabel=f"y ({unit.name})")
    if unit.size != 1:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(lambda metres, _: significant(metres / unit.size))
    ax.spines[:].set_visible(False)
    ink.lines(
        ax,
        [[0, width, complex(width, height), height * 1j, 0]],
        color=ink.rgb(LIGHT.peg),
        linewidth=0.9,
        linestyle=EDGE_STYLES[scene.world.edges],
        zorder=ink.SURFACES,
    )
    _draw_drains(ax, scene)
    _draw_gates(ax, scene)
    nozzles = [complex(*emitter.position) for emitter in scene.emitter]
    color = ink.rgb(LIGHT.emitter)
    ink.dots(ax, nozzles, marker="D", markersize=5, color=color, zorder=ink.LABELS)


def _draw_drains(ax: Axes, scene: Scene) -> None:
    color = ink.rgb(LIGHT.drain)
    for drain in scene.drain:
        (left, bottom), (right, top) = drain.region
        area = Rectangle((left, bottom), right - left, top - bottom, zorder=ink.REGIONS)
        area.set(facecolor=ink.tinted(color, 0.12), edgecolor=ink.tinted(color, 0.5), linewidth=0.6)
        ax.add_artist(area)
        if drain.name and len(scene.drain) <= MOST_LABELS:
            place = complex((left + right) / 2, max(bottom, 0))
            ink.label(ax, drain.name, place, complex(*scene.world.size), color)


def _draw_gates(ax: Axes, scene: Scene) -> None:
    color = ink.rgb(LIGHT.gate)
    beams = [[complex(*point) for point in gate.points] for gate in scene.gate]
    ink.lines(ax, beams, color=color, linewidth=1, linestyle="dashdot", zorder=ink.SURFACES)


def draw_gate_readings(ax: Axes, simulation: Simulation) -> list[Artist]:
    """Each gate's name, with the time and the speed of its last crossing."""
    scene, crossings, color = simulation.scene, simulation.crossings, ink.rgb(LIGHT.gate)
    if len(scene.gate) > MOST_LABELS:
        return []
    drawn = []
    for name, gate in zip(scene.gate_names, scene.gate, strict=True):
        top = complex(*max(gate.points, key=lambda point: point[1]))
        readings = zip(crossings.get(name, ()), ("s", "m/s"), strict=False)
        notes = [ink.measure(value, unit) for value, unit in readings]
        drawn.append(ink.label(ax, name, top, simulation.size, color, notes=notes))
    return drawn


def draw_surfaces(ax: Axes, surfaces: Sequence[SurfaceReading], alpha: float = 1) -> list[Artist]:
    """Each where it is now. One that is solid from one side only is dashed."""
    pegs = [(each, each.table) for each in surfaces if isinstance(each.table, Peg)]
    walls = [(each, each.table) for each in surfaces if not isinstance(each.table, Peg)]
    drawn = []
    if pegs:
        colors = [ink.rgb(color_of(peg, LIGHT)) for _, peg in pegs]
        centres = np.concatenate([each.place(_points([peg.position])) for each, peg in pegs])
        style = {"facecolor": ink.tinted(colors, 0.45), "edgecolor": colors, "linewidth": 0.8}
        radii = [peg.radius for _, peg in pegs]
        drawn.append(ink.discs(ax, centres, radii, alpha=alpha, zorder=ink.SURFACES, **style))
    if walls:
        drawn.append(
            ink.lines(
                ax,
                [each.place(_outline(wall)) for each, wall in walls],
                color=[ink.rgb(color_of(wall, LIGHT)) for _, wall in walls],
                linestyle=[ONE_WAY_DASHES if wall.one_way else "solid" for _, wall in walls],
                linewidth=WALL_WIDTH,
                alpha=alpha,
                zorder=ink.SURFACES,
            )
        )
    return drawn


def _outline(table: Wall | Arc) -> Vectors:
    if isinstance(table, Wall):
        return _points(table.points + table.points[:1] * table.closed)
    angles = table.angles[0] + np.linspace(0, table.sweep, math.ceil(table.sweep / ARC_DETAIL) + 1)
    outline: Vectors = complex(*table.position) + table.radius * np.exp(1j * np.radians(angles))
    return outline


def _points(points: Sequence[tuple[float, float]]) -> Vectors:
    return np.array([complex(*point) for point in points])

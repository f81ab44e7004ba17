"""A run as a looping GIF."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from termbounce.physics.simulation import Simulation
from termbounce.pictures import ink
from termbounce.pictures.figures import fixed_surfaces, page, set_caption
from termbounce.pictures.instants import FILL, Instant, draw_names
from termbounce.pictures.scenery import draw_gate_readings, draw_stage, draw_surfaces
from termbounce.pictures.traces import Traces
from termbounce.render.links import link_color
from termbounce.render.palette import LIGHT
from termbounce.render.surfaces import color_of
from termbounce.render.units import duration
from termbounce.scene.schema import Scene

DPI = 100
TICK = 10  # ms: the unit of a GIF's delays
SHORTEST_DELAY = 0.02  # s: browsers slow down anything shorter
LONGEST_DELAY = 1.0  # s: frames that are further apart play as a time lapse
SHADES = (0.12, 0.3, FILL, 0.8, 1.0)  # of each colour, for fills and smooth edges
GREYS = 16


def gif(simulation: Simulation, run: Iterable[bool], every: float) -> bytes:
    """`run` steps the world and says when a frame is due."""
    played = every / simulation.scene.world.time_scale
    delay = min(max(played, SHORTEST_DELAY), LONGEST_DELAY)
    palette = _palette(simulation.scene)

    def timed() -> Iterator[Image.Image]:
        """The delay is right on average: rounding each one alike would change the pace."""
        ticks = delay * 1000 / TICK
        for number, frame in enumerate(_frames(simulation, run, every)):
            image = frame.quantize(palette=palette, dither=Image.Dither.NONE)
            image.info["duration"] = TICK * (round((number + 1) * ticks) - round(number * ticks))
            yield image

    rest, file = timed(), io.BytesIO()
    next(rest).save(file, "gif", save_all=True, append_images=rest, loop=0)
    return file.getvalue()


def _frames(simulation: Simulation, run: Iterable[bool], every: float) -> Iterator[Image.Image]:
    """What stays put is drawn once, and again only when a surface has broken."""
    scene = simulation.scene
    traces = Traces(simulation, scene.view.trails)
    with page(scene, DPI) as (figure, ax):
        canvas: Any = FigureCanvasAgg(figure)  # its methods have no annotations
        draw_stage(ax, scene)
        layout = backdrop = None
        for is_due in run:
            traces.extend()
            if not is_due:
                continue
            if layout is not simulation.layout:
                layout = simulation.layout
                fixed = draw_surfaces(ax, fixed_surfaces(simulation))
                set_caption(ax, " ")  # holds its place
                canvas.draw()
                figure.set_layout_engine("none")
                backdrop = canvas.copy_from_bbox(figure.bbox)
                for artist in fixed:
                    artist.remove()
            canvas.restore_region(backdrop)
            moving = [traces.draw(ax), *Instant.of(simulation).draw(ax)]
            for artist in moving + draw_gate_readings(ax, simulation) + draw_names(ax, simulation):
                ax.draw_artist(artist)
                artist.remove()
            ax.draw_artist(set_caption(ax, f"t = {duration(simulation.time, every)}"))
            yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _palette(scene: Scene) -> Image.Image:
    """One for all frames, so that nothing flickers and only what moves is stored."""
    used = {*LIGHT.balls, LIGHT.drain, LIGHT.emitter, LIGHT.gate}
    used |= {LIGHT.ball(0, each.color) for each in (*scene.ball, *scene.swarm, *scene.emitter)}
    used |= {color_of(surface, LIGHT) for surface in scene.surfaces}
    used |= {link_color(link, LIGHT) for link in scene.link}
    colors = ink.on_paper(sorted(used))
    greys = np.linspace((0, 0, 0), (1, 1, 1), GREYS)
    shades = np.concatenate([ink.tinted(colors, strength) for strength in SHADES])
    swatch = Image.fromarray(np.round(255 * shades[None]).astype(np.uint8))
    palette = swatch.quantize(256 - GREYS)
    palette.putpalette(
        [*np.round(255 * greys).astype(int).flat, *(palette.getpalette() or ())][:768]
    )
    return palette

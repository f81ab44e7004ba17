"""The paths of a few balls, which lead the eye from each flash to the next."""

import math
from collections import deque

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from termbounce.physics.arrays import Vectors
from termbounce.physics.records import Bounce
from termbounce.physics.simulation import Simulation
from termbounce.pictures import ink
from termbounce.pictures.instants import ball_colors

MOST_BALLS = 12  # with more, paths are only a tangle
MOST_POINTS = 50_000  # of each path; the oldest go


class Traces:
    def __init__(self, simulation: Simulation, seconds: float = math.inf) -> None:
        """Each path is as long as its ball went in so many seconds."""
        self._simulation = simulation
        self._seconds = seconds
        self._paths: dict[int, deque[tuple[float, complex]]] = {}
        self._colors: dict[int, ink.Colors] = {}

    def extend(self) -> None:
        """Call it at the start and after each step."""
        simulation = self._simulation
        simulation.is_recording = bool(self._seconds) and simulation.next_id <= MOST_BALLS
        if not simulation.is_recording:
            self._paths.clear()
            return
        for event in simulation.events:  # so that a bounce has its sharp corner
            if event.ball in self._paths:
                self._paths[event.ball].append((event.t, event.position))
            place = event.detail.other_position if isinstance(event.detail, Bounce) else None
            if place is not None and event.other in self._paths:
                self._paths[event.other].append((event.t, place))
        for row, ball in enumerate(simulation.balls.id.tolist()):
            if ball not in self._paths:
                self._paths[ball] = deque(maxlen=MOST_POINTS)
                self._colors[ball] = ball_colors(simulation)[row]
            self._paths[ball].append((simulation.time, simulation.balls.position[row]))

    def draw(self, ax: Axes) -> Artist:
        paths = [self._unwrapped(path) for path in self._paths.values()]
        colors = [ink.tinted(self._colors[ball], 0.6) for ball in self._paths]
        return ink.lines(ax, paths, color=colors, linewidth=0.6, zorder=ink.PATHS)

    def _unwrapped(self, path: deque[tuple[float, complex]]) -> Vectors:
        """With a gap wherever the ball left by one edge and came in by the other."""
        simulation = self._simulation
        since = simulation.time - self._seconds
        points = np.array([point for time, point in path if time >= since], complex)
        if simulation.scene.world.edges != "wrap":
            return points
        moves, half = np.diff(points), simulation.size / 2
        is_jump = (abs(moves.real) > half.real) | (abs(moves.imag) > half.imag)
        return np.insert(points, np.flatnonzero(is_jump) + 1, np.nan)

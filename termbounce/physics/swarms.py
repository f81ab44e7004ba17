"""Finding free places for the balls of a swarm."""

import math

import numpy as np

from termbounce.physics.arrays import Floats, Mask, Vectors
from termbounce.physics.core import vacancy
from termbounce.physics.core.state.space import Space
from termbounce.scene.schema import Swarm

THROWS = 24  # batches of random places to try
LEAST_THROW = 256  # places in a batch, so that the last few gaps are found
RANDOM_COVER = 0.42  # of the area; random placing slows here and jams at 0.547
LATTICES = 8  # ever tighter ones to try, when random placing fails
MAX_LATTICE = 600_000  # sites
LATTICE_GAP = 1e-7  # radii, so that rounding cannot make neighbours overlap


def places_for(swarm: Swarm, space: Space, random: np.random.Generator) -> Vectors:
    """As many places as the swarm needs, or as many as were found."""
    placer = _Placer(swarm, space, random)
    places = np.empty(0, complex)
    if placer.is_walled_in():
        return places
    if placer.cover < RANDOM_COVER or swarm.count == 1:
        places = placer.scatter(keep_apart=True)
    if len(places) < swarm.count and not space.has_collisions:
        return placer.scatter(keep_apart=False)  # balls that ignore each other can share a place
    if len(places) < swarm.count:
        return max(places, placer.pack(), key=len)
    return places


class _Placer:
    def __init__(self, swarm: Swarm, space: Space, random: np.random.Generator) -> None:
        self._count, self._radius = swarm.count, swarm.radius
        self._space, self._random = space, random
        size = np.array(space.size)
        corners = np.array(swarm.region or [(0, 0), size], float).clip(0, size)
        # Balls lie wholly inside the region or, where it is too thin, along its middle.
        middle = corners.mean(axis=0)
        half = np.maximum(np.ptp(corners, axis=0) / 2 - swarm.radius, 0)
        inner = np.array([middle - half, middle + half]).clip(swarm.radius, size - swarm.radius)
        self._low, self._span = inner[0], inner[1] - inner[0]
        area = float(np.prod(self._span + 2 * swarm.radius))
        self.cover = swarm.count * math.pi * swarm.radius**2 / area

    def is_walled_in(self) -> bool:
        """Whether a large swarm's region is so full of walls that searching it is hopeless."""
        if self._count < LEAST_THROW or not any(self._space.hits_left[1:]):
            return False
        return not self._is_off_walls(self._throw(LEAST_THROW)).any()

    def scatter(self, keep_apart: bool) -> Vectors:
        places = np.empty(0, complex)
        for _ in range(THROWS):
            missing = self._count - len(places)
            if not missing:
                break
            throws = min(max(2 * missing, self._count // 2, LEAST_THROW), 8 * self._count + 16)
            tried = self._throw(throws)
            tried = tried[self._is_off_walls(tried)]
            if keep_apart:
                tried = tried[self._is_off_balls(tried, places)]
            places = np.append(places, tried[:missing])
        return places

    def pack(self) -> Vectors:
        """Random sites of the loosest hexagonal lattice that has enough of them free."""
        tightest = (2 + LATTICE_GAP) * self._radius
        loosest = tightest * max(math.sqrt(math.pi / math.sqrt(12) / self.cover), 1)
        best = np.empty(0, complex)
        for spacing in np.unique(np.geomspace(tightest, loosest, LATTICES))[::-1]:
            columns, rows = self._span // (spacing, spacing * math.sqrt(0.75)) + 1
            if columns * rows > MAX_LATTICE:
                break
            column, row = np.meshgrid(np.arange(columns), np.arange(rows))
            sites = (column + row % 2 / 2 + 1j * math.sqrt(0.75) * row).ravel() * spacing
            sites = sites[sites.real <= self._span[0]] + complex(*self._low)
            sites = sites[self._is_off_walls(sites)]
            best = max(best, sites[self._is_off_balls(sites, sites[:0])], key=len)
            if len(best) >= self._count:
                break
        return self._random.permutation(best)[: self._count]

    def _throw(self, count: int) -> Vectors:
        places: Floats = self._low + self._span * self._random.random((count, 2))
        return places.view(np.complex128)[:, 0]

    def _is_off_walls(self, places: Vectors) -> Mask:
        flags = vacancy.off_surfaces(self._space, _flat(places), self._radius)
        return np.frombuffer(flags, bool)

    def _is_off_balls(self, tried: Vectors, placed: Vectors) -> Mask:
        """Of two tried places that overlap, the later gives way."""
        flags = vacancy.off_balls(self._space, _flat(np.append(placed, tried)), self._radius)
        return np.frombuffer(flags, bool)[len(placed) :]


def _flat(places: Vectors) -> list[float]:
    flat: list[float] = np.ascontiguousarray(places).view(float).tolist()
    return flat

"""The spatial searches, against trying every pair."""

import numpy as np
import pytest

from termbounce.physics.arrays import lowest_linked
from termbounce.physics.geometry import circles
from termbounce.physics.geometry.neighbours import HEADROOM, Neighbours
from termbounce.physics.geometry.surface_index import SurfaceIndex
from termbounce.physics.geometry.surfaces import Surfaces
from termbounce.scene.schema import Swarm
from tests.physics.worlds import world


def points(random, count, size):
    return size.real * random.random(count) + 1j * size.imag * random.random(count)


def as_sorted_pairs(a, b):
    return sorted(zip(np.minimum(a, b).tolist(), np.maximum(a, b).tolist(), strict=True))


@pytest.mark.parametrize("count", [0, 1, 30, 400])
@pytest.mark.parametrize("variety", [0, 1.5])
@pytest.mark.parametrize("stray", [0, 1e7])
def test_overlapping_circles_are_each_found_once(count, variety, stray):
    random = np.random.default_rng(count)
    centre, radius = points(random, count, 9 + 5j), 0.15 * random.lognormal(0, variety, count)
    centre[:1] += stray
    a, b = np.triu_indices(count, 1)
    overlaps = np.abs(centre[a] - centre[b]) < radius[a] + radius[b]
    found = circles.overlapping(centre, radius)
    assert as_sorted_pairs(*found) == as_sorted_pairs(a[overlaps], b[overlaps])


@pytest.mark.parametrize("grown", [1, 10, 100])
def test_balls_that_speed_up_gain_the_neighbours_that_they_can_reach(grown):
    gas, random = world(Swarm(count=400, radius=0.1, speed=1)), np.random.default_rng(grown)
    balls, travel = gas.balls, np.full(400, 1 / 60)
    neighbours = Neighbours(balls, gas._arena, 1 / 60)
    for scale in 1, 2 * HEADROOM:
        rows = random.choice(400, grown, replace=False)
        travel[rows] = scale * random.uniform(0.5, 1, grown)
        neighbours.cover(rows, balls.position[rows], travel[rows])
    a, b = np.triu_indices(400, 1)
    can_meet = np.abs(balls.position[a] - balls.position[b]) - 0.2 < travel[a] + travel[b]
    found = neighbours.within(travel)
    assert as_sorted_pairs(*found) == as_sorted_pairs(a[can_meet], b[can_meet])


def test_circles_overlap_across_seams_and_corners():
    random = np.random.default_rng(0)
    centre, radius = points(random, 300, 4 + 3j), random.uniform(0.05, 0.4, 300)
    a, b = np.triu_indices(300, 1)
    shifts = np.array([[complex(4 * x, 3 * y)] for x in (-1, 0, 1) for y in (-1, 0, 1)])
    overlaps = np.abs(centre[a] - centre[b] + shifts).min(axis=0) < radius[a] + radius[b]
    found = circles.overlapping_on_torus(centre, radius, 4 + 3j)
    assert as_sorted_pairs(*found) == as_sorted_pairs(a[overlaps], b[overlaps])


@pytest.mark.parametrize("count", [1, 200])
def test_the_index_misses_no_surface_within_reach(count):
    random = np.random.default_rng(count)
    starts, spans = points(random, count, 16 + 9j), points(random, count, 2 + 2j) - (1 + 1j)
    pieces = [(at, at + span, 0.0, None) for at, span in zip(starts, spans, strict=True)]
    surfaces = Surfaces.from_pieces([*pieces, (5 + 5j, 5 + 5j, 0.7, None)])
    centre, reach = points(random, 2000, 20 + 13j) - (2 + 2j), 0.2 * random.lognormal(0, 2, 2000)
    point, surface = np.divmod(np.arange(2000 * len(surfaces)), len(surfaces))
    is_near = surfaces.distance(surface, centre[point]) < reach[point]
    found = set(zip(*SurfaceIndex(surfaces).near(centre, reach), strict=True))
    assert found >= set(zip(point[is_near], surface[is_near], strict=True))
    assert len(found) < len(point) / 2


def test_islands_are_named_after_their_lowest_member():
    roots = lowest_linked(8, np.array([6, 4, 5, 1, 7]), np.array([4, 2, 6, 3, 3]))
    assert roots.tolist() == [0, 1, 2, 1, 2, 2, 2, 1]

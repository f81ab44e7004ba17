"""Array types and the few array idioms that the physics shares.

A vector is a complex number, x + iy. Multiplying by the conjugate of a unit vector turns
another vector into that one's frame: the real part lies along it, the imaginary part to its left.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Vectors = NDArray[np.complexfloating[Any, Any]]
Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

NONE = -1  # in an array of indices
NO_INDICES: Indices = np.empty(0, np.intp)


def dot(a: Vectors | complex, b: Vectors | complex) -> Floats:
    return np.multiply(a, b.conjugate()).real


def squared(vectors: Vectors) -> Floats:
    return (vectors * vectors.conjugate()).real


def clamp(values: Floats, limit: Floats) -> Floats:
    """Keep values within plus or minus the limit. np.clip is slower on short arrays."""
    return np.minimum(np.maximum(values, -limit), limit)


def where_true(mask: Mask) -> Indices:
    return mask.nonzero()[0]


def sums(groups: Indices, values: Floats, count: int) -> Floats:
    """The sum of the values in each of at least so many groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def expand_ranges(first: Indices, count: Indices) -> tuple[Indices, Indices]:
    """List every member of every range, as (which range, the member).

    Ranges of 2 from 10 and of 1 from 20 give ([0, 0, 1], [10, 11, 20]).
    """
    ends = count.cumsum()
    owner = np.bincount(ends)[:-1].cumsum()  # quicker than np.repeat
    member = (first + count - ends).take(owner)
    member += np.arange(len(owner))
    return owner, member


def first_of_each(groups: Indices, ranking: Floats | Indices) -> Indices:
    """The place of the lowest-ranked entry of each group."""
    order = np.lexsort((ranking, groups))
    return order[where_true(np.diff(groups[order], prepend=NONE) != 0)]


def look_up(wanted: Indices, among: Indices) -> tuple[Indices, Indices]:
    """Which of the wanted are in a sorted array, and where in it."""
    if not len(among):
        return NO_INDICES, NO_INDICES
    place = among.searchsorted(wanted)
    which = where_true(among.take(place, mode="clip") == wanted)
    return which, place[which]


def lowest_linked(count: int, first: Indices, second: Indices) -> Indices:
    """For each of so many nodes, the lowest one that a chain of links leads to."""
    root = np.arange(count)
    while len(apart := where_true(root[first] != root[second])):
        first, second = root[first[apart]], root[second[apart]]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while ((higher := root[root]) != root).any():
            root = higher
    return root

"""The pieces that surfaces, gates and drains are made of, and a tree that finds those in a box."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.vectors import (
    Vec,
    add_scaled,
    cross,
    dot,
    left,
    length,
    rotate,
    scale,
    sub,
    unit,
)

Box = tuple[float, float, float, float]  # left, bottom, right, top

EDGE: Final = 0  # a line with no ends, and solid all the way behind
FACE: Final = 1  # a wall's segment, without its ends
ARC: Final = 2  # likewise
DISC: Final = 3  # a peg or, with no radius, an end or a joint
GATE: Final = 4  # a segment that only watches
DRAIN: Final = 5  # a box

FIXED: Final = -1


@final
class Piece:
    """Never changed once it is in a tree, so that copies of a world can share it."""

    def __init__(self, shape: i64, owner: i64, origin: Vec) -> None:
        self.shape = shape
        self.owner = owner  # the number of its surface, gate or drain
        self.number: i64 = 0  # in the order of the scene
        self.origin = origin  # a line's start, or a circle's centre
        self.direction = (1.0, 0.0)  # along a line, or toward an arc's middle
        self.length = 0.0  # of a line
        self.radius = 0.0
        self.half_sweep = (-1.0, 0.0)  # of an arc, as a cosine and a sine
        self.bounds: Box = (0.0, 0.0, 0.0, 0.0)  # of all the places that it can move to
        self.is_one_way = False
        self.overrun = 0.0  # a ball leaves this far past an end, so rounding cannot put it back
        self.outline: Outline | None = None  # a face as a polygon sees it, with its ends
        self.is_wall_corner = False  # which polygons feel through the faces beside it
        self.kick = 0.0
        self.mover: i64 = FIXED
        self.is_belt = False  # it moves only along its own line
        self.pivot = origin
        self.hollow = 0.0  # if it only turns, it never comes this near to its pivot
        # The faces that it joins gently, and the curvature that the three suggest, to the left.
        self.before: Piece | None = None
        self.after: Piece | None = None
        self.bend = 0.0

    def is_fixed_line(self) -> bool:
        return self.shape <= FACE and self.mover == FIXED

    def encircles(self, box: Box) -> bool:
        """Whether it only ever goes round the box, as a drum's wall does round its middle."""
        x, y = self.pivot
        far = max(x - box[0], box[2] - x), max(y - box[1], box[3] - y)
        return dot(far, far) < self.hollow * self.hollow

    def height(self, point: Vec) -> float:
        """How far a point is to the left of its line, or inside its arc."""
        offset = sub(point, self.origin)
        return self.radius - length(offset) if self.shape == ARC else cross(self.direction, offset)

    def locate(self, point: Vec) -> tuple[float, Vec, bool]:
        """The distance to a point, the normal toward it, and whether it is between the ends.

        Behind an edge or a one-way piece, and inside a peg, the distance is negative.
        """
        offset = sub(point, self.origin)
        if self.shape == DISC:
            return length(offset) - self.radius, unit(offset), True
        height = self.height(point)
        normal = scale(unit(offset), -1.0) if self.shape == ARC else left(self.direction)
        if height < 0.0 and self.shape != EDGE and not self.is_one_way:
            height, normal = -height, scale(normal, -1.0)
        if self.shape == FACE:
            along = dot(self.direction, offset)
            beyond = max(-along, along - self.length)
            if beyond > self.overrun:
                return length((beyond, height)), normal, False
        elif self.shape == ARC:
            cosine, sine = self.half_sweep
            if cosine > -1.0 and dot(unit(offset), self.direction) < cosine:
                sine = math.copysign(sine, cross(self.direction, offset))
                to_end = rotate(self.direction, (cosine, sine))
                return length(add_scaled(offset, to_end, -self.radius)), normal, False
        return height, normal, True

    def room(self, point: Vec, heading: Vec) -> float:
        """How far a point that is between the ends can go along the piece, the way it heads."""
        offset = sub(point, self.origin)
        if self.shape == FACE:
            along = dot(self.direction, offset)
            return self.length - along if dot(self.direction, heading) > 0.0 else along
        if self.shape != ARC or self.half_sweep[0] <= -1.0:
            return math.inf
        turned = math.atan2(cross(self.direction, offset), dot(self.direction, offset))
        ahead = turned if cross(offset, heading) > 0.0 else -turned
        return (math.atan2(self.half_sweep[1], self.half_sweep[0]) - ahead) * length(offset)


def overlap(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


def box_around(point: Vec, reach: float) -> Box:
    return point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach


def put_piece(found: list[Piece], count: i64, piece: Piece) -> i64:
    """Add to a search's finds, and give their new count. The list is reused, so it only grows."""
    if count == len(found):
        found.append(piece)
    found[count] = piece
    return count + 1


def _depth(line: Piece) -> tuple[float, int]:
    """Of lines that coincide a moving one is on top; or else the shorter, or else the later."""
    extent = math.inf if line.shape == EDGE else line.length if line.mover == FIXED else 0.0
    return extent, -int(line.number)


def is_along(face: Piece, line: Piece) -> bool:
    slack, end = face.overrun + line.overrun, add_scaled(face.origin, face.direction, face.length)
    return max(abs(line.height(face.origin)), abs(line.height(end))) <= slack


def _is_patch(face: Piece, line: Piece) -> bool:
    if face.shape != FACE or face.owner == line.owner or not is_along(face, line):
        return False
    if face.mover != FIXED:
        return face.is_belt
    low, high = extent_along(line, face)
    is_overlapping = line.shape == EDGE or (
        high > face.overrun and low < line.length - face.overrun
    )
    return is_overlapping and _depth(face) < _depth(line)


def extent_along(line: Piece, face: Piece) -> tuple[float, float]:
    """Where a face that lies along a line begins and ends, from the line's origin."""
    start = dot(line.direction, sub(face.origin, line.origin))
    end = start + face.length * dot(line.direction, face.direction)
    return min(start, end), max(start, end)


@final
class Tree:
    """A hierarchy of bounding boxes, laid out so that a search only ever moves forward."""

    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        self._patches: dict[Piece, list[Piece]] = {}  # for those that have been asked about
        self._boxes = vec[float]()
        self._skips = vec[i32]()  # for each node, the first one that is not under it
        self._leaves = vec[i32]()  # for each node, its piece, or -1
        if pieces:
            self._grow(list(range(len(pieces))))

    def search(self, box: Box, found: list[Piece]) -> i64:
        """Put the pieces whose bounds meet a box at the start of `found`, and say how many."""
        boxes, node, count = self._boxes, i64(0), i64(0)
        while node < len(self._skips):
            at = 4 * node
            if not overlap(box, (boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3])):
                node = i64(self._skips[node])
                continue
            if self._leaves[node] >= 0:
                piece = self._pieces[i64(self._leaves[node])]
                if not piece.encircles(box):
                    count = put_piece(found, count, piece)
            node += 1
        return count

    def patches_on(self, line: Piece) -> list[Piece]:
        """The faces that lie along a fixed line and on top of it, the uppermost first."""
        patches = self._patches.get(line)
        if patches is None:
            low_x, low_y, high_x, high_y = line.bounds
            slack, near = line.overrun, list[Piece]()
            if line.is_fixed_line():
                self.search((low_x - slack, low_y - slack, high_x + slack, high_y + slack), near)
            patches = sorted([face for face in near if _is_patch(face, line)], key=_depth)
            self._patches[line] = patches
        return patches

    def _grow(self, numbers: list[int]) -> None:
        low_x, low_y, high_x, high_y = math.inf, math.inf, -math.inf, -math.inf
        for number in numbers:
            bounds = self._pieces[number].bounds
            low_x, low_y = min(low_x, bounds[0]), min(low_y, bounds[1])
            high_x, high_y = max(high_x, bounds[2]), max(high_y, bounds[3])
        node = len(self._skips)
        for side in (low_x, low_y, high_x, high_y):
            self._boxes = append(self._boxes, side)
        self._skips = append(self._skips, 0)
        self._leaves = append(self._leaves, i32(numbers[0] if len(numbers) == 1 else -1))
        if len(numbers) > 1:
            is_wide = high_x - low_x > high_y - low_y
            numbers.sort(key=self._across if is_wide else self._up)
            self._grow(numbers[: len(numbers) // 2])
            self._grow(numbers[len(numbers) // 2 :])
        self._skips[node] = i32(len(self._skips))

    def _across(self, number: int) -> float:
        return self._pieces[number].origin[0]

    def _up(self, number: int) -> float:
        return self._pieces[number].origin[1]

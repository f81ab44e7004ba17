"""Cutting a scene's surfaces, gates and drains into the pieces that the core knows."""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product

from termbounce.physics.core.state.motion import FLIP, ONCE, STEADY, STEER, SWING, Mover
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.space import FIRST_MOVER
from termbounce.physics.core.state.surfaces import ARC, DISC, DRAIN, EDGE, FACE, GATE, Box, Piece
from termbounce.physics.core.tolerances import GENTLE_COSINE, ROUNDING, STILL
from termbounce.physics.core.vectors import Vec, add, cross, dot, scale, sub, unit
from termbounce.scene.schema import Arc, Motion, Peg, Scene, Segment, Wall, WorldSettings

DRIVES = {"steady": STEADY, "once": ONCE, "swing": SWING, "flip": FLIP, "steer": STEER}
SIDES = {"left": -1.0, "right": 1.0}
EDGES, PULLEYS, FIRST_SURFACE = range(3)  # the core's numbers for what a ball can strike
FAR = 1e100  # beyond all that a body can reach, in any units


def edges_of(world: WorldSettings) -> list[Piece]:
    """The sides come first, for that is the order in which the discrete method clamps."""
    width, height = world.size
    pieces = []
    for origin, direction, bounds in (
        ((0.0, 0.0), (0.0, -1.0), (-FAR, -FAR, 0.0, FAR)),
        ((width, 0.0), (0.0, 1.0), (width, -FAR, FAR, FAR)),
        ((0.0, 0.0), (1.0, 0.0), (-FAR, -FAR, FAR, 0.0)),
        ((0.0, height), (-1.0, 0.0), (-FAR, height, FAR, FAR)),
    ):
        pieces.append(Piece(EDGE, EDGES, origin))
        pieces[-1].direction, pieces[-1].bounds = direction, bounds
    return pieces if world.edges == "bounce" else []


def pulley_at(point: Vec) -> Piece:
    return _circle(DISC, PULLEYS, point, 0.0)


def watchers_of(scene: Scene) -> Iterator[Piece]:
    """The gates and the drains."""
    for shift in _tiles(scene.world):
        for number, gate in enumerate(scene.gate):
            yield from (_line(GATE, number, segment, shift) for segment in gate.segments)
        for number, drain in enumerate(scene.drain):
            yield _line(DRAIN, number, drain.region, shift)


def mover_for(motion: Motion, number: int, owner: int) -> Mover:
    travel = motion.shift, math.radians(motion.turn)
    keys = SIDES[motion.key], motion.hold
    mover = Mover(FIRST_MOVER + number, DRIVES[motion.drive], motion.period, *travel, *keys)
    mover.owner, mover.phase = owner, motion.phase
    return mover


def pieces_of(
    surface: Wall | Peg | Arc, owner: int, mover: int, world: WorldSettings
) -> Iterator[Piece]:
    for shift in _tiles(world):
        for piece in _shapes(surface, owner, shift):
            piece.is_wall_corner = isinstance(surface, Wall) and piece.shape == DISC
            piece.kick = surface.kick
            piece.is_one_way = not isinstance(surface, Peg) and surface.one_way
            if surface.motion:
                piece.mover, piece.pivot = mover, add(surface.pivot, shift)
                piece.bounds = _swept(piece.bounds, piece.pivot, surface.motion)
                across = abs(cross(piece.direction, unit(surface.motion.shift)))
                piece.is_belt = not surface.motion.turn and across <= ROUNDING
                if not any(surface.motion.shift):
                    piece.hollow = max(piece.locate(piece.pivot)[0], 0.0)
            yield piece


def _tiles(world: WorldSettings) -> list[Vec]:
    """The shifts of the copies of the world that a ball can reach into across a seam."""
    width, height = world.size
    laps = (0, -1, 1) if world.edges == "wrap" else (0,)
    return [(x * width, y * height) for x, y in product(laps, laps)]


def _shapes(surface: Wall | Peg | Arc, owner: int, shift: Vec) -> Iterator[Piece]:
    if isinstance(surface, Peg):
        yield _circle(DISC, owner, add(surface.position, shift), surface.radius)
        return
    if isinstance(surface, Wall):
        faces = [_line(FACE, owner, segment, shift) for segment in surface.segments]
        corners = _join(faces, surface.segments)
        yield from faces
    else:
        arc = _circle(ARC, owner, add(surface.position, shift), surface.radius)
        start, half = math.radians(surface.angles[0]), math.radians(surface.sweep) / 2
        arc.direction, arc.half_sweep = _heading(start + half), _heading(half)
        ends = () if surface.sweep == 360 else (start, start + 2 * half)
        corners = [add(surface.position, scale(_heading(end), arc.radius)) for end in ends]
        yield arc
    if not surface.one_way:
        yield from (_circle(DISC, owner, add(corner, shift), 0.0) for corner in corners)


def _join(faces: Sequence[Piece], segments: Sequence[Segment]) -> list[Vec]:
    """Tell the faces of their gentle joints and curve, and give the corners that stick out."""
    if not faces:
        return []
    is_closed = segments[0][0] == segments[-1][1]
    corners = [] if is_closed else [segments[0][0], segments[-1][1]]
    joints = pairwise([*faces, faces[0]] if is_closed else faces)
    for (before, after), (_, corner) in zip(joints, segments, strict=False):
        is_gentle = dot(before.direction, after.direction) >= GENTLE_COSINE
        if is_gentle:
            before.after, after.before = after, before
        if not is_gentle or abs(cross(before.direction, after.direction)) > STILL:
            corners.append(corner)
    for face in faces:
        if face.before and face.after:
            first, second = _angle(face.before, face), _angle(face, face.after)
            face.bend = min(first, second, key=abs) / face.length if first * second > 0 else 0.0
    return corners


def _angle(before: Piece, after: Piece) -> float:
    return math.asin(cross(before.direction, after.direction))


def _heading(angle: float) -> Vec:
    return math.cos(angle), math.sin(angle)


def _line(shape: int, owner: int, segment: Segment, shift: Vec) -> Piece:
    start, end = (add(point, shift) for point in segment)
    piece, span = Piece(shape, owner, start), sub(segment[1], segment[0])
    piece.length = math.hypot(*span)
    piece.direction = (span[0] / piece.length, span[1] / piece.length) if any(span) else unit(span)
    piece.bounds = _bounds(start, end)
    piece.overrun = ROUNDING * (math.hypot(*start) + piece.length)
    if shape == FACE:
        piece.outline = Outline([(0.0, 0.0), (piece.length, 0.0)], 0.0, 1.0)
    return piece


def _circle(shape: int, owner: int, centre: Vec, radius: float) -> Piece:
    piece = Piece(shape, owner, centre)
    piece.radius, piece.overrun = radius, ROUNDING * (math.hypot(*centre) + radius)
    piece.bounds = _bounds(add(centre, (radius, radius)), sub(centre, (radius, radius)))
    return piece


def _bounds(*points: Vec) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _swept(bounds: Box, pivot: Vec, motion: Motion) -> Box:
    """Around every place that the motion can take a box to."""
    corners: list[Vec] = list(product(bounds[::2], bounds[1::2]))
    if motion.turn:
        reach = max(math.dist(corner, pivot) for corner in corners)
        corners = [add(pivot, (reach, reach)), sub(pivot, (reach, reach))]
    progresses = -1.0 if motion.drive == "steer" else 0.0, FAR if motion.drive == "steady" else 1.0
    return _bounds(*(add(at, scale(motion.shift, s)) for at in corners for s in progresses))


def pose(mover: Mover, pivot: Vec, time: float) -> tuple[float, complex]:
    """The turn about the origin, and the move after it, that take a surface to where it is."""
    progress = mover.progress(time)[0]
    turn = progress * mover.turn
    return turn, complex(*pivot) * (1 - cmath.rect(1, turn)) + progress * complex(*mover.shift)

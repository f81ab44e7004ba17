"""All the state of a world, and the few changes to it that every stage makes."""

import math
from collections.abc import Callable
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from termbounce.physics.core.bodies import (
    ASLEEP,
    GONE,
    NO_CONTACTS,
    NO_LINKS,
    SLIDING,
    Ball,
    Contact,
    Link,
)
from termbounce.physics.core.grid import Grid
from termbounce.physics.core.motion import Mover
from termbounce.physics.core.queue import Queue, Timer
from termbounce.physics.core.recording import Record
from termbounce.physics.core.surfaces import FIXED, GATE, Box, Piece, Tree, overlap, put_piece
from termbounce.physics.core.tolerances import INSTANT, TICK_RATE
from termbounce.physics.core.vectors import Vec, add_scaled, dot, rotate, sub, zero

BOUNCE: Final = 0
WRAP: Final = 1
OPEN: Final = 2

# Timers' ids start here, so that at one instant surfaces move first, then islands tick.
FIRST_MOVER: Final = -(3 << 40)
FIRST_ISLAND: Final = -(2 << 40)
FIRST_EMITTER: Final = 1 << 60


@final
@mypyc_attr(acyclic=True)
class Emitter(Timer):
    def __init__(self, id: i64, model: Ball, rate: float, spread: float, left: float) -> None:
        super().__init__(id)
        self.model, self.rate, self.spread = model, rate, spread
        self.left = left
        self.since, self.made = 0.0, 0.0  # when its present run began, and the balls in that run


@final
class Space:
    def __init__(self, size: Vec, edges: i64, has_collisions: bool, draw: Callable[[], float]):
        self.balls: list[Ball] = []  # in order of id; those that have gone are dropped later
        self.size, self.edges, self.has_collisions = size, edges, has_collisions
        self.draw = draw  # a random number from 0 to 1
        self.gravity = zero()
        self.attraction = 0.0
        self.max_balls: i64 = 0
        self.now = 0.0
        self.frame = 0.0  # s; the step under way, which only the discrete method cares about

        self.count: i64 = 0
        self.awake: i64 = 0
        self.next_id: i64 = 0
        self.roster: i64 = 0  # changes with the set of balls, or with their traits
        self.has_discrete = False
        self.links: dict[int, Link] = {}
        self.emitters: list[Emitter] = []
        self.movers: list[Mover] = []
        self.ground = Ball(0.0, math.inf, 1.0, False)

        self.boundary: list[Piece] = []
        self.tree = Tree([])
        self.is_tree_new = False  # the balls have not yet looked at it
        self.planets: list[tuple[Piece, float]] = []  # each with its pull
        self.hits_left: list[int] = []  # for each surface: 0 if it has gone, under 0 for no limit
        self.broken: i64 = 0
        self.nearby: list[Piece] = []
        self.grid = Grid(size if edges == WRAP else zero(), has_collisions)
        self.queue = Queue()
        self.pending: list[Ball] = []
        self.field_time = math.nan  # when attraction was last worked out
        self.field_rate = 0.0  # 1/s; the fastest that two attracting balls then turn or fall

        self.lost, self.added = 0.0, 0.0
        self.collisions: i64 = 0
        self.tunnelled: i64 = 0
        self.impulses = vec[float]()  # for each surface
        self.drained: list[int] = []
        self.crossings: dict[int, tuple[float, float]] = {}
        self.is_recording = False
        self.records: list[Record] = []

    def __del__(self) -> None:
        """Balls refer to each other, and are hidden from the cycle collector for speed."""
        for ball in self.balls:
            ball.partner, ball.island = None, None
            ball.contacts, ball.links = NO_CONTACTS, NO_LINKS

    def set_mode(self, ball: Ball, mode: i64) -> None:
        if mode != ball.mode:
            self.awake += i64(mode < ASLEEP) - i64(ball.mode < ASLEEP)
            self.count += i64(mode != GONE) - i64(ball.mode != GONE)
            ball.mode = mode

    def advance(self, ball: Ball) -> None:
        """Restate a ball's path from now, and book what was done on the way."""
        now = self.now
        if ball.since == now:
            return
        island, support = ball.island, ball.support
        if island is not None:
            island.work += work_on(ball, now)
        elif ball.mode == SLIDING or ball.deceleration > 0.0:
            self.lost -= min(work_on(ball, now), 0.0)
        if support is not None and ball.load > 0.0:
            self.impulses[support.owner] += ball.load * (now - ball.since)
        ball.position, ball.angle = ball.position_at(now), ball.angle_at(now)
        ball.velocity, ball.spin = ball.path_velocity_at(now), ball.spin_at(now)
        ball.since = now

    def disturb(self, ball: Ball) -> None:
        """Call before changing a ball's path. It gets a new forecast when the event is over."""
        self.advance(ball)
        ball.stamp += 1
        ball.due = -math.inf
        if not ball.is_pending:
            ball.is_pending = True
            self.pending.append(ball)

    def stall(self, mover: Mover) -> None:
        """Stop it until the next of the longest ticks."""
        mover.stalled_until = max(mover.stalled_until, next_tick(self.now, 1.0))
        if mover.rate != 0.0:
            self.queue.schedule(mover, self.now)

    def shortest(self, offset: Vec) -> Vec:
        """An offset between two points, by way of a seam where that is shorter."""
        return self._over_seams(offset) if self.edges == WRAP else offset

    def _over_seams(self, offset: Vec) -> Vec:
        width, height = self.size
        laps_x, laps_y = math.floor(offset[0] / width + 0.5), math.floor(offset[1] / height + 0.5)
        return offset[0] - width * float(laps_x), offset[1] - height * float(laps_y)

    def find_pieces(self, box: Box) -> i64:
        """Put the pieces that may reach into a box at the start of `nearby`, and say how many."""
        count = self.tree.search(box, self.nearby)
        if box[0] <= 0.0 or box[1] <= 0.0 or box[2] >= self.size[0] or box[3] >= self.size[1]:
            for edge in self.boundary:
                if overlap(box, edge.bounds):
                    count = put_piece(self.nearby, count, edge)
        return count

    def find_obstacles(self, ball: Ball, box: Box) -> i64:
        """Likewise, with the pulleys that a ball's strings could draw it into."""
        count = self.find_pieces(box)
        for link in ball.links:
            pulley = link.first_pulley if ball is link.first else link.last_pulley
            if pulley is not None and overlap(box, pulley.bounds):
                count = put_piece(self.nearby, count, pulley)
        return count

    def is_broken(self, piece: Piece) -> bool:
        return self.broken > 0 and piece.shape < GATE and self.hits_left[piece.owner] == 0

    def is_solid(self, piece: Piece) -> bool:
        return piece.shape < GATE and not self.is_broken(piece)

    def locate(self, piece: Piece, point: Vec, time: float) -> tuple[float, Vec, bool]:
        if piece.mover == FIXED:
            return piece.locate(point)
        return self.movers[piece.mover].locate(piece, point, time)

    def place(self, piece: Piece, point: Vec, time: float) -> Vec:
        return point if piece.mover == FIXED else self.movers[piece.mover].place(piece, point, time)

    def unplace(self, piece: Piece, point: Vec, time: float) -> Vec:
        if piece.mover == FIXED:
            return point
        return self.movers[piece.mover].unplace(piece, point, time)

    def turn(self, piece: Piece, direction: Vec, time: float) -> Vec:
        if piece.mover == FIXED:
            return direction
        return rotate(direction, self.movers[piece.mover].rotation_at(time))

    def is_moving(self, piece: Piece) -> bool:
        return piece.mover != FIXED and self.movers[piece.mover].rate != 0.0

    def is_steady(self, ball: Ball) -> bool:
        """Whether the forces on it are the same wherever it is and however fast it goes."""
        if ball.links or self.planets or self.attraction > 0.0:
            return False
        return ball.damping + ball.air_drag == 0.0


def drives(mover: Mover, contact: Contact) -> bool:
    """Whether the contact is with the surface that it moves."""
    piece = contact.piece
    return piece is not None and piece.mover == mover.id - FIRST_MOVER


def next_tick(now: float, ticks: float) -> float:
    """The next instant of a grid with so many to the longest tick. All islands share the grids."""
    rate = ticks * TICK_RATE
    return float(math.floor((now + INSTANT) * rate) + 1) / rate


def work_on(ball: Ball, time: float) -> float:
    """The energy that a ball has gained along its path, from all but its smooth forces."""
    elapsed = time - ball.since
    if elapsed == 0.0:
        return 0.0
    velocity = add_scaled(sub(ball.velocity, ball.drift), ball.acceleration, 0.5 * elapsed)
    power = dot(sub(ball.acceleration, ball.smooth), velocity) - dot(ball.field, ball.drift)
    turning = ball.spin_rate * (ball.spin + 0.5 * ball.spin_rate * elapsed)
    return ball.mass * (power + ball.inertia * ball.radius * ball.radius * turning) * elapsed

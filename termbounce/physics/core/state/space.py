"""All the state of a world, and the few changes to it that every part of the step makes."""

import math
from collections.abc import Callable
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from termbounce.physics.core.state.bodies import (
    ASLEEP,
    GONE,
    NO_CONTACTS,
    NO_JOINTS,
    SLIDING,
    Body,
    Island,
    Joint,
    Member,
)
from termbounce.physics.core.state.grid import Grid
from termbounce.physics.core.state.materials import NO_DRIVE, Material
from termbounce.physics.core.state.motion import Mover
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.queue import Queue, Timer
from termbounce.physics.core.state.recording import Record
from termbounce.physics.core.state.surfaces import (
    FIXED,
    GATE,
    Box,
    Piece,
    Tree,
    overlap,
    put_piece,
)
from termbounce.physics.core.tolerances import CLOCK, ROUNDING, STILL, TOUCH
from termbounce.physics.core.vectors import Vec, add_scaled, dot, rotate, sub, zero

BOUNCE: Final = 0
WRAP: Final = 1
OPEN: Final = 2

# Timers' ids start here, so that at one instant surfaces move first, then islands tick.
FIRST_MOVER: Final = -(3 << 56)
FIRST_ISLAND: Final = -(2 << 56)
FIRST_EMITTER: Final = 1 << 60


@final
class Emitter(Timer):
    def __init__(self, id: i64, model: Body, rate: float, spread: float, left: float) -> None:
        super().__init__(id)
        self.model, self.rate, self.spread = model, rate, spread
        self.left = left
        self.since, self.made = 0.0, 0.0  # when its present run began, and the balls in that run


@final
class Hand:
    """Draws a point of a body toward a target."""

    def __init__(self, body: Body, arm: Vec, target: Vec) -> None:
        self.body, self.arm, self.target = body, arm, target
        self.force = zero()


@final
class Frame:
    """What the discrete method remembers of a ball from step to step."""

    def __init__(self, start: Vec, calm_since: float) -> None:
        self.start = start  # its centre as the step began
        self.unused_drag = 0.0
        self.calm_since = calm_since


@final
class Space:
    def __init__(self, size: Vec, edges: i64, has_collisions: bool, step: float) -> None:
        self.bodies: list[Body] = []  # in order of id; those that have gone are dropped later
        self.size, self.edges, self.has_collisions = size, edges, has_collisions
        self.step = step  # the scene's usual one, whatever steps are taken
        self.draw: Callable[[], float] = float  # a random number from 0 to 1
        self.gravity = zero()
        self.attraction = 0.0
        self.max_bodies: i64 = 0
        self.most_law_speed, self.most_law_rate = math.inf, math.inf  # beyond which a law fails
        self.now = 0.0
        self.frame = 0.0  # the step under way, which only the discrete method cares about

        self.count: i64 = 0
        self.awake: i64 = 0
        self.next_id: i64 = 0
        self.next_island: i64 = FIRST_ISLAND
        self.next_joint: i64 = 0
        self.roster: i64 = 0  # changes with the set of bodies, or with their traits
        self.joints: dict[int, Joint] = {}
        self.hands: dict[int, Hand] = {}
        self.frames: dict[int, Frame] = {}  # by the id of each discrete ball
        self.emitters: list[Emitter] = []
        self.movers: list[Mover] = []
        self.cluster: Island | None = None  # of all the bodies, if they attract each other
        self.ground = Body(Outline([], 0.0, 1.0), Material(), math.inf)
        self.ground.member = Member(0.0, 0.0)

        self.boundary: list[Piece] = []
        self.tree = Tree([])
        self.is_tree_new = False  # the bodies have not yet looked at it
        self.planets: list[tuple[Piece, float]] = []  # each with its pull
        self.hits_left: list[int] = []  # for each surface: 0 if it has gone, under 0 for no limit
        self.materials: list[Material] = []  # for each surface
        self.broken: i64 = 0  # how many surfaces have gone
        self.nearby: list[Piece] = []  # scratch for `find_pieces`
        self.grid = Grid(size if edges == WRAP else zero(), has_collisions)
        self.least_cell = STILL * max(size[0], size[1])  # so that a speck need not look so often
        self.queue = Queue()
        self.pending: list[Body] = []  # those that need a new forecast
        self.unplaced: list[Body] = []  # new ones, that have not looked for a surface to lie on
        self.effort: i64 = 0  # about how much has been computed since Python last had a turn

        self.lost, self.added = 0.0, 0.0
        self.given_back = 0.0  # by contacts, and not yet taken again
        self.collisions: i64 = 0
        self.tunnelled: i64 = 0
        self.rested_since = 0.0  # the latest that anything which now sleeps, or has gone, moved
        self.is_probe = False  # it is a copy that is only run to read the forces of an instant
        self.unsatisfied = ""  # the name of a joint that cannot be satisfied
        self.impulses = vec[float]()  # for each surface
        self.drained: list[int] = []
        self.crossings: dict[int, tuple[float, float]] = {}
        self.is_recording = False
        self.records: list[Record] = []

    def __del__(self) -> None:
        """Undo the cycles among bodies, so that a dropped copy is freed at once."""
        for body in self.bodies:
            body.partner, body.island = None, None
            body.contacts, body.joints = NO_CONTACTS, NO_JOINTS

    def add_surface(self, hits: int, material: Material) -> None:
        self.hits_left.append(hits)
        self.materials.append(material)
        self.impulses = append(self.impulses, 0.0)

    def set_mode(self, body: Body, mode: i64) -> None:
        if mode != body.mode:
            self.awake += i64(mode < ASLEEP) - i64(body.mode < ASLEEP)
            self.count += i64(mode != GONE) - i64(body.mode != GONE)
            body.mode = mode

    def advance(self, body: Body) -> None:
        """Restate a body's path from now, and book what an exact one did on the way."""
        now = self.now
        if body.since == now:
            return
        if body.island is None:
            support = body.support
            if has_work(body):
                lost, added = work_on(body, now)
                self.lost += lost
                self.added += added
            if support is not None:
                self.impulses[support.piece.owner] += support.normal_force * (now - body.since)
        body.position, body.angle = body.position_at(now), body.angle_at(now)
        body.velocity, body.spin = body.path_velocity_at(now), body.path_spin_at(now)
        body.since = now

    def disturb(self, body: Body) -> None:
        """Call before changing a body's path. It gets a new forecast when the event is over."""
        self.advance(body)
        body.stamp += 1
        body.due = -math.inf
        self.look_again(body)

    def look_again(self, body: Body) -> None:
        if not body.is_pending:
            body.is_pending = True
            self.pending.append(body)

    def dissipate(self, work: float) -> None:
        """Book the work of contacts. What they give back is set against what they next take."""
        owed = self.given_back + work
        self.lost -= min(owed, 0.0)
        self.given_back = max(owed, 0.0)

    def instant(self, body: Body) -> float:
        """Events of this body that are no further apart happen at once."""
        blur = 0.01 * TOUCH * body.radius / body.top_speed if body.top_speed > 0.0 else 0.0
        return blur + CLOCK * self.now

    def creep(self, body: Body) -> float:
        """A speed of this body that is only rounding."""
        pull = abs(body.acceleration[0]) + abs(body.acceleration[1])
        return ROUNDING * body.top_speed + CLOCK * self.now * pull

    def stall(self, mover: Mover) -> None:
        """Stop a moving surface for about a step, because it would crush a body."""
        mover.stalled_until = max(mover.stalled_until, self.now + min(self.step, mover.period))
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

    def find_obstacles(self, body: Body, box: Box) -> i64:
        """As `find_pieces`, with the pulleys that a body's strings could draw it into."""
        count = self.find_pieces(box)
        for joint in body.joints:
            end = joint.first if body is joint.first.body else joint.last
            pulley = end.pulley
            if pulley is not None and end.drum == 0.0 and overlap(box, pulley.bounds):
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

    def hand_on(self, body: Body) -> bool:
        return len(self.hands) > 0 and any(hand.body is body for hand in self.hands.values())


def moves(mover: Mover, piece: Piece | None) -> bool:
    return piece is not None and piece.mover == mover.id - FIRST_MOVER


def has_work(body: Body) -> bool:
    """Whether anything but gravity does work along its exact path."""
    is_driven = body.drive is not NO_DRIVE and not body.is_discrete
    return body.mode == SLIDING or body.material.deceleration > 0.0 or is_driven


def work_on(body: Body, time: float) -> tuple[float, float]:
    """What friction has taken along an exact path so far, and what the body's drive has given."""
    elapsed = time - body.since
    travel = add_scaled(body.velocity, body.acceleration, 0.5 * elapsed)
    turn = body.spin + 0.5 * body.spin_rate * elapsed
    torque = body.mass * body.outline.gyration * body.spin_rate - body.drive.torque
    power = body.mass * dot(sub(body.acceleration, body.field), travel) + torque * turn
    if body.is_discrete:
        return 0.0, 0.0
    driven = dot(body.drive.force, travel) + body.drive.torque * turn
    return -min(power, 0.0) * elapsed, driven * elapsed

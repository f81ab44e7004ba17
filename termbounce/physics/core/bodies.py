"""A ball, the two things that tie it to others, and the island that they make together."""

import math
from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from termbounce.physics.core.queue import Timer
from termbounce.physics.core.surfaces import Piece
from termbounce.physics.core.tolerances import LINK_SLOP
from termbounce.physics.core.vectors import Vec, add_scaled, dot, scale, sub, zero

# How a ball moves. `Space.set_mode` is the one place that changes it.
FLYING: Final = 0  # exactly, under gravity alone
SLIDING: Final = 1  # exactly, along one fixed line
TICKED: Final = 2  # its forces vary, so its island works them out at each tick
DISCRETE: Final = 3  # by the classic method
ASLEEP: Final = 4
GONE: Final = 5  # not in the world

# What a ball's next event is.
LOOK: Final = 0  # nothing but a new forecast
MEET: Final = 1  # it touches its `partner`
REACH: Final = 2  # it reaches its `piece`
LEG: Final = 3  # its acceleration changes, as when a skid becomes a roll
EXIT: Final = 4  # it crosses an edge that wraps or is open

ROD: Final = 0
STRING: Final = 1
SPRING: Final = 2


@final
@mypyc_attr(acyclic=True)
class Ball(Timer):
    """The fields that the solver and a neighbour's forecast read come first, for the cache."""

    def __init__(self, radius: float, mass: float, inertia: float, rolls: bool) -> None:
        super().__init__(0)
        self.radius = radius
        self.inverse_mass = 1.0 / mass
        self.inverse_moment = 1.0 / (mass * inertia * radius * radius) if rolls else 0.0
        # Its path: where it was at some time, and how it has moved since.
        self.spin = 0.0
        self.velocity = zero()
        self.since = 0.0
        self.position = zero()
        self.acceleration = zero()
        self.stamp: i64 = 0  # counts its paths, so that others can tell a stale forecast
        self.mode: i64 = GONE
        self.island: Island | None = None

        # Its place in the grid.
        self.level: i64 = 0
        self.entry: i64 = 0
        self.column: i64 = 0
        self.row: i64 = 0

        # Its next event.
        self.is_pending = False  # it is waiting for a new path
        self.is_fresh = False  # it has not had one yet
        self.is_tied = False  # another event falls at the same instant
        self.is_loose = False  # it has shed its drift for an impact
        self.is_near_mover = False
        self.is_piled = False  # at the last tick it pressed on another ball
        self.event: i64 = LOOK
        self.partner: Ball | None = None
        self.partner_stamp: i64 = 0
        self.piece: Piece | None = None
        self.leg_end = math.inf

        # Its last impacts.
        self.touched = 0.0  # when it last met anything, however gently
        self.impact_time, self.impact_speed_in, self.impact_speed_out = math.nan, 0.0, 0.0
        self.rattle = 0.0
        self.haste: i64 = 0
        self.gate_time = 0.0
        self.calm_since = 0.0
        self.bound_until = 0.0  # it is taken to be unable to leave by an open edge

        self.spin_rate, self.angle = 0.0, 0.0
        self.drift = zero()  # the part of `velocity` that only moves it, and has no momentum
        self.parting = zero()  # the drift with which its tick takes it out of overlaps

        self.mass, self.inertia = mass, inertia
        self.restitution, self.friction, self.rolling_resistance = 1.0, 0.0, 0.0
        self.states_restitution, self.states_friction = True, True
        self.deceleration, self.damping, self.air_drag = 0.0, 0.0, 0.0
        self.rolls, self.is_discrete = rolls, False

        self.contacts: list[Contact] = NO_CONTACTS
        self.links: list[Link] = NO_LINKS

        # The surface that it lies on, or has only just left.
        self.support: Piece | None = None
        self.normal = zero()
        self.foothold = zero()  # its centre when it was last there, or as a discrete step began
        self.load, self.grip = 0.0, 0.0  # N, along the normal and across it

        # For its island's use.
        self.field = zero()  # m/s^2 of gravity, pull and attraction
        self.attraction = zero()  # the part of that from other balls
        self.applied = zero()  # with springs
        self.smooth = zero()  # and with tension: all whose work is never booked
        self.start = zero()  # its velocity as the tick began
        self.start_spin = 0.0
        self.unused_drag = 0.0
        self.pace, self.pace_until = 0.0, 0.0  # its fastest recent rate of change, in 1/s
        self.rank: i64 = 0  # how firmly it is held back until the next tick
        self.index: i64 = -1  # in whichever list is being worked through

        # For its chain's use.
        self.is_reached = False
        self.mobility = (0.0, 0.0, 0.0)  # xx, xy and yy of the velocity that an impulse gives it
        self.trial = zero()
        self.carried = zero()

        self.label: i64 = 0

    def restitution_on(self, piece: Piece) -> float:
        """A stated coefficient beats a default. Otherwise the smaller counts."""
        if self.states_restitution == piece.states_restitution:
            return min(self.restitution, piece.restitution)
        return self.restitution if self.states_restitution else piece.restitution

    def friction_on(self, piece: Piece) -> float:
        if self.states_friction == piece.states_friction:
            return min(self.friction, piece.friction)
        return self.friction if self.states_friction else piece.friction

    def position_at(self, time: float) -> Vec:
        elapsed = time - self.since
        mean_velocity = add_scaled(self.velocity, self.acceleration, 0.5 * elapsed)
        return add_scaled(self.position, mean_velocity, elapsed)

    def path_velocity_at(self, time: float) -> Vec:
        return add_scaled(self.velocity, self.acceleration, time - self.since)

    def velocity_at(self, time: float) -> Vec:
        return sub(self.path_velocity_at(time), self.drift)

    def spin_at(self, time: float) -> float:
        return self.spin + self.spin_rate * (time - self.since)

    def angle_at(self, time: float) -> float:
        return self.angle + 0.5 * (self.spin + self.spin_at(time)) * (time - self.since)

    def kinetic_at(self, time: float) -> float:
        velocity, rim_speed = self.velocity_at(time), self.spin_at(time) * self.radius
        return 0.5 * self.mass * (dot(velocity, velocity) + self.inertia * rim_speed * rim_speed)

    def has_drag(self) -> bool:
        return self.deceleration + self.damping + self.air_drag > 0.0

    def is_tethered(self) -> bool:
        return len(self.links) > 0 and any(link.kind != SPRING for link in self.links)

    def push(self, impulse: Vec) -> None:
        self.velocity = add_scaled(self.velocity, impulse, self.inverse_mass)


@final
@mypyc_attr(acyclic=True)
class Contact:
    """A ball against another or, if there is a piece, against that and the immovable ground."""

    def __init__(self, first: Ball, second: Ball, piece: Piece | None) -> None:
        self.first, self.second = first, second
        self.normal = zero()  # toward the first
        # The solver's terms: the least speed apart, the masses felt, and the impulses so far.
        self.target = 0.0
        self.normal_mass, self.tangent_mass, self.rolling_mass = 0.0, 0.0, 0.0
        self.push, self.rub, self.brake = 0.0, 0.0, 0.0
        self.friction = 0.0
        self.rolling_arm = 0.0  # m; the most braking torque for each newton of load
        self.surface_velocity = zero()
        self.surface_spin = 0.0

        self.piece = piece
        self.gap = 0.0
        self.opening = 0.0  # m/s, as the tick began
        self.is_inside = False  # of an arc
        self.restitution = 0.0
        # The forces that the last tick found, which are the next one's first guess.
        self.load, self.grip, self.torque = 0.0, 0.0, 0.0
        self.is_counted = False  # as an impact
        self.is_listed = False  # in its balls' `contacts`
        self.is_held = False  # it is the solver's business, and makes no impacts
        self.is_new = False  # it has ended a tick, and must be part of the next
        self.is_chosen = False  # for the island that is being gathered

    def other(self, ball: Ball) -> Ball:
        return self.second if ball is self.first else self.first

    def radius(self) -> float:
        """The length that its tolerances are shares of."""
        if self.piece is not None:
            return self.first.radius
        return min(self.first.radius, self.second.radius)


@final
@mypyc_attr(acyclic=True)
class Link:
    """From a ball to another or the ground. Each end pulls toward a fixed point or the other."""

    def __init__(self, id: i64, kind: i64, first: Ball, last: Ball, rest_length: float) -> None:
        self.id, self.kind, self.first, self.last = id, kind, first, last
        self.rest_length = rest_length
        self.stiffness, self.damping = 0.0, 0.0
        self.is_direct = True
        self.first_aim = zero()  # a fixed point; if direct, zero between two balls
        self.last_aim = zero()
        self.fixed_length = 0.0  # of the part between the fixed points
        self.first_pulley: Piece | None = None  # which stops that end's ball, and no other
        self.last_pulley: Piece | None = None

        self.length = rest_length
        self.first_away = zero()  # the direction in which each end would lengthen it
        self.last_away = zero()
        self.tension = 0.0
        self.is_taut = True
        # The solver's terms: the fastest that it may lengthen, its give, and the impulse so far.
        self.target, self.softness, self.pull = 0.0, 0.0, 0.0
        self.error = 0.0  # m/s by which the last tick left it lengthening
        self.is_waiting = False  # for a place in its chain
        self.is_first_parent = False
        self.gain = zero()
        self.guess = 0.0

    def other(self, ball: Ball) -> Ball:
        return self.last if ball is self.first else self.first

    def is_engaged(self) -> bool:
        """Whether it is a rod, or a string with no slack."""
        if self.kind != STRING:
            return self.kind == ROD
        is_pulling = self.is_taut and self.tension > 0.0
        return is_pulling or self.length >= (1.0 - LINK_SLOP) * self.rest_length

    def rate(self, first_velocity: Vec, last_velocity: Vec) -> float:
        """How fast it would lengthen."""
        return dot(self.first_away, first_velocity) + dot(self.last_away, last_velocity)

    def tug(self, impulse: float) -> None:
        self.pull += impulse
        self.first.push(scale(self.first_away, -impulse))
        self.last.push(scale(self.last_away, -impulse))


@final
@mypyc_attr(acyclic=True)
class Island(Timer):
    """Balls that are solved together. It lasts for one tick, or as long as they sleep."""

    def __init__(self, id: i64, since: float) -> None:
        super().__init__(id)
        self.since = since
        self.balls: list[Ball] = []
        self.contacts: list[Contact] = []  # those with surfaces come last
        self.links: list[Link] = []
        self.is_grounded = False  # it touches a surface
        self.frame = zero()  # the velocity that counts as rest within it
        self.is_asleep = False
        self.is_lossless = False  # it has no contact, drag or damper, and so nothing to book
        self.power = 0.0  # W from moving surfaces
        self.field_power = 0.0  # W from moving planets
        self.work = 0.0  # J done so far by contacts and drag


def kinetic_of(balls: list[Ball], time: float) -> float:
    total = 0.0
    for ball in balls:
        if ball.mode != GONE:
            total += ball.kinetic_at(time)
    return total


# Shared by all balls that have none, and so never added to.
NO_CONTACTS: Final[list[Contact]] = []
NO_LINKS: Final[list[Link]] = []

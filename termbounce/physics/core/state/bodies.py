"""Bodies, the contacts and joints that tie them, and the islands that they make together."""

import math
from typing import Final, final

from mypy_extensions import i64

from termbounce.physics.core.state.materials import NO_DRIVE, Material
from termbounce.physics.core.state.matrices import Factorization
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.queue import Timer
from termbounce.physics.core.state.surfaces import Piece
from termbounce.physics.core.tolerances import DEEP
from termbounce.physics.core.vectors import (
    Vec,
    add_scaled,
    cross,
    dot,
    heading,
    rotate,
    scale,
    sub,
    zero,
)

# How a body moves. `Space.set_mode` is the one place that changes it.
FLYING: Final = 0  # exactly, under constant forces
SLIDING: Final = 1  # exactly, along one fixed line
TICKED: Final = 2  # its forces vary, so its island works them out at each tick
DISCRETE: Final = 3  # by the classic method
ASLEEP: Final = 4
GONE: Final = 5  # not in the world

# What a body's next event is.
LOOK: Final = 0  # nothing but a new forecast
MEET: Final = 1  # it touches its `partner`
REACH: Final = 2  # it reaches its `piece`
EXPIRE: Final = 3  # its exact path ends, as when a skid becomes a roll
EXIT: Final = 4  # it crosses an edge that wraps or is open

# Kinds of joint. Those before HINGE are a scene's links, and their bodies still collide.
ROD: Final = 0
STRING: Final = 1
SPRING: Final = 2
HINGE: Final = 3
WELD: Final = 4
RAIL: Final = 5


@final
class Member:
    """A body's state in its island's tick. The solver's fields come first, for the cache."""

    def __init__(self, inverse_mass: float, inverse_moment: float) -> None:
        self.velocity, self.spin = zero(), 0.0  # at the end of the tick, as far as it is solved
        self.inverse_mass, self.inverse_moment = inverse_mass, inverse_moment
        self.swept_velocity, self.swept_spin = zero(), 0.0  # before the last sweep
        self.search, self.search_spin = zero(), 0.0  # the solver's search direction
        self.start_velocity, self.start_spin = (
            zero(),
            0.0,
        )  # its velocities at the start of the tick
        self.centre, self.rotation = zero(), (1.0, 0.0)  # where its contacts are measured
        self.free_velocity, self.free_spin = zero(), 0.0  # those at the end, if nothing held it
        self.applied, self.applied_spin = zero(), 0.0  # the accelerations of forces that are known
        self.driven, self.driven_spin = zero(), 0.0  # the part of those from its drive and hands
        self.damped, self.damped_spin = zero(), 0.0  # and from drag and dampers
        self.brake = zero()  # the change of velocity by its `deceleration`
        self.reaction = zero()  # the acceleration that contacts, joints and the brake gave it
        self.last_acceleration, self.last_spin_rate = zero(), 0.0
        self.jerk, self.spin_jerk = zero(), 0.0  # how fast its accelerations are changing
        self.drift, self.spin_drift = zero(), 0.0  # motion out of overlaps, with no momentum

        # Its neighbours are known while it keeps within a margin of an anchor.
        self.anchor, self.margin = zero(), 0.0
        self.listed_until = -math.inf  # a moving surface may have come near by then
        self.is_exposed = False  # something from outside its island is near
        self.is_threatened = False  # it may strike a neighbour in this tick
        self.is_piled = False  # it presses on another body
        self.is_hub = False  # very many joints hold it
        self.is_gathered = False  # by the search that is under way
        self.bound_until = 0.0  # until then, it is taken to be unable to leave by an open edge
        self.top_force = 0.0  # the most that its force laws have given, as an acceleration
        self.jump_span = 0.0  # the tick in which it would cross a jump of those laws


@final
class Support:
    """The fixed surface that a lone ball lies on, or has only just left."""

    def __init__(self, piece: Piece, normal: Vec, centre: Vec) -> None:
        self.piece, self.normal = piece, normal
        self.centre = centre  # the ball's, when it was last there
        self.normal_force, self.friction_force = 0.0, 0.0


@final
class Body(Timer):
    """A ball or a polygon. Fields that a neighbour's forecast reads come first, for the cache."""

    def __init__(self, outline: Outline, material: Material, mass: float) -> None:
        super().__init__(0)
        self.radius = outline.radius
        # Its path: where it was at some time, and how it has moved since.
        self.since = 0.0
        self.position, self.velocity, self.acceleration = zero(), zero(), zero()
        self.stamp: i64 = 0  # counts its paths, so that others can tell a stale forecast
        self.mode: i64 = GONE
        self.island: Island | None = None
        self.top_speed = 0.0  # its greatest so far, which sets the scale of its rounding errors
        self.is_polygon = outline.count > 0
        self.is_pending = False  # it is waiting for a new path
        self.is_discrete, self.is_sticky = False, False

        # Its next event.
        self.is_tied = False  # another event falls at the same instant
        self.is_near_mover = False
        self.event: i64 = LOOK
        self.partner: Body | None = None
        self.partner_stamp: i64 = 0
        self.piece: Piece | None = None
        self.path_end = math.inf

        # Its place in the grid.
        self.level: i64 = 0
        self.entry: i64 = 0
        self.column: i64 = 0
        self.row: i64 = 0

        self.angle, self.spin, self.spin_rate = 0.0, 0.0, 0.0
        self.field = zero()  # its acceleration by gravity, planets, attraction and its drive
        self.outline, self.material, self.mass, self.drive = outline, material, mass, NO_DRIVE
        self.member = OUTSIDER
        self.contacts: list[Contact] = NO_CONTACTS
        self.joints: list[Joint] = NO_JOINTS
        self.support: Support | None = None

        # Its past.
        self.touched = 0.0  # when it last met anything, however gently
        self.rattle = 0.0  # at 1 it has had too many quick impacts
        self.impact_time, self.impact_speed_in, self.impact_speed_out = math.nan, 0.0, 0.0
        self.gate_time = 0.0
        self.patience = 0.0  # how long it last waited after a near miss

        # For the scene's side: its name and colour, its table, and that table's number.
        self.label: i64 = 0
        self.table: object = None
        self.source: i64 = 0

    def inverse_moment(self) -> float:
        return 1.0 / (self.mass * self.outline.gyration) if self.outline.rolls else 0.0

    def position_at(self, time: float) -> Vec:
        elapsed = time - self.since
        mean_velocity = add_scaled(self.velocity, self.acceleration, 0.5 * elapsed)
        return add_scaled(self.position, mean_velocity, elapsed)

    def angle_at(self, time: float) -> float:
        return self.angle + 0.5 * (self.spin + self.path_spin_at(time)) * (time - self.since)

    def point_at(self, arm: Vec, time: float) -> Vec:
        """Where a point of it is, given as at angle 0 from its centre."""
        return add_scaled(self.position_at(time), rotate(arm, heading(self.angle_at(time))), 1.0)

    def path_velocity_at(self, time: float) -> Vec:
        """With any drift out of an overlap, which `velocity_at` leaves out."""
        return add_scaled(self.velocity, self.acceleration, time - self.since)

    def path_spin_at(self, time: float) -> float:
        return self.spin + self.spin_rate * (time - self.since)

    def velocity_at(self, time: float) -> Vec:
        return sub(self.path_velocity_at(time), self.member.drift)

    def spin_at(self, time: float) -> float:
        return self.path_spin_at(time) - self.member.spin_drift

    def kinetic_at(self, time: float) -> float:
        velocity, spin = self.velocity_at(time), self.spin_at(time)
        return 0.5 * self.mass * (dot(velocity, velocity) + self.outline.gyration * spin * spin)


def trusted(rate: float, last_rate: float) -> float:
    """A force's rate of change if it keeps to the last, and else zero, as after a jump."""
    return rate if 2.0 * abs(rate - last_rate) < abs(rate) else 0.0


@final
class Trend:
    """How a contact is changing from the middle of one tick to that of the next."""

    def __init__(self) -> None:
        self.forces, self.normal = zero(), zero()  # the forces are along the normal, and across it
        self.rates, self.last_rates = zero(), zero()  # the first are `trusted`
        self.turning = 0.0  # of the normal

    def follow(self, forces: Vec, normal: Vec, per_lead: float) -> None:
        rates, last = scale(sub(forces, self.forces), per_lead), self.last_rates
        self.rates = trusted(rates[0], last[0]), trusted(rates[1], last[1])
        self.turning = cross(self.normal, normal) * per_lead
        self.forces, self.normal, self.last_rates = forces, normal, rates


@final
class Contact:
    """A point at which two bodies may touch. For a piece of a surface, the second is the ground.

    It holds three rows for the solver: along the normal, across it, and against rolling.
    """

    def __init__(self, first: Body, second: Body, piece: Piece | None) -> None:
        self.a, self.b = first.member, second.member
        self.normal = zero()  # toward the first
        # How fast each body's spin moves the point along the normal, and across it.
        self.normal_lever_a, self.normal_lever_b = 0.0, 0.0
        self.tangent_lever_a, self.tangent_lever_b = 0.0, 0.0
        self.normal_mass, self.tangent_mass, self.rolling_mass = 0.0, 0.0, 0.0
        self.normal_target, self.tangent_target, self.rolling_target = 0.0, 0.0, 0.0
        self.normal_impulse, self.friction_impulse, self.rolling_impulse = 0.0, 0.0, 0.0
        # The solver's search direction in each of those impulses.
        self.normal_search, self.friction_search, self.rolling_search = 0.0, 0.0, 0.0
        self.friction = 0.0  # the coefficient in force
        self.rolling_arm = 0.0  # the most braking torque for each newton of load
        self.precision = 0.0  # an impulse that is small enough to go without

        # The forces that the last tick found, which are the next one's warm start.
        self.normal_force, self.friction_force, self.rolling_torque = 0.0, 0.0, 0.0
        self.gap = 0.0
        self.reach = first.radius + second.radius
        self.size = first.outline.size  # the length that its tolerances are shares of
        if piece is None:
            self.size = min(self.size, second.outline.size)
        # Whether it is between two balls, which are quicker to measure.
        self.is_round = piece is None and not first.is_polygon and not second.is_polygon
        self.is_listed = False  # in its bodies' `contacts`
        self.is_enrolled = False  # in their island's `contacts`
        self.is_held = False  # it lasts: each tick solves it, and it makes no impacts
        self.held_points: i64 = 0  # of itself and its twin
        self.held_until = -math.inf  # once met, it is held for a whole tick whatever it does
        self.is_misplaced = False  # its bodies were put into each other
        self.is_slipping = False
        self.is_inside = False  # the ball is on the inner side of an arc
        self.is_counted = False  # it has been counted as an impact
        self.twin: Contact | None = None  # a polygon's second point

        self.first, self.second, self.piece = first, second, piece
        self.restitution, self.kinetic_friction, self.static_friction = 0.0, 0.0, 0.0
        self.surface_velocity, self.surface_spin = zero(), 0.0
        self.start_gap, self.start_opening, self.start_slip = 0.0, 0.0, 0.0  # as the tick began
        self.depth = 0.0  # of the overlap that is to be parted
        self.clearance = 0.0  # how far it can move without touching, where the gap is infinite
        self.trend: Trend | None = None  # while it bears a load outside a pile

    def forces_at(self, lead: float) -> Vec:
        """Along the normal and across it, so long after the middle of the last tick."""
        forces, trend = (self.normal_force, self.friction_force), self.trend
        if trend is None or self.normal_force == 0.0:
            return forces
        normal, friction = add_scaled(forces, trend.rates, lead)
        return max(normal, 0.0), friction

    def other(self, body: Body) -> Body:
        return self.second if body is self.first else self.first

    def is_loaded(self) -> bool:
        twin = self.twin
        return self.normal_force > 0.0 or (twin is not None and twin.normal_force > 0.0)


@final
class Row:
    """One measure that a joint keeps at zero, and how the motion of its two bodies changes it."""

    def __init__(self, is_one_sided: bool) -> None:
        self.a, self.b = OUTSIDER, OUTSIDER
        self.linear_a, self.angular_a, self.linear_b, self.angular_b = zero(), 0.0, zero(), 0.0
        self.bias = 0.0  # the rate that a moving surface gives it
        self.target = 0.0
        self.impulse = 0.0  # a positive one reduces the measure
        self.force, self.trend = 0.0, 0.0  # in the middle of the last tick, and its rate of change
        self.last_rate = 0.0  # that rate, whether `trusted` or not
        self.error = 0.0
        self.size = 1.0  # what its error is a share of
        self.is_one_sided = is_one_sided  # it may go below zero, as a string goes slack
        self.is_axis = False  # it belongs to no joint, and stands for one axis of a hub
        self.is_engaged = True  # it has reached zero, as a string that is taut
        self.is_active = True  # it bears a load there


@final
class End:
    """Where a joint is fixed. On the ground the arm is a point of the world, or of a piece."""

    def __init__(self, body: Body, arm: Vec) -> None:
        self.body, self.arm = body, arm
        self.piece: Piece | None = None
        self.drum = 0.0  # its radius, if a string is wound on one; negative if on its right
        self.pulley: Piece | None = None  # the nearest, which stops this body and no other
        # The way that its string runs, and the angle that this has turned through in all.
        self.direction, self.turned = zero(), 0.0


@final
class Joint:
    def __init__(self, id: i64, kind: i64, first: End, last: End) -> None:
        self.id, self.kind, self.first, self.last = id, kind, first, last
        self.name = ""
        self.table: object = None
        self.rows: list[Row] = []
        self.rest_length, self.rest_angle = 0.0, 0.0
        self.runs = 0.0, 0.0  # of a link: its first straight part, at the start and end of a span
        self.stretch_rate = 0.0  # of a spring, at the last tick
        self.fixed_length = 0.0  # of a string, between its pulleys
        self.stiffness, self.damping = 0.0, 0.0
        self.track = list[Vec]()  # a rail's corners
        self.segment: i64 = 0  # of the rail that its body is on
        self.strength = math.inf
        self.blow = 0.0  # the impulse that it has passed on since the last tick
        self.is_misplaced = True  # its bodies were not put quite where it holds them

    def other(self, body: Body) -> Body:
        return self.last.body if body is self.first.body else self.first.body


@final
class Work:
    """What constant forces do along a tick's paths. Their power changes evenly."""

    def __init__(self) -> None:
        self.start_power, self.end_power = 0.0, 0.0
        self.offset = 0.0

    def clear(self) -> None:
        self.start_power, self.end_power, self.offset = 0.0, 0.0, 0.0

    def add(self, start_power: float, end_power: float) -> None:
        self.start_power += start_power
        self.end_power += end_power

    def after(self, elapsed: float, span: float) -> float:
        if elapsed == 0.0:
            return 0.0
        change = 0.5 * (self.end_power - self.start_power) * elapsed / span
        return self.offset + (self.start_power + change) * elapsed


@final
class Island(Timer):
    """Bodies that are solved together. It lasts until they part, and its event is its next tick."""

    def __init__(self, id: i64, now: float) -> None:
        super().__init__(id)
        self.bodies: list[Body] = []
        self.contacts: list[Contact] = []  # of all neighbours, among them and with surfaces
        self.held: list[Contact] = []  # those that this tick solves, with surfaces last
        self.joining: list[Contact] = []  # those with outsiders, which join at the next tick
        self.braked: list[Body] = []  # by their `deceleration`
        self.joints: list[Joint] = []
        self.rows: list[Row] = []  # of the joints, in the order of the factorization
        self.factorization: Factorization | None = None  # None when the joints have changed

        self.since, self.span = now, 0.0  # its tick; no span if it is waiting for one
        self.last_span = 0.0
        self.resisted = Work()  # by contacts, dampers and drag
        self.supplied = Work()  # by moving surfaces, drives and hands
        self.drift_power = 0.0, 0.0  # the part of each of those that removes overlap
        self.allowed_sink = DEEP
        self.parted = -math.inf  # when its overlaps were last removed
        self.ringing = 0.0, 0.0  # the mean squares of its springs' accelerations and speeds
        self.fineness = 1.0  # by which a pile's precision has been sharpened
        self.gain = 0.0  # the energy that its contacts have given, and not taken again
        self.allowed_gain = 0.0  # more than this, and they are fighting each other
        self.is_pile = False  # it has many new or redundant contacts, and is solved more coarsely
        self.is_jolted = True  # something other than its own ticks has changed it
        self.is_predictable = False  # its accelerations are following their trends
        self.is_asleep = False
        self.may_split = False
        self.new_contacts = 0.0  # a fading count of those that have lately taken a load
        self.surplus_contacts = 0.0  # loaded ones, beyond one for each piled body
        self.contact_rate = 0.0  # 1/s; how often its contacts want to be solved
        self.mean_field_rate, self.top_field_rate = 0.0, 0.0  # rad/s, of orbits and passes
        self.ticks: i64 = 0  # since it was last searched for parts that have come apart

        self.calm_since, self.calm_until = now, math.inf
        self.stir, self.last_stir = 0.0, 0.0  # its top speeds in this spell of calm, and the last
        self.is_settling = False  # it is calm, or nearly so
        self.is_sunk = False  # two of its bodies are too far in each other
        self.sunk_since = now  # and have been so while it settled
        self.needs_parting = False  # for that, or as one is in a surface
        self.is_overlapping = False  # too deeply to sleep
        self.joint_error, self.mending_ticks = 0.0, 0  # its joints' worst error, so many ticks ago


OUTSIDER: Final = Member(0.0, 0.0)  # of every body that is in no island; it never changes
# Lists are replaced when they get their first item, so that lone bodies can share these.
NO_CONTACTS: Final[list[Contact]] = []
NO_JOINTS: Final[list[Joint]] = []

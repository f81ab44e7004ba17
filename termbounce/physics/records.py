"""Events: what happened to a ball, at its exact instant, and how the core worked it out."""

from typing import NamedTuple

from termbounce.physics.core.state.recording import Record


class Bounce(NamedTuple):
    """How the continuous method solved an impact."""

    restitution: float
    friction: float
    friction_impulse: float  # on `ball`, to the left of the normal
    kick: float
    surface_velocity: complex
    spin_in: float
    spin_out: float
    point: complex  # of contact
    other_position: complex | None = None
    other_spin_in: float | None = None
    other_spin_out: float | None = None


class Mending(NamedTuple):
    """What the discrete method did at the end of a step, or failed to do."""

    before: complex  # the centre as the step began,
    sunk: complex  # as it ended,
    mended: complex  # and once it was put right
    depth: float
    is_edge: bool
    velocity_sunk: complex
    velocity_corrected: complex
    restitution: float


class Event(NamedTuple):
    t: float
    kind: str  # impact, gate, drain, break, or tunnel
    ball: int  # of two, the lower id
    other: int | None
    against: str | None  # the name of the surface, gate, drain or joint
    position: complex
    normal: complex | None  # toward `ball`
    impulse: float | None
    velocity_in: complex
    velocity_out: complex
    other_velocity_in: complex | None = None
    other_velocity_out: complex | None = None
    detail: Bounce | Mending | None = None
    label: int = 0
    other_label: int | None = None


def event_from(record: Record, against: str | None) -> Event:
    ball, *others = record.parties
    other = others[0] if others else None
    position, velocity_in = complex(*ball.position_out), complex(*ball.velocity_in)
    detail: Bounce | Mending | None = None
    if record.is_mended:
        places = complex(*record.before), complex(*ball.position_in), position
        velocities = velocity_in, complex(*record.corrected)
        detail = Mending(*places, record.depth, record.is_edge, *velocities, record.restitution)
        velocity_in = detail.velocity_corrected
    elif record.kind == "impact":
        laws = record.restitution, record.friction, record.friction_impulse, record.kick
        theirs = (complex(*other.position_in), other.spin_in, other.spin_out) if other else ()
        detail = Bounce(
            *laws,
            complex(*record.surface_velocity),
            ball.spin_in,
            ball.spin_out,
            complex(*record.point),
            *theirs,
        )
    return Event(
        record.time,
        record.kind,
        ball.id,
        other.id if other else None,
        against,
        position,
        complex(*record.normal) + 0j if detail else None,  # the sum has no -0.0
        record.normal_impulse if record.kind == "impact" else None,
        velocity_in,
        complex(*ball.velocity_out),
        complex(*other.velocity_in) if other else None,
        complex(*other.velocity_out) if other else None,
        detail,
        ball.label,
        other.label if other else None,
    )

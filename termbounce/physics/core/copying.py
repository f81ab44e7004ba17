"""A copy of a world that takes the very same course, down to the order of every list.

Objects are copied field by field, by the names that their classes have. The three kinds that a
world has thousands of are written out for speed, and a test checks them against their classes.
"""

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.physics.core.state.bodies import (
    OUTSIDER,
    Body,
    Contact,
    End,
    Island,
    Joint,
    Member,
    Row,
    Support,
    Trend,
    Work,
)
from termbounce.physics.core.state.grid import Grid, Level
from termbounce.physics.core.state.materials import Drive, Law, Material
from termbounce.physics.core.state.matrices import Factorization
from termbounce.physics.core.state.motion import Mover
from termbounce.physics.core.state.outlines import Outline
from termbounce.physics.core.state.queue import Queue
from termbounce.physics.core.state.recording import Party, Record
from termbounce.physics.core.state.space import Emitter, Frame, Hand, Space
from termbounce.physics.core.state.surfaces import Piece, Tree


def _blanks() -> dict[type, tuple[object, ...]]:
    body, pair = Body(Outline([], 1.0, 1.0), Material(), 1.0), (0.0, 0.0)
    end = End(body, pair)
    return {
        Body: (body.outline, body.material, 1.0),
        Contact: (body, body, None),
        Drive: (pair, 0.0, []),
        Emitter: (0, body, 1.0, 0.0, 0.0),
        End: (body, pair),
        Factorization: ([], []),
        Frame: (pair, 0.0),
        Grid: (pair, False),
        Hand: (body, pair, pair),
        Island: (0, 0.0),
        Joint: (0, 0, end, end),
        Law: ("", [], []),
        Level: (1.0,),
        Material: (),
        Member: (0.0, 0.0),
        Mover: (0, 0, 1.0, pair, 0.0, 0.0, 0.0),
        Outline: ([], 1.0, 1.0),
        Party: (body, 0.0),
        Piece: (0, 0, pair),
        Queue: (),
        Record: ("", 0.0, body, 0),
        Row: (False,),
        Space: (pair, 0, False, 1.0),
        Support: (Piece(0, 0, pair), pair, pair),
        Tree: ([],),
        Trend: (),
        Work: (),
    }


# Only its constructor can make a compiled object. These are any arguments that it accepts.
BLANKS: Final = _blanks()
SHARED: Final = frozenset([Drive, Law, Material, Outline, Piece, Tree])  # which never change
VECS: Final[dict[str, Any]] = {
    "float": type(vec[float]()),
    "i32": type(vec[i32]()),
    "i64": type(vec[i64]()),
}


def field_names(thing: object) -> list[str]:
    return list(getattr(thing, "__mypyc_attrs__", None) or vars(thing))


def fill(thing: object, fields: dict[str, Any]) -> None:
    """Arrays are set by name here, because mypyc 2.5 leaks one that `setattr` sets."""
    take = fields.pop
    if isinstance(thing, Space):
        thing.impulses = take("impulses")
    elif isinstance(thing, Level):
        thing.buckets, thing.next = take("buckets"), take("next")
        thing.boxes, thing.found = take("boxes"), take("found")
    elif isinstance(thing, Queue):
        thing._dues, thing._tickets = take("_dues"), take("_tickets")
        thing._ids, thing._places = take("_ids"), take("_places")
    elif isinstance(thing, Factorization):
        thing.work, thing._inverse_pivots = take("work"), take("_inverse_pivots")
        thing.coupled, thing.coupled_starts = take("coupled"), take("coupled_starts")
        thing._rows, thing._row_starts = take("_rows"), take("_row_starts")
        thing._columns, thing._column_starts = take("_columns"), take("_column_starts")
        thing._values, thing._places = take("_values"), take("_places")
    elif isinstance(thing, Tree):
        thing._boxes, thing._skips, thing._leaves = take("_boxes"), take("_skips"), take("_leaves")
    elif isinstance(thing, Outline):
        thing._table = take("_table")
    elif isinstance(thing, Law):
        thing.operations, thing.constants = take("operations"), take("constants")
    for name, value in fields.items():
        setattr(thing, name, value)


def copy_space(space: Space) -> Space:
    return _Copier().copy(space)


@final
class _Copier:
    """Each object is first made blank and filled later, so a large pile needs no deep recursion."""

    def __init__(self) -> None:
        self._twins: dict[object, Any] = {}
        self._unfilled: list[object] = []

    def copy(self, space: Space) -> Space:
        twin: Space = self._twin(space)
        while self._unfilled:
            old = self._unfilled.pop()
            new = self._twins[old]
            if isinstance(old, Body):
                self._fill_body(old, new)
            elif isinstance(old, Contact):
                self._fill_contact(old, new)
            else:
                fill(new, {name: self._twin(getattr(old, name)) for name in field_names(old)})
        return twin

    def _twin(self, old: Any) -> Any:
        if old is None or old is OUTSIDER:
            return old
        if isinstance(old, (Body, Contact, Member, Island)):
            return self._twins.get(old) or self._blank(old)
        kind = type(old)
        if kind is float or kind is tuple or kind is int or kind is bool:
            return old
        if kind is list:
            return [self._twin(each) for each in old]
        if kind is dict:
            return {key: self._twin(each) for key, each in old.items()}
        if kind not in BLANKS or kind in SHARED:
            return old[:] if kind in VECS.values() else old
        return self._twins.get(old) or self._blank(old)

    def _blank(self, old: object) -> object:
        new: object
        if isinstance(old, Member):
            self._twins[old] = new = _copy_member(old)
            return new
        if isinstance(old, Body):
            new = Body(old.outline, old.material, old.mass)
        elif isinstance(old, Contact):
            new = Contact(old.first, old.second, old.piece)
        else:
            new = type(old)(*BLANKS[type(old)])
        self._twins[old] = new
        self._unfilled.append(old)
        return new

    def _fill_body(self, old: Body, new: Body) -> None:
        new.id, new.due, new.ticket, new.mode = old.id, old.due, old.ticket, old.mode
        new.since, new.position, new.velocity = old.since, old.position, old.velocity
        new.acceleration, new.field, new.drive = old.acceleration, old.field, old.drive
        new.angle, new.spin, new.spin_rate = old.angle, old.spin, old.spin_rate
        new.stamp, new.top_speed, new.is_pending = old.stamp, old.top_speed, old.is_pending
        new.is_discrete, new.is_sticky, new.is_tied = old.is_discrete, old.is_sticky, old.is_tied
        new.is_near_mover, new.event, new.piece = old.is_near_mover, old.event, old.piece
        new.partner_stamp, new.path_end = old.partner_stamp, old.path_end
        new.level, new.entry, new.column, new.row = old.level, old.entry, old.column, old.row
        new.touched, new.rattle, new.gate_time = old.touched, old.rattle, old.gate_time
        new.impact_time, new.impact_speed_in = old.impact_time, old.impact_speed_in
        new.impact_speed_out, new.patience = old.impact_speed_out, old.patience
        new.label, new.source, new.table = old.label, old.source, old.table
        new.island, new.member = self._twin(old.island), self._twin(old.member)
        new.partner, new.support = self._twin(old.partner), self._twin(old.support)
        if old.contacts:
            new.contacts = [self._twin(each) for each in old.contacts]
        if old.joints:
            new.joints = [self._twin(each) for each in old.joints]

    def _fill_contact(self, old: Contact, new: Contact) -> None:
        new.first, new.second = self._twin(old.first), self._twin(old.second)
        new.a, new.b, new.twin = self._twin(old.a), self._twin(old.b), self._twin(old.twin)
        new.normal, new.gap, new.clearance, new.depth = (
            old.normal,
            old.gap,
            old.clearance,
            old.depth,
        )
        new.normal_lever_a, new.normal_lever_b = old.normal_lever_a, old.normal_lever_b
        new.tangent_lever_a, new.tangent_lever_b = old.tangent_lever_a, old.tangent_lever_b
        new.normal_mass, new.normal_target = old.normal_mass, old.normal_target
        new.tangent_mass, new.tangent_target = old.tangent_mass, old.tangent_target
        new.rolling_mass, new.rolling_target = old.rolling_mass, old.rolling_target
        new.normal_impulse, new.normal_force = old.normal_impulse, old.normal_force
        new.friction_impulse, new.friction_force = old.friction_impulse, old.friction_force
        new.rolling_impulse, new.rolling_torque = old.rolling_impulse, old.rolling_torque
        new.friction, new.rolling_arm, new.precision = old.friction, old.rolling_arm, old.precision
        new.kinetic_friction, new.static_friction = old.kinetic_friction, old.static_friction
        new.normal_search, new.friction_search = old.normal_search, old.friction_search
        new.rolling_search, new.trend = old.rolling_search, self._twin(old.trend)
        new.restitution, new.is_slipping = old.restitution, old.is_slipping
        new.is_listed, new.is_enrolled, new.is_held = old.is_listed, old.is_enrolled, old.is_held
        new.held_points, new.held_until = old.held_points, old.held_until
        new.is_misplaced, new.is_inside = old.is_misplaced, old.is_inside
        new.surface_velocity, new.surface_spin = old.surface_velocity, old.surface_spin
        new.start_gap, new.start_opening = old.start_gap, old.start_opening
        new.start_slip, new.is_counted = old.start_slip, old.is_counted


def _copy_member(old: Member) -> Member:
    new = Member(old.inverse_mass, old.inverse_moment)
    new.velocity, new.start_velocity, new.free_velocity = (
        old.velocity,
        old.start_velocity,
        old.free_velocity,
    )
    new.spin, new.start_spin, new.free_spin = old.spin, old.start_spin, old.free_spin
    new.swept_velocity, new.swept_spin = old.swept_velocity, old.swept_spin
    new.search, new.search_spin = old.search, old.search_spin
    new.centre, new.rotation, new.brake = old.centre, old.rotation, old.brake
    new.applied, new.applied_spin, new.reaction = old.applied, old.applied_spin, old.reaction
    new.driven, new.driven_spin = old.driven, old.driven_spin
    new.damped, new.damped_spin = old.damped, old.damped_spin
    new.last_acceleration, new.last_spin_rate = old.last_acceleration, old.last_spin_rate
    new.jerk, new.spin_jerk = old.jerk, old.spin_jerk
    new.drift, new.spin_drift = old.drift, old.spin_drift
    new.anchor, new.margin, new.listed_until = old.anchor, old.margin, old.listed_until
    new.is_hub = old.is_hub
    new.is_exposed, new.is_threatened = old.is_exposed, old.is_threatened
    new.is_piled, new.bound_until, new.top_force = old.is_piled, old.bound_until, old.top_force
    new.jump_span = old.jump_span
    return new

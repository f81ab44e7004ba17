"""Holding up the balls that lean on each other or are wedged, and parting those that overlap."""

import numpy as np

from termbounce.physics import contacts as find
from termbounce.physics import sleep, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NONE, Indices, Mask, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.contacts import Approaches, Contacts
from termbounce.physics.holding import Holding
from termbounce.physics.ledger import Ledger
from termbounce.physics.loads import Loads
from termbounce.physics.neighbours import Neighbours
from termbounce.physics.pushing import drift_apart
from termbounce.physics.solver import Motion, Network


def hold_piles(
    balls: Balls,
    arena: Arena,
    neighbours: Neighbours,
    loads: Loads,
    ledger: Ledger,
    now: float,
    dt: float,
) -> tuple[Holding, Loads]:
    """Give the held balls their velocities for this step. Also returns the next step's loads."""
    contacts, crowd = _lasting_contacts(balls, arena, neighbours, loads, dt)
    was_jammed, balls.jammed = balls.jammed, np.zeros(len(balls), bool)
    balls.pressed &= balls.asleep
    if contacts is None:
        return Holding(), loads.followed_by(Loads(), balls)

    rows, network = _network_of(contacts, balls)
    radius, guess = balls.radius[rows], loads.of(contacts.key) * dt
    before = Motion(np.append(balls.velocity[rows], 0), np.append(balls.spin[rows] * radius, 0))
    impulse, after = network.solve(
        before,
        arena.gravity * dt,
        np.maximum(contacts.gap - tolerances.ROOT_GAP, 0) / dt,
        contacts.friction,
        np.append(balls.rolling_resistance[rows], 0),
        guess,
    )
    drift = drift_apart(contacts, network, after.velocity, dt)[:-1]

    # A ball that leans on one surface and nothing else has an exact path without the solver.
    is_loaded, is_pair = impulse.real > 0, contacts.second != NONE
    is_held = (network.total(is_loaded * (1.0 + is_pair))[:-1] >= 2) | was_jammed[rows]
    is_steered, held = is_held | (drift != 0), rows[is_held]
    kinetic, velocity = balls.kinetic_of(held), balls.velocity.copy()
    balls.velocity[held] = after.velocity[:-1][is_held]
    balls.spin[held] = (after.rim_speed[:-1] / radius)[is_held]
    balls.pressed[rows[is_steered]], balls.support[held] = True, NONE
    kinetic_taken = kinetic - balls.kinetic_of(held)
    ledger.lost += float(kinetic_taken.sum())

    is_new = is_loaded & (guess == 0) & is_held[network.first]
    least_impact = abs(arena.gravity) * dt + tolerances.LEAST_IMPACT_SPEED
    absorbed = contacts.select(where_true(is_new & (contacts.closing_speed > least_impact)))
    _note_impacts(absorbed, velocity, balls, ledger, now)
    _mute(neighbours, crowd & balls.pressed, contacts.overlapping_by(tolerances.DEEP_OVERLAP))

    holding = Holding(
        held=held,
        kinetic_taken=kinetic_taken,
        taken_back=np.zeros(len(held)),
        steered=rows[is_steered],
        drift=drift[is_steered],
        links=(contacts.first[is_pair], contacts.second[is_pair]),
        squeezed=contacts.overlapping_by(tolerances.RESTING_OVERLAP),
    )
    return holding, loads.followed_by(
        Loads(contacts.key[is_loaded], impulse[is_loaded] / dt), balls
    )


def _lasting_contacts(
    balls: Balls, arena: Arena, neighbours: Neighbours, loads: Loads, dt: float
) -> tuple[Contacts | None, Mask]:
    """The contacts for the solver, if there are any, and the crowd whose impacts it absorbs."""
    balls.pressed |= balls.jammed
    near = _approaches_after_waking(balls, arena, neighbours, dt)
    batches, crowd, is_member = [], np.zeros(len(balls), bool), balls.pressed & ~balls.asleep
    if near:
        was_loaded = loads.of(near.contacts.key) != 0
        if np.count_nonzero(was_loaded) + np.count_nonzero(balls.jammed) > tolerances.CROWD:
            crowd = find.crowd_around_piles(balls, near)
        batches.append(pairs := find.between_balls(balls, near, was_loaded, crowd, arena, dt))
        is_member[pairs.first] = is_member[pairs.second] = True
    if not np.count_nonzero(is_member):
        return None, crowd
    batches.append(find.with_surfaces(balls, where_true(is_member), crowd, arena, dt))
    contacts = Contacts(*map(np.concatenate, zip(*batches, strict=True)))
    return contacts if len(contacts.key) else None, crowd


def _approaches_after_waking(
    balls: Balls, arena: Arena, neighbours: Neighbours, dt: float
) -> Approaches | None:
    near = find.approaches(balls, arena, neighbours, dt)
    if near and np.count_nonzero(balls.asleep):
        touching = near.contacts.select(near.is_closing_in)
        if sleep.stir(balls, np.concatenate((touching.first, touching.second))):
            neighbours.include_woken()
            return find.approaches(balls, arena, neighbours, dt)
    return near


def _network_of(contacts: Contacts, balls: Balls) -> tuple[Indices, Network]:
    """The rows of the balls that have contacts, and a network of those alone."""
    is_member = np.zeros(len(balls) + 1, bool)  # the last, at index NONE, is the ground
    is_member[contacts.first] = is_member[contacts.second] = is_member[NONE] = True
    rows, body = where_true(is_member)[:-1], is_member.cumsum() - 1
    first, second = body[contacts.first], body[contacts.second]
    return rows, Network(first, second, contacts.normal, balls.mass[rows])


def _note_impacts(
    absorbed: Contacts, velocity_in: Vectors, balls: Balls, ledger: Ledger, now: float
) -> None:
    ledger.collisions += len(absorbed.key)
    rows = np.append(absorbed.first, absorbed.second[absorbed.second != NONE])
    balls.note_impacts(rows, now, np.abs(velocity_in[rows]), np.abs(balls.velocity[rows]))


def _mute(neighbours: Neighbours, crowd: Mask, buried: Indices) -> None:
    """Within a crowd, and among balls buried in each other, there are no single impacts."""
    crowd[buried] = True
    if np.count_nonzero(crowd):
        neighbours.mute(crowd)

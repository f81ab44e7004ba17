"""Holding up the balls that lean on each other or are wedged, and parting those that overlap."""

import numpy as np

from termbounce.physics import sleep, tolerances
from termbounce.physics.arrays import NONE, Floats, Indices, Mask, Vectors, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.piles import contacts as find
from termbounce.physics.piles.contacts import Approaches, Contacts
from termbounce.physics.piles.holding import Holding
from termbounce.physics.piles.loads import Loads
from termbounce.physics.piles.pushing import drift_apart
from termbounce.physics.piles.solver import Motion, Network
from termbounce.physics.tick import Tick


def hold_piles(tick: Tick, neighbours: Neighbours, loads: Loads) -> tuple[Holding, Loads]:
    """Give the held balls their velocities for this step. Also returns the next step's loads."""
    balls, dt = tick.balls, tick.dt
    contacts, crowd = _lasting_contacts(tick, neighbours, loads)
    was_jammed, balls.jammed = balls.jammed, np.zeros(len(balls), bool)
    balls.pressed &= balls.asleep
    if contacts is None:
        return Holding(), loads.followed_by(Loads(), balls)

    rows, network = _network_of(contacts, balls)
    guess, velocity_in = loads.of(contacts.key) * dt, balls.velocity.copy()
    impulse, after = _solve(tick, contacts, network, rows, guess)
    drift = drift_apart(contacts, network, after.velocity, dt)[:-1]

    # A ball that leans on one surface and nothing else has an exact path without the solver.
    is_loaded, is_pair = impulse.real > 0, contacts.second != NONE
    is_leaning = network.total(is_loaded * (1.0 + is_pair))[:-1] >= 2
    is_held = is_leaning | was_jammed[rows]
    held, steered = where_true(is_held), where_true(is_held | (drift != 0))
    kinetic_taken = _impose(tick, rows[held], Motion(after.velocity[held], after.rim_speed[held]))
    balls.pressed[rows[steered]] = True
    _keep_jammed(tick, rows[is_leaning & was_jammed[rows]])
    is_new = is_loaded & (guess == 0) & is_held[network.first]
    _note_impacts(tick, contacts.select(where_true(is_new)), velocity_in)

    holding = Holding(
        held=rows[held],
        kinetic_taken=kinetic_taken,
        taken_back=np.zeros(len(held)),
        steered=rows[steered],
        drift=drift[steered],
        links=(contacts.first[is_pair], contacts.second[is_pair]),
        crowd=crowd & balls.pressed,
        were_jammed=where_true(was_jammed),
        squeezed=contacts.overlapping_by(tolerances.RESTING_OVERLAP),
    )
    new_loads = Loads(contacts.key[is_loaded], impulse[is_loaded] / dt)
    return holding, loads.followed_by(new_loads, balls)


def _lasting_contacts(
    tick: Tick, neighbours: Neighbours, loads: Loads
) -> tuple[Contacts | None, Mask]:
    """The contacts for the solver, if there are any, and the crowd whose impacts it absorbs."""
    balls = tick.balls
    balls.pressed |= balls.jammed
    near = _approaches_after_waking(tick, neighbours)
    batches, crowd, is_member = [], np.zeros(len(balls), bool), balls.pressed & ~balls.asleep
    if near:
        was_loaded = loads.of(near.contacts.key) != 0
        is_large = np.count_nonzero(was_loaded) > tolerances.CROWD
        crowd = find.crowd_around(balls.pressed if is_large else balls.jammed, balls, near)
        crowd[near.contacts.overlapping_by(tolerances.DEEP_OVERLAP)] = True
        batches.append(pairs := find.between_balls(tick, near, was_loaded, crowd))
        is_member[pairs.first] = is_member[pairs.second] = True
    if not np.count_nonzero(is_member):
        return None, crowd
    batches.append(find.with_surfaces(tick, where_true(is_member), crowd))
    contacts = Contacts(*map(np.concatenate, zip(*batches, strict=True)))
    return contacts if len(contacts.key) else None, crowd


def _approaches_after_waking(tick: Tick, neighbours: Neighbours) -> Approaches | None:
    near = find.approaches(tick, neighbours)
    if near and np.count_nonzero(tick.balls.asleep):
        touching = near.contacts.select(near.is_closing_in)
        if sleep.stir(tick.balls, np.concatenate((touching.first, touching.second))):
            neighbours.include_woken()
            return find.approaches(tick, neighbours)
    return near


def _network_of(contacts: Contacts, balls: Balls) -> tuple[Indices, Network]:
    """The rows of the balls that have contacts, and a network of those alone."""
    is_member = np.zeros(len(balls) + 1, bool)  # the last, at index NONE, is the ground
    is_member[contacts.first] = is_member[contacts.second] = is_member[NONE] = True
    rows, body = where_true(is_member)[:-1], is_member.cumsum() - 1
    first, second = body[contacts.first], body[contacts.second]
    return rows, Network(first, second, contacts.normal, balls.mass[rows])


def _solve(
    tick: Tick, contacts: Contacts, network: Network, rows: Indices, guess: Vectors
) -> tuple[Vectors, Motion]:
    balls = tick.balls
    rim_speed = balls.spin[rows] * balls.radius[rows]
    return network.solve(
        before=Motion(np.append(balls.velocity[rows], 0), np.append(rim_speed, 0)),
        fall=tick.arena.gravity * tick.dt,
        allowed_closing=np.maximum(contacts.gap - tolerances.ROOT_GAP, 0) / tick.dt,
        friction=contacts.friction,
        rolling_resistance=np.append(balls.rolling_resistance[rows], 0),
        guess=guess,
    )


def _impose(tick: Tick, rows: Indices, motion: Motion) -> Floats:
    """Set these balls moving so. Returns the kinetic energy that it takes from each."""
    balls = tick.balls
    before = balls.kinetic_of(rows)
    balls.velocity[rows], balls.spin[rows] = motion.velocity, motion.rim_speed / balls.radius[rows]
    balls.support[rows] = NONE
    taken = before - balls.kinetic_of(rows)
    tick.ledger.lost += float(taken.sum())
    return taken


def _keep_jammed(tick: Tick, rows: Indices) -> None:
    """Inelastic balls that are still ploughing through others would only jam again."""
    is_moving = np.abs(tick.balls.velocity[rows]) > abs(tick.arena.gravity) * tick.dt
    tick.balls.jammed[rows] = is_moving & (tick.balls.restitution[rows] < 1)


def _note_impacts(tick: Tick, new: Contacts, velocity_in: Vectors) -> None:
    """A new contact that closed faster than a step's fall is an impact that a pile absorbed."""
    least = abs(tick.arena.gravity) * tick.dt + tolerances.LEAST_IMPACT_SPEED
    hits = where_true(new.closing_speed > least)
    tick.ledger.collisions += len(hits)
    rows = np.append(new.first[hits], new.second[hits])
    rows = rows[rows != NONE]
    speed_in, speed_out = np.abs(velocity_in[rows]), np.abs(tick.balls.velocity[rows])
    tick.balls.note_impacts(rows, tick.start, speed_in, speed_out)

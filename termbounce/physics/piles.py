"""Holding up the balls that lean on each other or are wedged, and parting those that overlap."""

from typing import NamedTuple

import numpy as np

from termbounce.physics import contacts as find
from termbounce.physics import sleep, tolerances
from termbounce.physics.arena import Arena
from termbounce.physics.arrays import NO_INDICES, NONE, Indices, Mask, Vectors, dot, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.contacts import Contacts
from termbounce.physics.holding import Holding, pair_keys
from termbounce.physics.ledger import Ledger
from termbounce.physics.neighbours import Neighbours
from termbounce.physics.solver import Network, keep_off_surfaces


class Loads(NamedTuple):
    """The force at each loaded contact, by sorted key: the solver's first guess next time."""

    key: Indices = NO_INDICES
    force: Vectors = np.empty(0, complex)

    def of(self, keys: Indices) -> Vectors:
        if not len(self.key):
            return np.zeros(len(keys), complex)
        place = np.minimum(self.key.searchsorted(keys), len(self.key) - 1)
        return self.force[place] * (self.key[place] == keys)


class Piles:
    """The lasting contacts of one step."""

    def __init__(
        self, balls: Balls, arena: Arena, neighbours: Neighbours, loads: Loads, dt: float
    ) -> None:
        self._balls, self._arena, self._neighbours, self._dt = balls, arena, neighbours, dt
        self.loads = loads
        self.links = NO_INDICES, NO_INDICES  # the pairs of balls that touch
        self._crowd = np.zeros(len(balls), bool)

    def hold(self, ledger: Ledger, now: float) -> Holding:
        balls = self._balls
        contacts = self._find_contacts()
        was_jammed, balls.jammed = balls.jammed, np.zeros(len(balls), bool)
        balls.pressed &= balls.asleep
        if contacts is None:
            self._remember(NO_INDICES, np.empty(0, complex))
            return Holding(self._dt)

        is_member = np.zeros(len(balls) + 1, bool)  # the last stands for the ground
        is_member[contacts.first] = is_member[contacts.second] = is_member[NONE] = True
        rows, body = where_true(is_member)[:-1], is_member.cumsum() - 1
        first, second = body[contacts.first], body[contacts.second]
        network = Network(first, second, contacts.normal, np.append(1 / balls.mass[rows], 0))
        velocity, is_held = self._solve(contacts, network, rows, was_jammed[rows], ledger, now)
        drift = self._drift(contacts, network, velocity)[:-1]

        is_steered = is_held | (drift != 0)
        balls.pressed[rows[is_steered]] = True
        balls.support[rows[is_held]] = NONE
        self._mute_crowd(contacts)
        a, b = self.links
        is_solved = balls.pressed[a] & balls.pressed[b]
        solved_keys = np.sort(pair_keys(a[is_solved], b[is_solved]))
        return Holding(self._dt, rows[is_held], rows[is_steered], drift[is_steered], solved_keys)

    def _find_contacts(self) -> Contacts | None:
        balls, arena, dt = self._balls, self._arena, self._dt
        balls.pressed |= balls.jammed
        near = find.approaches(balls, arena, self._neighbours, dt)
        if near and balls.asleep.any():
            touching = near.contacts.select(near.is_closing_in)
            if sleep.stir(balls, np.concatenate((touching.first, touching.second))):
                self._neighbours.include_woken()
                near = find.approaches(balls, arena, self._neighbours, dt)

        batches, is_member = [], balls.pressed & ~balls.asleep
        if near:
            was_loaded = self.loads.of(near.contacts.key) != 0
            if np.count_nonzero(was_loaded) + np.count_nonzero(balls.jammed) > tolerances.CROWD:
                self._crowd = find.crowd_around_piles(balls, near)
            is_contact = find.between_balls(balls, near, was_loaded, self._crowd, arena.gravity, dt)
            batches.append(pairs := near.contacts.select(where_true(is_contact)))
            self.links = pairs.first, pairs.second
            is_member[pairs.first] = is_member[pairs.second] = True
        if not is_member.any():
            return None
        batches.append(find.with_surfaces(balls, where_true(is_member), self._crowd, arena, dt))
        contacts = Contacts(*map(np.concatenate, zip(*batches, strict=True)))
        return contacts if len(contacts.key) else None

    def _solve(
        self,
        contacts: Contacts,
        network: Network,
        rows: Indices,
        was_jammed: Mask,
        ledger: Ledger,
        now: float,
    ) -> tuple[Vectors, Mask]:
        """Give the held balls their velocities. Returns every body's, and which are held."""
        balls, dt = self._balls, self._dt
        radius, guess = balls.radius[rows], self.loads.of(contacts.key) * dt
        allowed_closing = np.maximum(contacts.gap - tolerances.ROOT_GAP, 0) / dt
        grip = network.total(guess.real * (contacts.friction > 0)) * network.inverse_mass
        impulse, velocity, rim_speed = network.solve(
            np.append(balls.velocity[rows] + self._arena.gravity * dt, 0),
            np.append(balls.spin[rows] * radius, 0),
            allowed_closing,
            contacts.friction,
            3 * np.append(balls.rolling_resistance[rows], 0) * grip,
            guess,
        )
        ground = where_true(contacts.second == NONE)
        body, normal = network.first[ground], contacts.normal[ground]
        keep_off_surfaces(velocity, body, normal, allowed_closing[ground])

        # A ball that leans on one surface and nothing else has an exact path without the solver.
        is_loaded = impulse.real > 0
        weight = np.where(contacts.second == NONE, 1.0, 2.0) * is_loaded
        is_held = (network.total(weight)[:-1] >= 2) | was_jammed
        held = rows[is_held]
        is_impact = is_loaded & (guess == 0) & np.append(is_held, False)[network.first]
        is_impact &= (
            contacts.closing_speed > abs(self._arena.gravity) * dt + tolerances.LEAST_IMPACT_SPEED
        )
        ledger.collisions += int(np.count_nonzero(is_impact))
        hit = where_true(network.total(is_impact * 1.0)[:-1] > 0)
        balls.note_impacts(rows[hit], now, np.abs(balls.velocity[rows[hit]]), np.abs(velocity[hit]))

        before = balls.kinetic(held)
        balls.velocity[held] = velocity[:-1][is_held]
        balls.spin[held] = (rim_speed[:-1] / radius)[is_held]
        ledger.lost += before - balls.kinetic(held)
        self._remember(contacts.key[is_loaded], impulse[is_loaded] / dt)
        return velocity, is_held

    def _drift(self, contacts: Contacts, network: Network, velocity: Vectors) -> Vectors:
        """The extra motion that takes balls out of overlaps."""
        is_ground = contacts.second == NONE
        opening = dot(velocity[network.first] - velocity[network.second], contacts.normal)
        room = contacts.gap + np.maximum(opening, -np.inf) * self._dt
        room += np.where(is_ground, 0, tolerances.SLOP * contacts.radius)
        if room.min() > -tolerances.TOUCH:
            return np.zeros(len(velocity), complex)
        push = np.minimum(
            -room * np.where(is_ground, 1, tolerances.PUSH_SHARE),
            tolerances.MAX_PUSH * contacts.radius,
        )
        allowed_closing = np.where(room < 0, -push, room) / self._dt
        # Equal masses part in fewest iterations, and drift carries no momentum.
        equals = Network(
            network.first, network.second, network.normal, np.sign(network.inverse_mass)
        )
        drift = equals.separate(np.zeros(len(velocity), complex), allowed_closing)
        ground = where_true(is_ground)
        keep_off_surfaces(
            drift, network.first[ground], network.normal[ground], allowed_closing[ground]
        )
        return drift

    def _mute_crowd(self, contacts: Contacts) -> None:
        """Within a crowd, and among balls buried in each other, there are no single impacts."""
        muted = self._crowd & self._balls.pressed
        is_buried = (contacts.gap < -tolerances.DEEP_OVERLAP * contacts.radius) & (
            contacts.second != NONE
        )
        muted[contacts.first[is_buried]] = muted[contacts.second[is_buried]] = True
        if muted.any():
            self._neighbours.mute(muted)

    def _remember(self, key: Indices, force: Vectors) -> None:
        """Store the new loads, along with those of sleepers, for when they wake."""
        balls, old = self._balls, self.loads
        if len(old.key) and balls.asleep.any():
            is_asleep = balls.asleep.take(balls.id.searchsorted(old.key >> 32), mode="clip")
            if not len(key) and is_asleep.all():
                return
            key, force = np.append(key, old.key[is_asleep]), np.append(force, old.force[is_asleep])
        order = key.argsort(kind="stable")
        self.loads = Loads(key[order], force[order])

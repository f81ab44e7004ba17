"""A copy of a world that takes the very same course, down to the order of every list."""

from collections.abc import Callable

from librt.vecs import vec

from termbounce.physics.core.bodies import GONE, Ball, Contact, Island, Link
from termbounce.physics.core.queue import UNQUEUED, Timer
from termbounce.physics.core.space import Emitter, Space


def copy_ball(old: Ball) -> Ball:
    """All that outlasts an event, but for what refers to other balls."""
    new = Ball(old.radius, old.mass, old.inertia, old.rolls)
    new.id, new.label, new.mode, new.stamp = old.id, old.label, old.mode, old.stamp
    new.column, new.row, new.level, new.entry = old.column, old.row, old.level, old.entry
    new.since, new.position, new.velocity = old.since, old.position, old.velocity
    new.acceleration, new.drift, new.parting = old.acceleration, old.drift, old.parting
    new.spin, new.spin_rate, new.angle = old.spin, old.spin_rate, old.angle
    new.restitution, new.friction = old.restitution, old.friction
    new.states_restitution, new.states_friction = old.states_restitution, old.states_friction
    new.rolling_resistance, new.is_discrete = old.rolling_resistance, old.is_discrete
    new.deceleration, new.damping, new.air_drag = old.deceleration, old.damping, old.air_drag
    new.is_pending, new.is_fresh, new.is_tied = old.is_pending, old.is_fresh, old.is_tied
    new.is_near_mover, new.is_piled, new.is_loose = old.is_near_mover, old.is_piled, old.is_loose
    new.due, new.event, new.partner_stamp = old.due, old.event, old.partner_stamp
    new.piece, new.leg_end = old.piece, old.leg_end
    new.impact_time, new.impact_speed_in = old.impact_time, old.impact_speed_in
    new.impact_speed_out, new.touched = old.impact_speed_out, old.touched
    new.rattle, new.haste = old.rattle, old.haste
    new.gate_time, new.calm_since = old.gate_time, old.calm_since
    new.support, new.normal, new.foothold = old.support, old.normal, old.foothold
    new.load, new.grip, new.unused_drag = old.load, old.grip, old.unused_drag
    new.field, new.applied, new.smooth = old.field, old.applied, old.smooth
    new.attraction, new.bound_until = old.attraction, old.bound_until
    new.pace, new.pace_until, new.rank = old.pace, old.pace_until, old.rank
    return new


def copy_space(old: Space, draw: Callable[[], float]) -> Space:
    """Pieces and their tree never change, and are shared."""
    new = Space(old.size, old.edges, old.has_collisions, draw)
    new.gravity, new.attraction, new.max_balls = old.gravity, old.attraction, old.max_balls
    new.now, new.frame, new.has_discrete = old.now, old.frame, old.has_discrete
    new.count, new.awake, new.next_id, new.roster = old.count, old.awake, old.next_id, old.roster
    new.boundary, new.tree, new.is_tree_new = old.boundary, old.tree, old.is_tree_new
    new.planets, new.hits_left, new.broken = old.planets, old.hits_left.copy(), old.broken
    new.field_time, new.field_rate = old.field_time, old.field_rate
    new.lost, new.added = old.lost, old.added
    new.collisions, new.tunnelled = old.collisions, old.tunnelled
    new.impulses = vec[float](old.impulses)
    new.drained, new.crossings = old.drained.copy(), old.crossings.copy()
    for mover in old.movers:
        new.movers.append(mover.copy())
        _requeue(new, mover, new.movers[-1])
    for emitter in old.emitters:
        model = copy_ball(emitter.model)
        twin = Emitter(emitter.id, model, emitter.rate, emitter.spread, emitter.left)
        twin.since, twin.made = emitter.since, emitter.made
        new.emitters.append(twin)
        _requeue(new, emitter, twin)
    _Copier(old, new).copy_balls()
    return new


def _requeue(space: Space, old: Timer, new: Timer) -> None:
    new.due = old.due
    if old.ticket != UNQUEUED:
        space.queue.schedule(new, old.due)


class _Copier:
    """Finds each ball's twin by its `index`."""

    def __init__(self, old: Space, new: Space) -> None:
        self._old, self._new = old, new
        self._contacts: dict[Contact, Contact] = {}
        self._gone = Ball(1.0, 1.0, 1.0, False)  # stands for every ball that has left
        self._gone.stamp = -1

    def copy_balls(self) -> None:
        old, new = self._old, self._new
        balls = [ball for ball in old.balls if ball.mode != GONE]
        for ball in balls:
            ball.index = len(new.balls)
            new.balls.append(copy_ball(ball))
        for link in old.links.values():
            new.links[link.id] = self._link(link)
        for ball in balls:
            self._connect(ball, new.balls[ball.index])
        new.pending = [self._twin(ball) for ball in old.pending if ball.mode != GONE]
        for n in range(len(old.grid.levels)):
            level, twin = old.grid.levels[n], new.grid.levels[n]
            twin.stride, twin.balls = level.stride, [self._twin(ball) for ball in level.balls]
            twin.buckets, twin.next = level.buckets[:], level.next[:]
            twin.boxes, twin.found = level.boxes[:], level.found[:]
        new.grid.list_used()
        for ball in balls:
            ball.index = -1

    def _twin(self, ball: Ball) -> Ball:
        if ball is self._old.ground:
            return self._new.ground
        return self._gone if ball.index < 0 else self._new.balls[ball.index]

    def _connect(self, old: Ball, new: Ball) -> None:
        _requeue(self._new, old, new)
        partner, island = old.partner, old.island
        new.partner = None if partner is None else self._twin(partner)
        if old.contacts:
            new.contacts = [self._contact(contact) for contact in old.contacts]
        if old.links:
            new.links = [self._new.links[link.id] for link in old.links]
        if island is not None and new.island is None:
            self._island(island)

    def _island(self, old: Island) -> None:
        new = Island(old.id, old.since)
        new.balls = [self._twin(ball) for ball in old.balls]
        new.contacts = [self._contact(contact) for contact in old.contacts]
        new.links = [self._new.links[link.id] for link in old.links]
        new.is_grounded, new.is_asleep, new.frame = old.is_grounded, old.is_asleep, old.frame
        new.is_lossless, new.due = old.is_lossless, old.due
        new.power, new.field_power, new.work = old.power, old.field_power, old.work
        for ball in new.balls:
            if ball is not self._gone:
                ball.island = new
        _requeue(self._new, old, new)

    def _contact(self, old: Contact) -> Contact:
        new = self._contacts.get(old)
        if new is None:
            new = Contact(self._twin(old.first), self._twin(old.second), old.piece)
            new.normal, new.load, new.grip, new.torque = old.normal, old.load, old.grip, old.torque
            new.is_listed, new.is_held, new.is_new = old.is_listed, old.is_held, old.is_new
            self._contacts[old] = new
        return new

    def _link(self, old: Link) -> Link:
        new = Link(old.id, old.kind, self._twin(old.first), self._twin(old.last), old.rest_length)
        new.stiffness, new.damping, new.is_direct = old.stiffness, old.damping, old.is_direct
        new.first_aim, new.last_aim = old.first_aim, old.last_aim
        new.first_pulley, new.last_pulley = old.first_pulley, old.last_pulley
        new.fixed_length, new.tension, new.is_taut = old.fixed_length, old.tension, old.is_taut
        return new

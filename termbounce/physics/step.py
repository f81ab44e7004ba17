"""The stages of a step, in order."""

from typing import NamedTuple

from termbounce.physics import coasting, discrete, edges, sleep
from termbounce.physics.arrays import NO_INDICES, Indices
from termbounce.physics.drag import apply_drag
from termbounce.physics.flight.arrival import arrive
from termbounce.physics.flight.rounds import fly
from termbounce.physics.flight.tracks import Tracks
from termbounce.physics.flight.tunnelling import count_tunnelled
from termbounce.physics.geometry.neighbours import Neighbours
from termbounce.physics.piles.correction import correct_energy
from termbounce.physics.piles.hold import hold_piles
from termbounce.physics.piles.loads import Loads
from termbounce.physics.sources.drains import Drains
from termbounce.physics.tick import Tick


class Outcome(NamedTuple):
    loads: Loads  # for the next step
    drained: Indices  # rows of balls
    by_drain: Indices  # for each of those
    escaped: Indices  # rows of balls


def advance(tick: Tick, loads: Loads, drains: Drains, may_sleep: bool) -> Outcome:
    """Move the balls and book what happens. Those that leave are named, but not yet removed."""
    if sorting := coasting.sort_out(tick, drains):
        busy = tick._replace(balls=tick.balls.select(sorting.busy))
        coasting.coast(tick, sorting.is_gliding)
        loads, drained, by_drain = _take_stages(busy, loads, drains, may_sleep)
        tick.balls.put(sorting.busy, busy.balls)
        drained = sorting.busy[drained]
    else:
        loads, drained, by_drain = _take_stages(tick, loads, drains, may_sleep)
    edges.wrap_round(tick)
    return Outcome(loads, drained, by_drain, edges.gone_for_good(tick))


def _take_stages(
    tick: Tick, loads: Loads, drains: Drains, may_sleep: bool
) -> tuple[Loads, Indices, Indices]:
    """Returns the first three parts of the outcome."""
    balls, arena, ledger = tick.balls, tick.arena, tick.ledger
    before = balls.position

    unused_drag = apply_drag(tick)
    neighbours = Neighbours(balls, arena, tick.dt)
    holding, loads = hold_piles(tick, neighbours, loads)
    legs = fly(tick, neighbours, holding)
    arrive(tick, legs, holding)
    correct_energy(tick, legs, holding)
    sleep.wake(balls, legs.ball[legs.later()])
    discrete.mend(tick, before)
    apply_drag(tick, unused_drag)

    drained = by_drain = NO_INDICES
    if arena.has_walls or drains.names:
        tracks = Tracks.of(legs, balls)
        ledger.tunnelled += count_tunnelled(tracks, legs, arena)
        drained, by_drain = drains.entered(tracks)

    sleep.time_calm(tick, holding)
    if may_sleep:
        sleep.settle(tick, holding.links)
    return loads, drained, by_drain

"""Putting still balls to sleep, an island of touching balls at a time."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Indices, Mask, lowest_linked, where_true
from termbounce.physics.balls import Balls
from termbounce.physics.ledger import Ledger
from termbounce.physics.piles.holding import Holding
from termbounce.physics.tick import Tick


def stir(balls: Balls, rows: Indices) -> bool:
    """Wake the islands of these balls. If nothing comes of it, they soon sleep again."""
    sleepers = rows[balls.asleep[rows]]
    if len(sleepers):
        balls.asleep[np.isin(balls.island, balls.island[sleepers])] = False
    return bool(len(sleepers))


def wake(balls: Balls, rows: Indices) -> None:
    """Wake the islands of these balls for long enough to find out whether they fall."""
    if np.count_nonzero(balls.asleep[rows]):
        was_asleep = balls.asleep.copy()
        stir(balls, rows)
        balls.calm_time[was_asleep & ~balls.asleep] = 0


def time_calm(tick: Tick, holding: Holding) -> None:
    """A ball on an exact path is calm only at rest. One in a pile may tremble a little."""
    balls = tick.balls
    is_calm = (balls.velocity == 0) & (balls.spin == 0)
    if len(holding.steered):
        a, b = holding.links
        in_pile = balls.pressed & ~balls.asleep
        in_pile[a[balls.pressed[b]]] = in_pile[b[balls.pressed[a]]] = True
        rows = where_true(in_pile)
        radius = balls.radius[rows]
        speed = np.maximum(np.abs(balls.velocity[rows]), np.abs(balls.spin[rows]) * radius)
        speed[rows.searchsorted(holding.steered)] += np.abs(holding.drift)
        tremble = tolerances.CALM_SHARE * np.sqrt(abs(tick.arena.gravity) * radius)
        is_calm[rows] = speed < tremble + tolerances.LEAST_IMPACT_SPEED
        is_calm[holding.squeezed] = False
    balls.calm_time = (balls.calm_time + tick.dt) * is_calm


def settle(balls: Balls, links: tuple[Indices, Indices], ledger: Ledger) -> None:
    """Put to sleep the islands in which every ball has been calm for a while."""
    is_drowsy: Mask = ~balls.asleep & (balls.calm_time >= tolerances.SLEEP_DELAY)
    if not is_drowsy.any():
        return
    root = lowest_linked(len(balls), *links)
    is_restless = np.zeros(len(balls), bool)
    is_restless[root[~is_drowsy]] = True
    rows = where_true(~is_restless[root])
    ledger.lost += balls.kinetic(rows)
    balls.velocity[rows] = balls.spin[rows] = 0
    balls.asleep[rows] = True
    balls.island[rows] = balls.id[root[rows]]

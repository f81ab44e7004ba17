"""Putting still balls to sleep, an island of touching balls at a time."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import Floats, Indices, Mask, lowest_linked, sums, where_true
from termbounce.physics.balls import Balls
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
    a, b = holding.links
    if len(a) or len(holding.steered):
        in_pile = balls.pressed & ~balls.asleep
        in_pile[a] = in_pile[b] = True
        rows = where_true(in_pile)
        radius = balls.radius[rows]
        speed = np.maximum(np.abs(balls.velocity[rows]), np.abs(balls.spin[rows]) * radius)
        speed[rows.searchsorted(holding.steered)] += np.abs(holding.drift)
        is_calm[rows] = speed < _tremble(tick, radius)
        is_calm[holding.squeezed] = False
    balls.calm_time = (balls.calm_time + tick.dt) * is_calm


def settle(tick: Tick, links: tuple[Indices, Indices]) -> None:
    """Put to sleep the islands in which every ball has been calm for a while."""
    balls, count = tick.balls, len(tick.balls)
    is_drowsy: Mask = ~balls.asleep & (balls.calm_time >= tolerances.SLEEP_DELAY)
    if not is_drowsy.any():
        return
    root = lowest_linked(count, *links)
    momentum = np.zeros(count, complex)
    np.add.at(momentum, root, balls.mass * balls.velocity)
    glide = tolerances.GLIDE_SHARE * sums(root, balls.mass * _tremble(tick, balls.radius), count)
    is_restless = np.abs(momentum) > glide
    is_restless[root[~is_drowsy]] = True
    rows = where_true(~is_restless[root])
    tick.ledger.lost += balls.kinetic(rows)
    balls.velocity[rows] = balls.spin[rows] = 0
    balls.asleep[rows] = True
    balls.island[rows] = balls.id[root[rows]]


def _tremble(tick: Tick, radius: Floats) -> Floats:
    scale: Floats = np.sqrt(abs(tick.arena.gravity) * radius)
    return tolerances.CALM_SHARE * scale + tolerances.LEAST_IMPACT_SPEED

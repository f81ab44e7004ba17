"""The two friction laws that act on a ball wherever it is."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE, Floats
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Launch
from termbounce.physics.tick import Tick


def apply_drag(tick: Tick, unused: Floats | float = 0.0) -> Floats | float:
    """Slow the balls for half a step, by the exact solution of `dv/dt = -deceleration - damping v`.

    Returns the slowing that a ball was too slow to take, which the other half applies: from rest
    it then gains `pull - deceleration`. A rolling ball's spin slows with it, so it goes on rolling.
    """
    balls, duration = tick.balls, tick.dt / 2
    if not (balls.deceleration.max() or balls.damping.max()):
        return 0.0
    speed = np.abs(balls.velocity)
    decay = balls.damping * duration
    decayed = -np.expm1(-decay)
    mean_survival = np.divide(decayed, decay, out=np.ones(len(balls)), where=decay > 0)
    slower = speed * (1 - decayed) - balls.deceleration * duration * mean_survival - unused
    left_over: Floats = np.maximum(-slower, 0)
    slower[slower < np.where(decay > 0, tolerances.DAMPED_STOP_SPEED, tolerances.CREEP_SPEED)] = 0
    factor = np.divide(slower, speed, out=np.ones(len(balls)), where=speed > 0)

    rim_speed = np.abs(balls.spin) * balls.radius
    is_rolling = (balls.support != NONE) & (np.abs(rim_speed - speed) < tolerances.CREEP_SPEED)
    energy = balls.mass * (speed**2 / 2 + is_rolling * rim_speed**2 / 4)
    tick.ledger.lost += float((energy * (1 - factor**2)).sum())
    balls.velocity *= factor
    balls.spin *= np.where(is_rolling, factor, 1)
    return left_over


def hold_by_deceleration(first: Launch, balls: Balls) -> None:
    """A stopped ball stays put while its deceleration outweighs the pull on it."""
    if balls.deceleration.max():
        is_stuck = (first.velocity == 0) & (np.abs(first.acceleration) <= balls.deceleration)
        first.acceleration[is_stuck] = first.spin_rate[is_stuck] = 0
        first.resting_until[is_stuck] = np.nan

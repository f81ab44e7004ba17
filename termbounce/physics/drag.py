"""The two friction laws that act on a ball wherever it is."""

import numpy as np

from termbounce.physics import tolerances
from termbounce.physics.arrays import NONE
from termbounce.physics.balls import Balls
from termbounce.physics.flight.legs import Launch
from termbounce.physics.tick import Tick


def apply_drag(tick: Tick, duration: float) -> None:
    """Slow the balls by the exact solution of `dv/dt = -deceleration - damping v`.

    A rolling ball's spin slows with it, so that it obeys the law as stated and goes on rolling.
    """
    balls = tick.balls
    if not (balls.deceleration.max() or balls.damping.max()):
        return
    speed = np.abs(balls.velocity)
    decay = balls.damping * duration
    decayed = -np.expm1(-decay)
    mean_survival = np.divide(decayed, decay, out=np.ones(len(balls)), where=decay > 0)
    slower = speed * (1 - decayed) - balls.deceleration * duration * mean_survival
    slower[slower < np.where(decay > 0, tolerances.DAMPED_STOP_SPEED, tolerances.CREEP_SPEED)] = 0
    factor = np.divide(slower, speed, out=np.ones(len(balls)), where=speed > 0)

    rim_speed = np.abs(balls.spin) * balls.radius
    is_rolling = (balls.support != NONE) & (np.abs(rim_speed - speed) < tolerances.CREEP_SPEED)
    energy = balls.mass * (speed**2 / 2 + is_rolling * rim_speed**2 / 4)
    tick.ledger.lost += float((energy * (1 - factor**2)).sum())
    balls.velocity *= factor
    balls.spin *= np.where(is_rolling, factor, 1)


def hold_by_deceleration(first: Launch, balls: Balls) -> None:
    """A stopped ball stays put while its deceleration outweighs the pull on it."""
    if balls.deceleration.max():
        is_stuck = (first.velocity == 0) & (np.abs(first.acceleration) <= balls.deceleration)
        first.acceleration[is_stuck] = first.spin_rate[is_stuck] = 0
        first.resting_until[is_stuck] = np.nan

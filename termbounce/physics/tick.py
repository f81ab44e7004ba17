"""One step, or one piece of it."""

from typing import NamedTuple

from termbounce.physics.arena import Arena
from termbounce.physics.balls import Balls
from termbounce.physics.ledger import Ledger


class Tick(NamedTuple):
    """What each stage of a step acts on."""

    balls: Balls
    arena: Arena
    ledger: Ledger
    start: float  # s since the simulation began
    dt: float
    rounds: int  # of events that there is time for

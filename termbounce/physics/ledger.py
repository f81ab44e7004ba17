"""The running totals of a simulation."""

from dataclasses import dataclass


@dataclass(slots=True)
class Ledger:
    """Each entry is summed where it happens, so `energy + lost - added` is a real check."""

    lost: float = 0.0  # J taken by impacts, friction and drag
    added: float = 0.0  # J brought in or taken out from outside
    collisions: int = 0
    tunnelled: int = 0

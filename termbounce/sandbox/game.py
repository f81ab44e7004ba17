"""A game's score, its lives and its ending."""

from typing import Literal, NamedTuple


class Standing(NamedTuple):
    score: int = 0
    lives: int | None = None  # None where nothing costs one
    goal: int | None = None  # the score that wins
    seconds_left: float | None = None
    outcome: Literal["won", "lost"] | None = None

"""Refusing a scene that holds too many things."""

from termbounce.scene import limits
from termbounce.scene.errors import SceneError


def check_totals(*, balls: int, segments: int, swarms: int, emitters: int, drains: int) -> None:
    """`segments` counts pegs too."""
    for things, count, limit in (
        ("balls", balls, limits.MAX_BALLS),
        ("wall segments and pegs", segments, limits.MAX_SEGMENTS),
        ("swarms", swarms, limits.MAX_SOURCES),
        ("emitters", emitters, limits.MAX_SOURCES),
        ("drains", drains, limits.MAX_SOURCES),
    ):
        if count > limit:
            raise SceneError(f"{count:,} {things} are too many", cure=f"The limit is {limit:,}.")

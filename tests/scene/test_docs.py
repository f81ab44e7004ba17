"""The manual's tables of scene keys and limits agree with the code."""

import re
import tomllib

import msgspec
import pytest

from termbounce.scene import limits
from termbounce.scene.kinds import keys_of
from termbounce.scene.schema import (
    REPEATED_TABLES,
    SINGLE_TABLES,
    Ball,
    ConvexBody,
    Motion,
    Scene,
    Surface,
)
from termbounce.scene.validation import TABLES
from tests.test_manual import table_under

SECTIONS = {
    "The top of the file": Scene,
    "Surfaces": Surface,
    "`motion`": Motion,
    **{f"`[{name}]`": kind for name, kind in SINGLE_TABLES.items()},
    **{f"`[[{name}]]`": kind for name, kind in REPEATED_TABLES.items()},
}


def listed_elsewhere(kind):
    if issubclass(kind, ConvexBody):
        return keys_of(Ball)
    for other in (Ball, Surface):
        if kind is not other and keys_of(other).keys() - keys_of(kind).keys() <= {
            "position",
            "on",
            "along",
        }:
            return keys_of(other)
    return {*TABLES, "params"}


@pytest.mark.parametrize(("heading", "kind"), SECTIONS.items())
def test_every_key_is_listed_with_its_default(heading, kind):
    listed = {key.strip("`"): default for key, default, _ in table_under(heading, "scenes.md")}
    keys = keys_of(kind)
    assert listed.keys() == keys.keys() - listed_elsewhere(kind)
    for name, default in listed.items():
        assert (default == "required") == keys[name].required
        if literal := re.fullmatch("`([^`]*)`", default):
            value = tomllib.loads(f"value = {literal[1]}")["value"]
            assert msgspec.convert(value, keys[name].annotation) == keys[name].default
        else:
            assert keys[name].default in (None, "")


def test_the_table_of_limits():
    def number(cell):
        return None if not cell else float(cell.replace(",", ""))

    listed = [(number(low), number(high)) for _, low, high in table_under("Limits", "scenes.md")]
    assert listed == [
        (None, limits.MAX_FILE_SIZE),
        (None, limits.MAX_NESTING),
        (None, limits.MAX_TABLES),
        (None, limits.MAX_WORD_LENGTH),
        (None, limits.MAX_BALLS),
        (None, limits.MAX_ATTRACTING),
        (None, limits.MAX_SEGMENTS),
        (None, limits.MAX_LINKS),
        (None, limits.MAX_PULLEYS),
        (None, limits.MAX_SOURCES),
        (None, limits.MAX_NAME_LENGTH),
        (None, limits.MAX_DESCRIPTION_LENGTH),
        (limits.MIN_WORLD_SIZE, limits.MAX_WORLD_SIZE),
        (-limits.MAX_WORLD_SIZE, limits.MAX_WORLD_SIZE),
        (limits.MIN_RADIUS, limits.MAX_RADIUS),
        (limits.MIN_MASS, limits.MAX_MASS),
        (None, limits.MAX_SPEED),
        (None, limits.MAX_SPIN),
        (None, limits.MAX_ACCELERATION),
        (0, limits.MAX_DAMPING),
        (0, limits.MAX_FRICTION),
        (-limits.MAX_ANGLE, limits.MAX_ANGLE),
        (limits.MIN_INERTIA, 1),
        (0, limits.MAX_AIR_DRAG),
        (0, limits.MAX_ATTRACTION),
        (0, limits.MAX_PULL),
        (None, limits.MAX_SURFACE_SPEED),
        (None, limits.MAX_SURFACE_SPIN),
        (limits.MIN_PERIOD, limits.MAX_DURATION),
        (limits.MIN_LINK_LENGTH, limits.MAX_LINK_LENGTH),
        (limits.MIN_STIFFNESS, limits.MAX_STIFFNESS),
        (None, limits.MAX_SPRING_RATE),
        (0, limits.MAX_TRAILS),
        (limits.MIN_ZOOM, limits.MAX_ZOOM),
        (limits.MIN_PLAY_SPEED, limits.MAX_PLAY_SPEED),
        (limits.MIN_EMITTER_RATE, limits.MAX_EMITTER_RATE),
        (0, float(limits.MAX_WHOLE_NUMBER)),
        (limits.MIN_STEP_RATE, limits.MAX_STEP_RATE),
        (0, limits.MAX_DURATION),
        (1 / limits.MAX_STEP_RATE, limits.MAX_DURATION),
        (limits.MIN_STATS_INTERVAL, limits.MAX_DURATION),
        (None, limits.MAX_RUNS),
        (limits.MIN_FRAME_RATE, limits.MAX_FRAME_RATE),
        (limits.MIN_BANDWIDTH, limits.MAX_BANDWIDTH),
        (limits.MIN_CELL_ASPECT, limits.MAX_CELL_ASPECT),
    ]

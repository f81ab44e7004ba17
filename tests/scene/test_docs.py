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
from tests.test_manual import page, table_under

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
    rows = table_under(heading, "scenes.md")
    listed = {key.strip("` "): default for keys, default, _ in rows for key in keys.split(",")}
    keys = keys_of(kind)
    assert listed.keys() == keys.keys() - listed_elsewhere(kind)
    for name, default in listed.items():
        assert (default == "required") == keys[name].required
        if literal := re.fullmatch("`([^`]*)`", default):
            value = tomllib.loads(f"value = {literal[1]}")["value"]
            assert msgspec.convert(value, keys[name].annotation) == keys[name].default
        else:
            assert keys[name].default in (None, "", 0)


def test_every_limit_is_stated():
    section = page("scenes.md").split("## Limits")[1]
    numbers = re.findall(r"\d[\d,]*(?:\.\d+)?(?:e-?\d+)?", section)
    stated = {float(number.replace(",", "")) for number in numbers}
    left_out = {"MAX_PARAM", "MAX_SCORE", "MAX_WHOLE_NUMBER", "MAX_ZOOM"}  # beyond any real use
    values = {name: value for name, value in vars(limits).items() if name[:4] in ("MIN_", "MAX_")}
    assert {name for name, value in values.items() if value not in stated} == left_out

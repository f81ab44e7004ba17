"""Words for a value that does not suit its key: what is wrong, and what to write."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from termbounce.scene.errors import shortened, span, suggestion
from termbounce.scene.kinds import Key
from termbounce.scene.schema import Law, Table

# A value to copy, by its shape, for a key that has no example of its own.
EXAMPLES = {
    "pair": "[3, 0]",
    "point": "[8, 4.5]",
    "region": "[[0, 4], [16, 9]]",
    "points": "[[1, 6], [8, 3]]",
    "ends": '["bob", [8, 8]]',
    "tables": '[{ name = "bumper", value = 100 }]',
    "balls": '["plank"]',
    "choices": '["velocity", "energy"]',
    "table": '{ drive = "swing", shift = [3, 0], period = 2 }',
}
NOUNS = {
    "point": "a pair of numbers, x and y",
    "pair": "a pair of numbers",
    "region": "two corners",
    "points": "a list of points",
    "ends": "two ends, each a body's name, a point or { body = ..., at = ... }",
    "balls": "a list of names",
    "choices": "a list",
    "table": "a table",
    "tables": "a list of tables",
}
DECIMAL_COMMA_CURE = "Write decimals with a point, not a comma: 0.5."
ITEMS_SHOWN = 6  # of a list that a message repeats
LARGEST_SHOWN = 10**30  # Python refuses to print an integer of thousands of digits


Fault = tuple[str, str]  # the problem and the cure


def fault_in(value: Any, key: Key) -> Fault | None:
    """What is wrong with a value for this key, if anything. It does not look into a table."""
    match key.shape:
        case "number" | "whole":
            return _in_number(value, key)
        case "choice":
            return _in_choice(value, key)
        case "flag" if not isinstance(value, bool):
            problem = f"{shown(value)} is neither true nor false"
            return problem, "Write true or false, in lower case and without quotes."
        case "text" | "color" | "ball":
            return _in_text(value, key)
        case "flag":
            return None
        case "table" if isinstance(value, Mapping):
            return None
        case "tables" if isinstance(value, list) and all(isinstance(v, Mapping) for v in value):
            return None
    return _in_list(value, key)


def _in_number(value: Any, key: Key) -> Fault | None:
    if key.varies and isinstance(value, Law):
        return None
    noun = "a whole number" if key.shape == "whole" else "a number"
    is_number = type(value) in (int, float)
    if is_number and key.lowest <= value <= key.highest:
        if key.shape != "whole" or type(value) is int:
            return None
        problem = f"is not {noun}"
    elif isinstance(value, float) and not math.isfinite(value):
        problem = "is not a finite number"
    else:
        problem = "is out of range" if is_number else f"is not {noun}"
    return f"{shown(value)} {problem}", f"Give {noun} {span(key.lowest, key.highest, key.unit)}."


def _in_choice(value: Any, key: Key) -> Fault | None:
    if value in key.choices:
        return None
    listed = ", ".join(map(shown, key.choices))
    if value is None:
        return "this cannot be left out", f"Give one of {listed}."
    cure = suggestion(shown(value).strip('"'), key.choices) or "Write one of those."
    return f"{shown(value)} is not one of {listed}", cure


def _in_text(value: Any, key: Key) -> Fault | None:
    if not isinstance(value, str):
        return f"{shown(value)} is not text", "Put it in double quotes."
    if key.highest and len(value) > key.highest:
        return f"{len(value):,} characters are too many", f"The limit is {key.highest:,}."
    return None


def _in_list(value: Any, key: Key) -> Fault | None:
    is_list = isinstance(value, list | tuple) and not key.table
    if is_list and (len(value) == 2 or key.shape in ("points", "choices", "balls")):
        return next(filter(None, (_in_item(item, key) for item in value)), None)
    return _misshapen(value, key.shape, key)


def _in_item(item: Any, key: Key) -> Fault | None:
    match key.shape, item:
        case "choices", _:
            return _in_choice(item, key)
        case "pair" | "point", _:
            return _in_number(item, key)
        case "balls", _:
            return _in_text(item, key)
        case "ends", str() | Mapping():
            return None
        case _, (x, y):
            return _in_number(x, key) or _in_number(y, key)
    return _misshapen(item, "point", key)


def _misshapen(value: Any, shape: str, key: Key) -> Fault:
    cure = f"Write it like {key.name} = {key.example or EXAMPLES[key.shape]}."
    if key.varies:
        cure = 'Write it like force = [3, 0] or force = ["3 * cos(360 * t)", 0].'
    could_be_split = shape in ("pair", "point") and isinstance(value, list | tuple)
    if could_be_split and any(type(a) is type(b) is int for a, b in pairwise(value)):
        cure = f"{DECIMAL_COMMA_CURE} {cure}"
    return f"{shown(value)} is not {NOUNS[shape]}", cure


def shown(value: object, depth: int = 2) -> str:
    """A value much as a scene file spells it, cut short."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            return f'"{shortened(value)}"'
        case int() if abs(value) > LARGEST_SHOWN:
            return "a huge number"
        case Law():
            return shown(value.text)
        case Mapping() | Table():
            return "a table"
        case list() | tuple():
            items = [shown(each, depth - 1) for each in value[: ITEMS_SHOWN if depth else 0]]
            return shortened(f"[{', '.join(items + ['...'] * (len(items) < len(value)))}]")
    return shortened(str(value))

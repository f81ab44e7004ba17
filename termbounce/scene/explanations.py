"""Words for a value that does not suit its key: what is wrong, and what to write."""

import math
import re
from itertools import pairwise
from typing import Any

from msgspec import inspect

from termbounce.scene.errors import shortened, span, suggestion

PAIR_EXAMPLES = {
    "size": "[16, 9]",
    "gravity": "[0, -9.81]",
    "velocity": "[3, 0]",
    "position": "[8, 4.5]",
    "region": "[[0, 4], [16, 9]]",
    "points": "[[1, 6], [8, 3]]",
}
QUOTED_NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?\s*", re.IGNORECASE)
DECIMAL_COMMA_CURE = "Write decimals with a point, not a comma: 0.5."
ITEMS_SHOWN = 6  # of a list that a message repeats
LARGEST_SHOWN = 10**30  # Python refuses to print an integer of thousands of digits


def explain_value(key: str, value: Any, annotation: object) -> tuple[str, str]:
    """The problem and the cure for a value that does not convert to its annotation."""
    return _explain(key, value, inspect.type_info(annotation))


def _explain(key: str, value: Any, wanted: inspect.Type, unit: str = "") -> tuple[str, str]:
    match wanted:
        case inspect.UnionType(types=(optional, _)):
            return _explain(key, value, optional)
        case inspect.Metadata(type=inner, extra=extra):
            return _explain(key, value, inner, (extra or {}).get("unit", ""))
        case inspect.FloatType() | inspect.IntType():
            return _explain_number(value, wanted, unit)
        case inspect.TupleType() | inspect.VarTupleType():
            return _explain_list(key, value, wanted)
        case inspect.LiteralType(values=choices):
            names = [str(choice) for choice in choices]
            problem = f"{shown(value)} is not one of {', '.join(map(shown, names))}"
            return problem, suggestion(shown(value).strip('"'), names) or "Write one of those."
        case inspect.StrType(max_length=longest) if isinstance(value, str):
            return f"{len(value):,} characters are too many", f"The limit is {longest:,}."
        case inspect.StrType():
            return f"{shown(value)} is not text", "Put it in double quotes."
    return f"{shown(value)} is neither true nor false", "Write true or false, without quotes."


def _explain_number(
    value: Any, wanted: inspect.FloatType | inspect.IntType, unit: str
) -> tuple[str, str]:
    assert wanted.ge is not None and wanted.le is not None, "every number has a range"
    noun = "a whole number" if isinstance(wanted, inspect.IntType) else "a number"
    cure = f"Give {noun} {span(wanted.ge, wanted.le, unit)}."
    if isinstance(value, str) and QUOTED_NUMBER.fullmatch(shortened(value)):
        cure = f"Remove the quotes. {DECIMAL_COMMA_CURE if ',' in value else ''}".strip()
        return f"{shown(value)} is in quotes, so it is text and not a number", cure
    if isinstance(value, float) and not math.isfinite(value):
        return f"{shown(value)} is not a finite number", cure
    if type(value) in (int, float) and not wanted.ge <= value <= wanted.le:
        return f"{shown(value)} is out of range", cure
    return f"{shown(value)} is not {noun}", cure


def _explain_list(
    key: str, value: Any, wanted: inspect.TupleType | inspect.VarTupleType
) -> tuple[str, str]:
    is_pair = isinstance(wanted, inspect.TupleType)
    item = wanted.item_types[0] if isinstance(wanted, inspect.TupleType) else wanted.item_type
    of_points = isinstance(item, inspect.TupleType)
    cure = f"Write it like {key} = {PAIR_EXAMPLES[key]}."
    is_list = isinstance(value, list | tuple)
    if is_list and (len(value) == 2 or not is_pair):
        return _explain(key, next(each for each in value if not _suits(each, item)), item)
    if of_points:
        return f"{shown(value)} is not {'two corners' if is_pair else 'a list of points'}", cure
    if is_list and any(type(a) is type(b) is int for a, b in pairwise(value)):
        cure = f"{DECIMAL_COMMA_CURE} {cure}"
    return f"{shown(value)} is not a pair of numbers, x and y", cure


def _suits(value: Any, wanted: inspect.Type) -> bool:
    """Whether an item of a list, which is a point or a number, is acceptable."""
    match wanted:
        case inspect.Metadata(type=inspect.FloatType(ge=lowest, le=highest)):
            return type(value) in (int, float) and bool(lowest <= value <= highest)
        case inspect.TupleType(item_types=(item, _)) if isinstance(value, list | tuple):
            return len(value) == 2 and all(_suits(each, item) for each in value)
    return False


def shown(value: object, depth: int = 2) -> str:
    """A value much as a scene file spells it, cut short."""
    match value:
        case bool():
            return str(value).lower()
        case str():
            return f'"{shortened(value)}"'
        case int() if abs(value) > LARGEST_SHOWN:
            return "a huge number"
        case dict():
            return "a table"
        case list() | tuple():
            items = [shown(each, depth - 1) for each in value[: ITEMS_SHOWN if depth else 0]]
            return shortened(f"[{', '.join(items + ['...'] * (len(items) < len(value)))}]")
    return shortened(str(value))

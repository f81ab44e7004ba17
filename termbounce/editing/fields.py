"""A form's fields, made from the schema's keys, and the text that a person types into them.

Ranges and expressions are the scene's to check.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from termbounce.scene.errors import SceneError, shortened
from termbounce.scene.explanations import DECIMAL_COMMA_CURE
from termbounce.scene.expressions import is_expression
from termbounce.scene.kinds import Key, keys_of
from termbounce.scene.schema import Table
from termbounce.text import significant

MOST_DIGITS, FEWEST_DIGITS = 10, 6  # shown; a value that is not retyped keeps all of its own
FIELD_WIDTH = 20  # characters that a form shows of a value
YES_NO = ("yes", "no")
NO_TABLE = "none"  # as the first field of a table inside another, takes all of it out
NO_BALL = '""'  # since a blank field means the default
UNIT_SIGNS = {"^2": "²", "^3": "³", "degrees": "°", "per second": "1/s"}
# A form starts with the required keys and these. Otherwise it has the schema's order.
FIRST = (
    "kind", "gravity", "position", "velocity", "radius", "size", "rotation", "angles", "closed",
    "one_way", "mass", "restitution", "friction", "static_friction", "on", "along",
)  # fmt: skip
LAST = ("method", "motion", "name", "color")
PUNCTUATION = str.maketrans("，；（）;[]", ",,(),()")


class Field(NamedTuple):
    key: str  # dotted inside a table: "motion.period"
    label: str
    read: Callable[[str], Any]
    hint: str
    choices: tuple[str, ...]
    blank: str
    required: bool
    condition: tuple[str, tuple[str, ...]] | None  # it is shown while that field is one of those

    def text_of(self, value: Any) -> str:
        """With fewer digits if that lets it fit, since a field would hide the first ones."""
        if value == "" and self.read is ball_name:
            return NO_BALL
        texts = (as_text(value, digits) for digits in range(MOST_DIGITS, FEWEST_DIGITS - 1, -1))
        return next((text for text in texts if len(text) <= FIELD_WIDTH), as_text(value))


def fields_of(table: type[Table]) -> Iterator[Field]:
    """A table inside it is switched on by its first key, which must be a choice."""
    for key in sorted(keys_of(table).values(), key=_place):
        if key.table is None or key.shape != "table":
            yield field_for(key)
            continue
        first, *others = (field_for(inner, key.name) for inner in keys_of(key.table).values())
        yield first._replace(label=key.name, choices=(NO_TABLE, *first.choices))
        for field in others:
            yield field._replace(condition=field.condition or (first.key, first.choices))


def _place(key: Key) -> tuple[bool, int]:
    if key.name in FIRST:
        return key.name not in FIRST[:2] and not key.required, FIRST.index(key.name)
    return not key.required, len(FIRST) + (LAST.index(key.name) + 1 if key.name in LAST else 0)


def field_for(key: Key, outer: str = "") -> Field:
    unit, prefix = key.unit, outer and f"{outer}."
    for spelt, sign in UNIT_SIGNS.items():
        unit = unit.replace(spelt, sign)
    rows = f"{', '.join(keys_of(key.table))}; and so on" if key.table else ""
    return Field(
        key=prefix + key.name,
        label=(outer and "  ") + key.name.replace("_", " "),
        read=partial(tables, key.table) if key.table else READERS.get(key.shape, str),
        hint=rows or ", ".join(filter(None, (unit, key.hint))),
        choices=YES_NO if key.shape == "flag" else key.choices if key.shape == "choice" else (),
        blank=key.blank or as_text(key.default),
        required=key.required,
        condition=key.when and (prefix + key.when[0], key.when[1]),
    )


def as_text(value: Any, digits: int = MOST_DIGITS) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            mantissa = f"{value:.{digits - 1}e}".partition("e")[0].rstrip("0")
            is_long = abs(value) >= 1e6  # so its zeros would be hard to count
            return significant(value, sum(map(str.isdigit, mantissa)) or 1 if is_long else digits)
        case dict():
            return as_text(list(value.values()), digits)
        case [[*_] | dict(), *_]:
            return "; ".join(as_text(point, digits) for point in value)
        case [*_]:
            return ", ".join(as_text(part, digits) for part in value)
    return str(value)


def number(text: str) -> float | str:
    """Or an expression, as it was typed."""
    text = text.strip("\"' ")
    with suppress(ValueError):
        return float(_plain(text))
    if is_expression(text):
        return text
    cure = DECIMAL_COMMA_CURE if "," in text else "Type one like 2.5 or 2 * load, with no unit."
    raise SceneError(f'"{shortened(text)}" is not a number', cure=cure)


def whole_number(text: str) -> float | str:
    """An int where the text is one, since a float would round a long seed."""
    with suppress(ValueError):
        return int(_plain(text))
    return number(text)


def number_pair(text: str) -> list[float | str]:
    """From "3, 8", "3 8", "(3; 8)", "[3, 8]" or "max(a, b), 2 * h"."""
    parts = _parts(text.translate(PUNCTUATION))
    if len(parts) != 2:
        cure = DECIMAL_COMMA_CURE if len(parts) > 2 else "Type x and y, like 0, -9.81."
        raise SceneError(f'"{shortened(text)}" is not two numbers', cure=cure)
    return [number(part) for part in parts]


def number_pairs(text: str) -> list[list[float | str]]:
    numbers = [number(part) for part in _parts(text.translate(PUNCTUATION))]
    if len(numbers) % 2:
        cure = "Type x and y for each, like 7, 8; 9, 8."
        raise SceneError(f'"{shortened(text)}" is not a list of points', cure=cure)
    return [numbers[start : start + 2] for start in range(0, len(numbers), 2)]


def _parts(text: str) -> list[str]:
    """Cut at commas, but for those of a function, and at spaces between plain numbers."""
    parts, part, calls = [], "", [False]  # for each open bracket, whether it is a function's
    for token in re.findall(r"\w\(|.", text + ","):
        if token == "," and not any(calls):
            parts.append(part)
            part = ""
            continue
        part += token
        if token.endswith("("):
            calls.append(token != "(")
        elif token == ")" and len(calls) > 1:
            calls.pop()
    parts.append(part)  # what an open bracket has left
    found = []
    for part in parts:
        surplus = part.count("(") - part.count(")")  # brackets round a whole pair
        part = part.replace("(", "", surplus) if surplus > 0 else part.rsplit(")", -surplus)[0]
        words = part.strip("() ").split()
        is_plain = all(re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", _plain(each)) for each in words)
        found += words if is_plain else [part]
    return found


def ball_name(text: str) -> str:
    return "" if text == NO_BALL else text


def names(text: str) -> list[str]:
    return [name.strip() for name in re.split("[,;，；]", text) if name.strip()]


def tables(table: type[Table], text: str) -> list[dict[str, Any]]:
    """Each one's values in the order of its keys, as in "bumper, 100; target, 500"."""
    keys, values = keys_of(table).values(), names(text)
    if len(values) % len(keys):
        cure = f"Type the {' and the '.join(keys_of(table))} of each, with commas between."
        raise SceneError(f'"{shortened(text)}" lacks a part', cure=cure)
    rest = iter(values)
    rows = range(len(values) // len(keys))
    return [{key.name: field_for(key).read(next(rest)) for key in keys} for _ in rows]


def _plain(text: str) -> str:
    """As an ASCII keyboard would have typed it. A raised digit is no plain one."""
    return (
        text if re.search("[²³]", text) else unicodedata.normalize("NFKC", text).replace("−", "-")
    )


READERS: dict[str, Callable[[str], Any]] = {
    "number": number,
    "whole": whole_number,
    "flag": lambda text: text == YES_NO[0],
    "ball": ball_name,
    "balls": names,
    "choices": lambda text: re.findall(r"\w+", _plain(text)),
    "pair": number_pair,
    "point": number_pair,
    "points": number_pairs,
}

"""Turning one table of plain data into its type, or saying which key is wrong and why."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError

from termbounce.scene.errors import Keys, SceneError, nearest, shortened, suggestion
from termbounce.scene.explanations import fault_in, shown
from termbounce.scene.kinds import Key, keys_of, keys_shaped
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES, Motion, Scene, Table

T = TypeVar("T", bound=Table)

LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
HOMES: dict[str, type[Table]] = {
    "the lines above the first table": Scene,
    **{f"[{name}]": kind for name, kind in SINGLE_TABLES.items()},
    **{f"[[{name}]]": kind for name, kind in REPEATED_TABLES.items()},
    "motion = { ... }": Motion,
}
# Everyday words, for which the nearest spelling is not the nearest meaning.
KEYS_MEANT = {
    "restitution": {"bounce", "bounciness", "elasticity"},
    "position": {"x", "y", "pos", "center", "centre"},
    "velocity": {"vx", "vy", "vel"},
    "radius": {"size", "diameter", "r"},
    "size": {"width", "height"},
    "mass": {"weight"},
    "damping": {"drag"},
    "stiffness": {"k"},
    "kind": {"type"},
    "drive": {"type", "kind"},
    "ends": {"points", "balls", "from", "to"},
    "angles": {"angle", "start", "end"},
    "turn": {"angle", "rotate"},
    "region": {"position", "area"},
    "points": {"position", "start", "end", "from", "to"},
}
COLORS_MEANT = {
    "orange": "orange1",
    "brown": "orange4",
    "gold": "gold1",
    "pink": "pink1",
    "grey": "grey50",
    "gray": "gray50",
}


def table_from_data(kind: type[T], data: Mapping[str, Any], keys: Keys = ()) -> T:
    """Check types and ranges. `keys` says where the table stands, for the error."""
    try:
        table = msgspec.convert(data, kind)
    except (msgspec.ValidationError, UnicodeError):
        table = kind(**_key_by_key(kind, data, keys))
    for key in keys_shaped(kind, "text", "color"):
        if (text := getattr(table, key.name)) != key.default:
            _check_text(text, key, keys)
    return table


def _key_by_key(kind: type[Table], data: Mapping[str, Any], keys: Keys) -> dict[str, Any]:
    """The slow way, which forgives what it can and names the first fault."""
    known = keys_of(kind)
    values = {}
    for name, value in data.items():
        if name not in known:
            cure = _cure_for_unknown(str(name), kind)
            raise SceneError("unknown key", keys=(*keys, shortened(str(name))), cure=cure)
        values[name] = _converted(value, known[name], (*keys, name))
    for key in known.values():
        if key.required and key.name not in data and (fault := fault_in(None, key)):
            raise SceneError(f"{key.name} is missing", keys=keys, cure=fault[1])
    return values


def _converted(value: Any, key: Key, keys: Keys) -> Any:
    if value is None and key.optional:
        return None
    value = _tidied(value, key)
    if fault := fault_in(value, key):
        raise SceneError(fault[0], keys=keys, cure=fault[1])
    if key.table:
        return table_from_data(key.table, value, keys)
    return value if isinstance(value, str) else msgspec.convert(value, key.annotation)


def _tidied(value: Any, key: Key, depth: int = 2) -> Any:
    """Forgive the spellings that can mean only one thing, and NumPy's numbers and arrays."""
    match value.tolist() if hasattr(value, "tolist") else value:
        case list(items) | tuple(items) if depth:
            return [_tidied(item, key, depth - 1) for item in items]
        case str(text) if key.choices:
            return text.strip().lower()
        case float(number) if key.shape == "whole" and number.is_integer():
            return int(number)
        case plain:
            return plain


def _check_text(text: str, key: Key, keys: Keys) -> None:
    if LONE_SURROGATE.search(text):
        problem = f"{shown(text)} holds a lone surrogate, which is not a character"
        raise SceneError(problem, keys=(*keys, key.name), cure="Give valid Unicode text.")
    if key.shape == "color" and not _is_color(text):
        forms = 'Give a name such as "red", or a code such as "#ff8800".'
        cure = suggestion(COLORS_MEANT.get(text.lower(), text), ANSI_COLOR_NAMES) or forms
        raise SceneError(f"{shown(text)} is not a colour", keys=(*keys, key.name), cure=cure)


@lru_cache(maxsize=1024)
def _is_color(text: str) -> bool:
    try:
        Color.parse(text)
    except (ColorParseError, ValueError):  # Rich lets int() fail on "rgb(1,,2)"
        return False
    return True


def _cure_for_unknown(name: str, kind: type[Table]) -> str:
    homes = [home for home, other in HOMES.items() if name in other.__struct_fields__]
    if homes and not _synonym(name, kind):
        return f"It belongs in {' or '.join(homes)}."
    meant = key_meant(name, kind)
    return f'Did you mean "{meant}"?' if meant else f"The keys here are {', '.join(keys_of(kind))}."


def key_meant(word: str, kind: type[Table]) -> str | None:
    """The key that a word is another name for, or a slip for."""
    return _synonym(word, kind) or nearest(word, keys_of(kind))


def _synonym(word: str, kind: type[Table]) -> str | None:
    return next((key for key in keys_of(kind) if word.lower() in KEYS_MEANT.get(key, ())), None)

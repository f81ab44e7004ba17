"""Turning one table of plain data into its type, or saying which key is wrong and why."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError

from termbounce.scene.errors import Keys, SceneError, shortened, suggestion
from termbounce.scene.explanations import explain_value, shown
from termbounce.scene.schema import REPEATED_TABLES, Scene, Table, WorldSettings

T = TypeVar("T", bound=Table)

CHOICE_KEYS = frozenset({"edges", "method"})
WHOLE_NUMBER_KEYS = frozenset({"format", "seed", "count", "limit"})
HOMES: dict[str, type[Table]] = {
    "the lines above the first table": Scene,
    "[world]": WorldSettings,
    **{f"[[{name}]]": kind for name, kind in REPEATED_TABLES.items()},
}
# Everyday words, for which the nearest spelling is not the nearest meaning.
KEYS_MEANT = {
    "restitution": {"bounce", "bounciness", "elasticity"},
    "position": {"x", "y", "pos", "center", "centre"},
    "velocity": {"speed", "vx", "vy", "vel"},
    "radius": {"size", "diameter", "r"},
    "size": {"width", "height"},
    "mass": {"weight"},
    "damping": {"drag"},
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
    tidy = {key: _tidied(key, value) for key, value in data.items()}
    try:
        table = msgspec.convert(tidy, kind)
    except msgspec.ValidationError:
        raise _fault_in(kind, tidy, keys) from None
    color = tidy.get("color")
    if isinstance(color, str) and not _is_color(color):
        forms = 'Give a name such as "red", or a code such as "#ff8800".'
        cure = suggestion(COLORS_MEANT.get(color.lower(), color), ANSI_COLOR_NAMES) or forms
        raise SceneError(f"{shown(color)} is not a colour", keys=(*keys, "color"), cure=cure)
    return table


def _tidied(key: str, value: object) -> object:
    """Forgive the spellings that can mean only one thing."""
    if key in CHOICE_KEYS and isinstance(value, str):
        return value.strip().lower()
    if key in WHOLE_NUMBER_KEYS and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


@lru_cache(maxsize=1024)
def _is_color(text: str) -> bool:
    try:
        Color.parse(text)
    except (ColorParseError, ValueError):  # Rich lets int() fail on "rgb(1,,2)"
        return False
    return True


def _fault_in(kind: type[Table], data: Mapping[str, Any], keys: Keys) -> SceneError:
    """The first thing wrong with a table that msgspec refused."""
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    for key, value in data.items():
        if key not in fields:
            cure = _cure_for_unknown(key, list(fields))
            return SceneError("unknown key", keys=(*keys, shortened(key)), cure=cure)
        try:
            msgspec.convert(value, fields[key].type)
        except msgspec.ValidationError:
            problem, cure = explain_value(key, value, fields[key].type)
            return SceneError(problem, keys=(*keys, key), cure=cure)
    missing = next(field for field in fields.values() if field.required and field.name not in data)
    _, cure = explain_value(missing.name, None, missing.type)
    return SceneError(f"{missing.name} is missing", keys=keys, cure=cure)


def _cure_for_unknown(key: str, known: list[str]) -> str:
    if meant := [each for each in known if key.lower() in KEYS_MEANT.get(each, ())]:
        return suggestion(meant[0], known)
    homes = [home for home, kind in HOMES.items() if key in kind.__struct_fields__]
    if homes:
        return f"It belongs in {' or '.join(homes)}."
    return suggestion(key, known) or f"The keys here are {', '.join(known)}."

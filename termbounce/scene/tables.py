"""From one table of plain data to its type, saying which key is wrong and why, and back."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace
from rich.color import ANSI_COLOR_NAMES, Color, ColorParseError

from termbounce.scene.errors import Keys, SceneError, at, nearest, shortened, suggestion
from termbounce.scene.explanations import fault_in, shown
from termbounce.scene.expressions import FUNCTIONS, VARIABLES, program_of
from termbounce.scene.kinds import Key, keys_of, keys_shaped
from termbounce.scene.schema import (
    REPEATED_TABLES,
    SINGLE_TABLES,
    Attachment,
    Law,
    Motion,
    Param,
    Scene,
    Segment,
    Table,
)

T = TypeVar("T", bound=Table)

Params = Mapping[str, float]

NO_PARAMS: Params = {}
# How many lists down a key of each shape holds its numbers.
NUMBER_DEPTHS = {
    "number": 0,
    "whole": 0,
    "pair": 1,
    "point": 1,
    "points": 2,
    "region": 2,
    "ends": 2,
}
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
    "bodies": {"body", "ends", "balls"},
    "rotation": {"tilt", "turn"},
    "thickness": {"width", "radius"},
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


def table_from_data(
    kind: type[T], data: Mapping[str, Any], keys: Keys = (), params: Params = NO_PARAMS
) -> T:
    """Work out expressions, and check types and ranges. `keys` says where the table stands."""
    table = None
    if _slow_keys(kind).isdisjoint(data):
        with suppress(msgspec.ValidationError, UnicodeError):
            table = msgspec.convert(data, kind)
    table = table or _key_by_key(kind, data, keys, params)
    _check_texts(table, keys)
    return table


@cache
def _slow_keys(kind: type[Table]) -> frozenset[str]:
    """Those that msgspec would accept, but that need more than their type checked."""
    keys = keys_of(kind)
    hidden = (name for name in kind.__struct_fields__ if name not in keys)
    stand_ins = (name for key in keys.values() for name in key.instead)
    others = (key.name for key in keys.values() if key.varies or key.table or key.shape == "ends")
    return frozenset((*hidden, *stand_ins, *others))


def _key_by_key(kind: type[T], data: Mapping[str, Any], keys: Keys, params: Params) -> T:
    """The slow way, which forgives what it can and names the first fault."""
    known = keys_of(kind)
    values, formulas = {}, []
    for name, value in data.items():
        if name not in known:
            cure = _cure_for_unknown(str(name), kind)
            raise SceneError("unknown key", keys=(*keys, shortened(str(name))), cure=cure)
        key = known[name]
        if value is None and key.optional:
            continue
        written = _tidied(value, key)
        with at((*keys, name)):
            value = _worked_out(written, key, params, NUMBER_DEPTHS.get(key.shape, -1))
            values[name] = _converted(value, written, key, params)
        if _has_formula(written, value):
            formulas.append((name, _frozen(written, values[name]), values[name]))
    for key in known.values():
        _check_presence(key, values, keys)
    if "start" in values:
        values["points"] = _line(values, keys)
        formulas.append(("points", None, values["points"]))
    if "on" in values:  # `resting` finds the place, once the surfaces are known
        if "rotation" in values:
            problem, cure = "a box that is on a surface lies flat on it", "Remove rotation, or on."
            raise SceneError(problem, keys=(*keys, "rotation"), cure=cure)
        values["position"] = 0.0, 0.0
        formulas.append(("position", None, values["position"]))
    return kind(formulas=_in_order(formulas), **values)


def _check_presence(key: Key, values: Mapping[str, Any], keys: Keys) -> None:
    stand_ins = [name for name in key.instead if name in values]
    if stand_ins and key.name in values:
        problem = f"this stands in for {key.name}, which is given too"
        raise SceneError(problem, keys=(*keys, stand_ins[0]), cure="Remove one of them.")
    if stand_ins and key.instead[0] not in values:
        problem, cure = f"{key.instead[0]} is missing", f"Give it too, or give {key.name} instead."
        raise SceneError(problem, keys=(*keys, stand_ins[0]), cure=cure)
    is_missing = key.required and not stand_ins and key.name not in values
    if is_missing and (fault := fault_in(None, key)):
        raise SceneError(f"{key.name} is missing", keys=keys, cure=fault[1])


def _line(values: Mapping[str, Any], keys: Keys) -> Segment:
    """The points of a wall that is given by its start, length and angle."""
    if not (length := values.get("length")):
        problem, cure = "a wall with a start needs a length", "Give one, like length = 9."
        raise SceneError(problem, keys=(*keys, "length"), cure=cure)
    (x, y), angle = values["start"], values.get("angle", 0.0)
    end = x + length * FUNCTIONS["cos"](angle), y + length * FUNCTIONS["sin"](angle)
    return (x, y), end


def _worked_out(value: Any, key: Key, params: Params, depth: int) -> Any:
    """With a number or a `Law` for each text that stands `depth` lists down."""
    if depth > 0 and isinstance(value, list):
        return [_worked_out(item, key, params, depth - 1) for item in value]
    if depth or not isinstance(value, str):
        return value
    program = program_of(value, params, VARIABLES if key.varies else ())
    (op, number), *others = program
    if others or op != "const":
        return Law(value, program)
    is_whole = key.shape == "whole" and math.isclose(number, round(number), rel_tol=1e-12)
    return round(number) if is_whole else number


def _converted(value: Any, written: Any, key: Key, params: Params) -> Any:
    if fault := fault_in(value, key):
        source = f" (from {shown(written)})" if _has_formula(written, value) else ""
        raise SceneError(fault[0] + source, cure=fault[1])
    if key.table and key.shape == "table":
        return table_from_data(key.table, value, (), params)
    if key.table:
        rows = enumerate(value)
        return tuple(table_from_data(key.table, each, (row,), params) for row, each in rows)
    if key.shape == "ends":
        value = [
            table_from_data(Attachment, end, (row,), params) if isinstance(end, Mapping) else end
            for row, end in enumerate(value)
        ]
    return value if isinstance(value, str) else msgspec.convert(value, key.annotation)


def _has_formula(written: Any, value: Any) -> bool:
    if isinstance(written, list) and written is not value:
        return any(map(_has_formula, written, value))
    return isinstance(written, str) and not isinstance(value, str)


def _frozen(written: Any, value: Any) -> Any:
    """The value, with the texts that its numbers came from."""
    if isinstance(written, list):
        return tuple(map(_frozen, written, value))
    return written if isinstance(written, str) else value


def _in_order(formulas: Iterable[tuple[str, Any, Any]]) -> tuple[tuple[str, Any, Any], ...]:
    """So that the order of a file's keys makes no difference."""
    return tuple(sorted(formulas, key=lambda formula: formula[0]))


def with_derived(table: T, values: Mapping[str, Any]) -> T:
    """The table with values for the keys that others stand in for."""
    kept = (formula for formula in table.formulas if formula[0] not in values)
    derived = ((name, None, value) for name, value in values.items())
    return replace(table, formulas=_in_order((*kept, *derived)), **values)


def with_tidied(table: T, name: str, value: Any) -> T:
    """The table with a value put in order, which its expressions still stand for."""
    formulas = ((each, text, value if each == name else was) for each, text, was in table.formulas)
    return replace(table, formulas=tuple(formulas), **{name: value})


def is_as_derived(table: Table) -> bool:
    """Whether no program has changed a value that was derived from other keys."""
    return all(getattr(table, key) == was for key, text, was in table.formulas if text is None)


def stated(value: Any) -> Any:
    """A scene, or any part of one, as a file would state it: plain data with no defaults.

    An expression is kept for as long as its key has the value that it gave.
    """
    if isinstance(value, tuple):
        return [stated(inner) for inner in value]
    if not isinstance(value, Table):
        return value.text if isinstance(value, Law) else value
    keys = keys_of(type(value))
    data = {
        key.name: its
        for key in sorted(keys.values(), key=lambda key: not key.required)
        if (its := getattr(value, key.name)) != key.default or key.required
    }
    is_derived = is_as_derived(value)
    for name, written, result in value.formulas:
        if written is not None and getattr(value, name) == result:
            data[name] = written
    for name in (name for name, written, _ in value.formulas if written is None):
        for unwanted in (name,) if is_derived else keys[name].instead:
            data.pop(unwanted, None)
    data = {name: stated(its) for name, its in data.items()}
    if isinstance(value, Scene) and value.params:
        data["params"] = {param.name: stated(param) for param in value.params}
    return data["value"] if isinstance(value, Param) and len(data) == 1 else data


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


def _check_texts(table: Table, keys: Keys) -> None:
    for key in keys_shaped(type(table), "text", "color"):
        if (text := getattr(table, key.name)) != key.default:
            _check_text(text, key, keys)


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
    homes = [home for home, other in HOMES.items() if name in keys_of(other)]
    if homes and not _synonym(name, kind):
        return f"It belongs in {' or '.join(homes)}."
    meant = key_meant(name, kind)
    return f'Did you mean "{meant}"?' if meant else f"The keys here are {', '.join(keys_of(kind))}."


def key_meant(word: str, kind: type[Table]) -> str | None:
    """The key that a word is another name for, or a slip for."""
    return _synonym(word, kind) or nearest(word, keys_of(kind))


def _synonym(word: str, kind: type[Table]) -> str | None:
    return next((key for key in keys_of(kind) if word.lower() in KEYS_MEANT.get(key, ())), None)

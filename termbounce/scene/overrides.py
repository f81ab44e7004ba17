"""Changing a scene's values from outside its file: `--set PATH=VALUE` and `--sweep PATH=VALUES`."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import product, zip_longest
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError, nearest, shortened
from termbounce.scene.explanations import shown
from termbounce.scene.expressions import is_expression, normal_name
from termbounce.scene.kinds import keys_of, keys_shaped
from termbounce.scene.outline import masked, parts_of, unquoted
from termbounce.scene.resting import is_resting, with_bodies_resting
from termbounce.scene.rules import placed, setting
from termbounce.scene.schema import (
    REPEATED_TABLES,
    SINGLE_TABLES,
    Param,
    Placed,
    Scene,
    Table,
    names_of,
)
from termbounce.scene.syntax import read_toml
from termbounce.scene.tables import key_meant, stated
from termbounce.scene.validation import TABLES, check_whole, settings_from_data, table_at

POSITION = re.compile(r"[0-9]{1,9}")
BARE_NAME = re.compile(r"(?![0-9]+$)[\w-]+")
STARTS_LIKE_TOML = re.compile(r"""[\["'{(]|[-+−]?\.?\d""")
NUMBER = r"\s*([-+]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?)\s*"
RANGE = re.compile(":".join([NUMBER] * 3))
PATH_CURE = "Write a path like world.gravity, ball.NAME.mass or wall.2.friction."
QUOTING_CURE = """Quote a name that holds = or a dot, inside quotes: 'ball."e=1".mass=2'."""
SWEEP_CURE = "Give a list, like [15, 30, 45], or FROM:TO:STEP, like 15:75:5."


class Override(NamedTuple):
    path: str  # as typed
    keys: Keys  # its parts; a whole number is a position, counted from 1
    value: Any

    def __str__(self) -> str:
        return f"{shortened(self.path)}={shown(self.value)}"


class Sweep(NamedTuple):
    path: str
    keys: Keys
    values: tuple[Any, ...]


def parse_override(text: str) -> Override:
    path, keys, value = _split(text, "VALUE, like world.gravity=[0,-1.62]")
    return Override(path, keys, _value(value, path, keys))


def parse_sweep(text: str) -> Sweep:
    path, keys, typed = _split(text, "VALUES, like ball.1.angle=15:75:5")
    if ends := RANGE.fullmatch(typed):
        first, last, step = map(Decimal, ends.groups())
        values = _range(first, last, step, shortened(text))
    else:
        values = _value(typed, path, keys) if typed.startswith("[") else []
    if not values:
        raise SceneError("this gives no values", place=shortened(text), cure=SWEEP_CURE)
    return Sweep(path, keys, tuple(values))


def combinations(sweeps: Sequence[Sweep]) -> list[tuple[Override, ...]]:
    """The overrides of each run, with the first sweep varying slowest."""
    for index, sweep in enumerate(sweeps):
        if any(sweep.keys == earlier.keys for earlier in sweeps[:index]):
            cure = "Put all its values in one list."
            raise SceneError("this is swept twice", place=shortened(sweep.path), cure=cure)
    _check_runs(math.prod(len(sweep.values) for sweep in sweeps))
    each = ([Override(path, keys, value) for value in values] for path, keys, values in sweeps)
    return list(product(*each))


def _split(text: str, form: str) -> tuple[str, Keys, str]:
    equals = masked(text).find("=")
    path, value = text[:equals].strip(), text[equals + 1 :].strip()
    if equals < 0 or not path or not value:
        raise SceneError(f"{shown(text)} is not a path and a value", cure=f"Write PATH={form}.")
    parts = parts_of(path)
    return path, tuple(int(p) if POSITION.fullmatch(p) else unquoted(p) for p in parts), value


def _value(text: str, path: str, keys: Keys) -> Any:
    """TOML, or else text, unless it was plainly meant as TOML."""
    key = str(keys[-1]) if re.fullmatch("[a-z_]+", str(keys[-1])) else "value"
    try:
        return read_toml(f"{key} = {' '.join(text.splitlines())}")[key]
    except SceneError as error:
        if not STARTS_LIKE_TOML.match(text) or is_expression(text):
            return text
        cure = error.cure
        if re.match(r"[^\"'\[{]*=", text):
            cure = QUOTING_CURE
        raise SceneError(error.problem, place=shortened(path), cure=cure) from None


def _range(first: Decimal, last: Decimal, step: Decimal, place: str) -> list[float]:
    """In decimals, so that 0:0.3:0.1 ends on 0.3 itself."""
    if not step or (last - first) * step < 0:
        cure = "Write FROM:TO:STEP, with a STEP that leads from FROM to TO."
        raise SceneError("this range is empty", place=place, cure=cure)
    count = int((last - first) / step) + 1
    _check_runs(count, place)
    number = int if first == int(first) and step == int(step) else float
    return [number(first + index * step) for index in range(count)]


def _check_runs(count: int, place: str = "") -> None:
    if count > limits.MAX_RUNS:
        many = f"{count:,}" if count < 10**12 else "trillions of"
        cure = f"The limit is {limits.MAX_RUNS:,}: take fewer values."
        raise SceneError(f"{many} runs are too many", place=place, cure=cure)


def overridden(scene: Scene, overrides: Iterable[str | Override]) -> Scene:
    """The scene with all the overrides applied in order, and then checked like a file."""
    parsed = [parse_override(each) if isinstance(each, str) else each for each in overrides]
    edited: dict[Keys, dict[str, Any]] = {}  # plain data, by where its table stands
    causes: dict[Keys, list[Override]] = {}
    for override in parsed:
        homes, kind, inner = _tables_at(override, scene)
        for home in homes:
            if home not in edited:
                edited[home] = _as_data(scene, home)
            if kind is Param and len(override.keys) == inner:
                value = override.value
                edited[home] |= value if isinstance(value, dict) else {"value": value}
            else:
                _assign(edited[home], kind, override, inner)
            causes.setdefault(home, []).append(override)
    try:
        return _rebuilt(scene, edited) if edited else scene
    except SceneError as error:
        blamed = causes.get(error.keys[:2]) or causes.get(error.keys[:1]) or parsed
        error.source = f"with {shortened(', '.join(map(str, blamed)))}"
        raise


def _tables_at(override: Override, scene: Scene) -> tuple[list[Keys], type[Table], int]:
    """Where the tables that a path means stand, their kind, and how many parts that took."""
    name, *rest = override.keys
    if name == "params":
        return [("params", _param_meant(override, scene))], Param, 2
    if name not in TABLES:
        if name in scene.values:
            raise _bad_path(override, "this is a param", f"Did you mean params.{name}?")
        for table, kind in SINGLE_TABLES.items():
            if name in keys_of(kind):
                cure = f"Did you mean {table}.{shortened(override.path)}?"
                raise _bad_path(override, f"this is a key of [{table}]", cure)
        return [()], Scene, 0
    kind = TABLES[str(name)]
    if name in SINGLE_TABLES:
        return [(name,)], kind, 1
    tables = getattr(scene, str(name))
    if not tables:
        raise _bad_path(override, f"the scene has no [[{name}]]", "Add one to its file first.")
    if len(rest) < 2:
        key = rest[0] if rest and rest[0] in keys_of(kind) else "KEY"
        cure = f"Write {name}.NAME.{key} or {name}.1.{key}."
        raise _bad_path(override, f"this does not say which {name} and which key", cure)
    if isinstance(rest[0], int):
        if not 1 <= rest[0] <= len(tables):
            cure = f"Count from 1 to {len(tables):,}, or put a name that is a number in quotes."
            raise _bad_path(override, f"there is no {name} number {rest[0]}", cure)
        return [(name, rest[0] - 1)], kind, 2
    names = names_of(str(name), tables)
    if rest[0] not in names:
        cure = _nearest_path(override, 1, nearest(rest[0], names))
        cure = cure or f"Give its name, such as {shown(names[0])}, or its position from 1."
        raise _bad_path(override, f"no {name} is named {shown(rest[0])}", cure)
    return [(name, row) for row, each in enumerate(names) if each == rest[0]], kind, 2


def _param_meant(override: Override, scene: Scene) -> str:
    names = {normal_name(param.name): param.name for param in scene.params}
    if not names:
        raise _bad_path(override, "the scene has no [params]", "Add them to its file first.")
    if len(override.keys) < 2:
        raise _bad_path(override, "this is a whole table", "Write params.NAME.")
    if (name := normal_name(str(override.keys[1]))) not in names:
        cure = _nearest_path(override, 1, nearest(name, names))
        cure = cure or f"The params are {shortened(', '.join(names))}."
        raise _bad_path(override, f"no param is named {shown(name)}", cure)
    return names[name]


def _as_data(scene: Scene, home: Keys) -> dict[str, Any]:
    match home:
        case ("params", name):
            data = stated(next(param for param in scene.params if param.name == name))
            return data if isinstance(data, dict) else {"value": data}
        case (str(kind), int(row)):
            return dict(stated(getattr(scene, kind)[row]))
        case (str(kind),):
            return dict(stated(getattr(scene, kind)))
    return {}


def _assign(data: dict[str, Any], kind: type[Table], override: Override, depth: int) -> None:
    """Follow the path from its part at `depth`, which is a key of `data`."""
    if depth == len(override.keys):
        raise _bad_path(override, "this is a whole table", PATH_CURE)
    name, inner = str(override.keys[depth]), override.keys[depth + 1 :]
    if not (key := keys_of(kind).get(name)):
        cure = _nearest_path(override, depth, key_meant(name, kind))
        cure = cure or f"The keys there are {', '.join(keys_of(kind))}."
        raise _bad_path(override, f"unknown key {shown(name)}", cure)
    if inner and key.table and key.shape == "table":
        data[name] = dict(data[name]) if isinstance(data.get(name), dict) else {}
        _assign(data[name], key.table, override, depth + 1)
        return
    data[name] = _with_item(data.get(name, stated(key.default)), inner, override)
    for other in keys_of(kind).values():  # a key and its stand-ins replace each other
        if other.instead[:1] == (name,):
            data.pop(other.name, None)
    for stand_in in key.instead:
        data.pop(stand_in, None)


def _with_item(items: Any, positions: Keys, override: Override) -> Any:
    if not positions:
        return override.value
    if isinstance(items, dict) and isinstance(name := positions[0], str):
        return items | {name: _with_item(items.get(name), positions[1:], override)}
    count = len(items) if isinstance(items, list | tuple) else 0
    if not isinstance(position := positions[0], int) or not 1 <= position <= count:
        cure = f"Its parts are numbered 1 to {count}." if count else "Give the whole value."
        raise _bad_path(override, f"{shown(items)} has no part {shown(position)}", cure)
    item = _with_item(items[position - 1], positions[1:], override)
    return [*items[: position - 1], item, *items[position:]]


def _rebuilt(scene: Scene, edited: dict[Keys, dict[str, Any]]) -> Scene:
    """Only what was edited is read again, and what may depend on a param that was."""
    data = stated(replace(scene, **dict.fromkeys(REPEATED_TABLES, ()))) | edited.get((), {})
    for home, table in edited.items():
        if len(home) == 1:
            data[home[0]] = table
        elif home[:1] == ("params",):
            data["params"][home[1]] = table
    new = settings_from_data(data)
    world, params = new.world, new.values
    is_same_world, are_same_params = setting(world) == setting(scene.world), params == scene.values
    changes = {}
    for name in REPEATED_TABLES:
        tables = list(getattr(scene, name))
        for row, table in enumerate(tables):
            if (name, row) in edited:
                tables[row] = table_at(name, edited[name, row], world, row, params)
            elif not are_same_params and _has_formulas(table):
                tables[row] = table_at(name, stated(table), world, row, params)
            elif not is_same_world and not (isinstance(table, Placed) and is_resting(table)):
                tables[row] = placed(table, world, (name, row))
        changes[name] = tuple(tables)
    new = with_bodies_resting(replace(new, **changes))
    check_whole(new)
    return new


def _has_formulas(value: object) -> bool:
    if isinstance(value, Table):
        inner = keys_shaped(type(value), "table", "ends")
        return bool(value.formulas) or any(_has_formulas(getattr(value, k.name)) for k in inner)
    return isinstance(value, tuple) and any(map(_has_formulas, value))


def with_param(scene: Scene, name: str, value: float) -> Scene:
    """The scene worked out again for another value of a param. Raises `SceneError` if it is bad."""
    return overridden(scene, [Override(f"params.{name}", ("params", name), value)])


def moves_the_start(before: Scene, after: Scene) -> bool:
    """Whether the change needs a restart. If not, a running world can take it as it goes."""

    def fixed_part(value: Any) -> Any:
        if isinstance(value, Table):
            keys = (key for key in keys_of(type(value)).values() if not key.live)
            return [fixed_part(getattr(value, key.name)) for key in keys]
        return [*map(fixed_part, value)] if isinstance(value, tuple) else value

    pairs = [(before.world, after.world)]
    for kind in REPEATED_TABLES:
        pairs += zip_longest(getattr(before, kind), getattr(after, kind))
    return any(old != new and fixed_part(old) != fixed_part(new) for old, new in pairs)


def _nearest_path(override: Override, depth: int, meant: str | None) -> str:
    if meant is None:
        return ""
    parts = parts_of(override.path)
    parts[depth] = meant if BARE_NAME.fullmatch(meant) else msgspec.json.encode(meant).decode()
    return f"Did you mean {shortened('.'.join(parts))}?"


def _bad_path(override: Override, problem: str, cure: str) -> SceneError:
    return SceneError(problem, source=shortened(override.path), cure=cure)

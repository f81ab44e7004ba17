"""The `[params]` table: named numbers for the scene's expressions to use."""

import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from msgspec.structs import replace

from termbounce.scene import limits
from termbounce.scene.errors import SceneError, at, shortened
from termbounce.scene.explanations import shown
from termbounce.scene.expressions import CONSTANTS, names_in, normal_name
from termbounce.scene.schema import Param
from termbounce.scene.tables import table_from_data

NAME = re.compile(r"[^\W\d]\w{0,59}")


def params_from_data(data: object) -> tuple[Param, ...]:
    """In the order written. A param may use any other, above it or below."""
    if not isinstance(data, Mapping):
        cure = "Start it with [params], in single brackets, and write a line like load = 2."
        raise SceneError("a scene has one params, which is a table", keys=("params",), cure=cure)
    if len(data) > limits.MAX_SOURCES:
        cure = f"The limit is {limits.MAX_SOURCES:,}."
        raise SceneError(f"{len(data):,} params are too many", keys=("params",), cure=cure)
    names = _names(data)
    tables = {
        name: data[typed] if isinstance(data[typed], Mapping) else {"value": data[typed]}
        for name, typed in names.items()
    }
    values: dict[str, float] = dict.fromkeys(names, 0.0)  # all, so that a slip finds its nearest
    for name in _in_order_of_use(tables, names):
        only_value = {key: value for key, value in tables[name].items() if key == "value"}
        if not only_value:
            problem, cure = "value is missing", "Write it like { value = 30, min = 5, max = 60 }."
            raise SceneError(problem, keys=("params", names[name]), cure=cure)
        values[name] = table_from_data(Param, only_value, ("params", names[name]), values).value
    return tuple(_param(names[name], table, values) for name, table in tables.items())


def _names(data: Mapping[Any, Any]) -> dict[str, str]:
    """Each as expressions spell it, with its key."""
    names: dict[str, str] = {}
    for typed in map(str, data):
        name, keys = normal_name(typed), ("params", shortened(typed))
        if not NAME.fullmatch(name) or typed not in data:
            cure = "Start with a letter, and go on with up to 59 letters, digits or _."
            raise SceneError("an expression could not use this name", keys=keys, cure=cure)
        if name in CONSTANTS or names.setdefault(name, typed) != typed:
            raise SceneError("this name is taken", keys=keys, cure="Choose another.")
    return names


def _in_order_of_use(tables: Mapping[str, Any], names: Mapping[str, str]) -> Iterator[str]:
    uses = {}
    for name, table in tables.items():
        with at(("params", names[name])):
            text = table.get("value")
            used = names_in(text) if isinstance(text, str) else []
            uses[name] = [each for each in used if each in tables]
    try:
        yield from TopologicalSorter(uses).static_order()
    except CycleError as error:
        circle = error.args[1][::-1]
        problem = f"the params go round in a circle: {shortened(' needs '.join(circle))}"
        cure = "Give one of them a number."
        raise SceneError(problem, keys=("params", names[circle[0]]), cure=cure) from None


def _param(name: str, data: Mapping[str, Any], values: Mapping[str, float]) -> Param:
    keys = "params", name
    param = replace(table_from_data(Param, data, keys, values), name=name)
    if (param.min is None) != (param.max is None) or (param.step and param.min is None):
        raise SceneError("a slider needs both min and max", keys=keys, cure="Give both.")
    if param.min is not None and param.max is not None and param.min >= param.max:
        problem = f"min, {shown(param.min)}, is not below max, {shown(param.max)}"
        raise SceneError(problem, keys=(*keys, "min"), cure="Give a range with room in it.")
    return param

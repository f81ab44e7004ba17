"""What each kind of table holds, read from the types of the schema.

Checks, messages, stretching and the editor work from these descriptions, so none of them has to
know a kind by its name.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

from msgspec import NODEFAULT, inspect, structs

from termbounce.scene.schema import (
    REPEATED_TABLES,
    SINGLE_TABLES,
    Attachment,
    Point,
    Table,
    body_at,
)

T = TypeVar("T", bound=Table)
Move = Callable[[Point], Point]
Shape = Literal[
    "number", "whole", "flag", "text", "color", "choice", "choices", "pair",
    "point", "points", "region",  # places in the world
    "ball", "balls", "ends",  # a body's name; several; two ends: a name, a point or an `Attachment`
    "table", "tables",
]  # fmt: skip

KIND_NAMES = {kind: name for name, kind in (SINGLE_TABLES | REPEATED_TABLES).items()}
WITH_POINTS: tuple[Shape, ...] = ("point", "points", "region", "ends", "table")
WITH_NAMES: tuple[Shape, ...] = ("ball", "balls", "ends")


class Key(NamedTuple):
    """A key of a table. The unit and range are those of the numbers in it, however deep."""

    name: str
    annotation: Any
    required: bool
    default: Any
    shape: Shape
    optional: bool = False  # whether None is a value of it
    unit: str = ""
    lowest: float = 0
    highest: float = 0  # of a text, its most characters
    choices: tuple[str, ...] = ()
    table: type[Table] | None = None
    hint: str = ""  # a few words for a form, to follow the unit
    example: str = ""  # a value for a message to offer, where that of its shape will not do
    blank: str = ""  # what leaving it out means, where the default is None
    when: tuple[str, tuple[str, ...]] | None = None  # it counts only while that key is one of those
    instead: tuple[str, ...] = ()  # keys that may stand in for it; the first says that they do
    live: bool = False  # it can change in a running world
    varies: bool = False  # an expression for it may use the time and the body's state
    hidden: bool = False  # a field that is no key of the file


@cache
def keys_of(kind: type[Table]) -> dict[str, Key]:
    keys = (
        Key(
            field.name,
            field.type,
            field.required,
            None if field.default is NODEFAULT else field.default,
            choices=_choices(field.type),
            **_described(inspect.type_info(field.type)),
        )
        for field in structs.fields(kind)
        if field.name != "formulas"
    )
    return {key.name: key for key in keys if not key.hidden}


def _choices(annotation: Any) -> tuple[str, ...]:
    """In the order written, which msgspec does not keep."""
    arguments = get_args(annotation)
    if get_origin(annotation) is Literal or not arguments:
        return arguments
    return _choices(arguments[0])


def _described(info: inspect.Type) -> dict[str, Any]:
    """The fields of a `Key` that follow from its type. An outer type overrules an inner one."""
    match info:
        case inspect.Metadata(type=inner, extra=extra):
            said = {name: value for name, value in (extra or {}).items() if value}
            return _described(inner) | said
        case inspect.UnionType(types=(inner, inspect.NoneType())):
            return _described(inner) | {"optional": True}
        case inspect.UnionType(types=(number, _) | (_, number, _)):  # with a law; a link's end
            return _described(number)
        case inspect.FloatType() | inspect.IntType():
            shape = "whole" if isinstance(info, inspect.IntType) else "number"
            return {"shape": shape, "lowest": info.ge, "highest": info.le}
        case inspect.StrType(max_length=longest):
            return {"shape": "text", "highest": longest}
        case inspect.LiteralType():
            return {"shape": "choice"}
        case inspect.TupleType(item_types=(item, _)):
            return _described(item) | {"shape": "pair", "hint": ""}
        case inspect.VarTupleType(item_type=item):
            inner_fields = _described(item)
            return inner_fields | {"shape": f"{inner_fields['shape']}s"}
        case inspect.StructType(cls=table):
            return {"shape": "table", "table": table}
    return {"shape": "flag"}


@cache
def keys_shaped(kind: type[Table], *shapes: Shape) -> tuple[Key, ...]:
    return tuple(key for key in keys_of(kind).values() if key.shape in shapes)


def points_of(table: Table) -> list[Point]:
    """Every place that a table names, in the order of its keys. A region gives two corners."""
    found: list[Point] = []

    def noted(point: Point) -> Point:
        found.append(point)
        return point

    with_points(table, noted)
    return found


def with_points(table: T, move: Move) -> T:
    """The table with `move` applied to every place that it names."""
    values = {key.name: getattr(table, key.name) for key in keys_shaped(type(table), *WITH_POINTS)}
    return structs.replace(table, **dict(_moved(type(table), values, move, tuple)))


def moved_values(kind: type[Table], values: Mapping[str, Any], move: Move) -> dict[str, Any]:
    """Likewise for a table as plain data: the keys that hold places, with their new values."""
    return dict(_moved(kind, values, move, list))


def _moved(
    kind: type[Table], values: Mapping[str, Any], move: Move, sequence: Callable[[Any], Any]
) -> Iterator[tuple[str, Any]]:
    def place(value: Any) -> Any:
        if isinstance(value, Attachment):
            return with_points(value, move)
        if isinstance(value, Mapping):
            return {**value, **moved_values(Attachment, value, move)}
        return value if isinstance(value, str) else sequence(move((value[0], value[1])))

    for key in keys_shaped(kind, *WITH_POINTS):
        if not (value := values.get(key.name)):
            continue
        if isinstance(value, Table):
            yield key.name, with_points(value, move)
        elif key.table:
            if inner := moved_values(key.table, value, move):
                yield key.name, {**value, **inner}
        else:
            yield key.name, place(value) if key.shape == "point" else sequence(map(place, value))


def balls_named(table: Table) -> list[str]:
    """The names by which a table refers to bodies."""
    values = (getattr(table, key.name) for key in keys_shaped(type(table), *WITH_NAMES))
    items = (item for value in values for item in (value if type(value) is tuple else [value]))
    return [name for item in items if (name := body_at(item))]


def renamed_values(
    kind: type[Table], values: Mapping[str, Any], old: str, new: str
) -> dict[str, Any]:
    """The keys of a table, as plain data, that refer to the ball `old`, now referring to `new`."""

    def renamed(value: Any) -> Any:
        if isinstance(value, Mapping) and value.get("body") == old:
            return {**value, "body": new}
        return new if value == old else value

    changes: dict[str, Any] = {}
    for key in keys_shaped(kind, *WITH_NAMES):
        if value := values.get(key.name):
            now = renamed(value) if key.shape == "ball" else [*map(renamed, value)]
            if now != value:
                changes[key.name] = now
    return changes

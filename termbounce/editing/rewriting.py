"""From a change in a thing's numbers to a change in what is written, keeping its expressions."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

from termbounce.editing.draft import KINDS, Draft, Entry, Values
from termbounce.editing.measures import ROUNDING
from termbounce.scene.errors import SceneError
from termbounce.scene.expressions import WORD, normal_name, program_of
from termbounce.scene.kinds import keys_of
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES, Param, Table
from termbounce.scene.tables import NUMBER_DEPTHS, Params, stated


def changes_between(old: Table, new: Table, params: Params, slack: float = ROUNDING) -> Values:
    """What turns the values of `old` into those of `new`, and touches no other key."""

    def changes(before: Values, after: Values) -> Values:
        pairs = ((key, before.get(key), after.get(key)) for key in before | after)
        return {
            key: changes(was, now)
            if isinstance(was, dict) and isinstance(now, dict)
            else with_expressions(was, now, params, slack)
            for key, was, now in pairs
            if was != now
        }

    return {} if old == new else changes(stated(old), stated(new))


def with_expressions(written: Any, value: Any, params: Params, slack: float = ROUNDING) -> Any:
    """The value, with each expression of `written` that still gives its part of it."""
    keep, same = (partial(each, params=params, slack=slack) for each in (with_expressions, gives))
    if isinstance(written, dict) and isinstance(value, dict):
        return {key: keep(written.get(key), its) for key, its in value.items()}
    if not isinstance(written, list) or not isinstance(value, list | tuple):
        return written if isinstance(written, str) and same(written, value) else value
    kept, row = [], 0
    for index, item in enumerate(value):
        # Where points were added or removed, the others have other places in the list.
        surplus = len(written) - row - (len(value) - index)
        if surplus > 0 and not same(written[row], item):
            row += surplus
        is_new = surplus < 0 and not (row < len(written) and same(written[row], item))
        kept.append(item if is_new else keep(written[row], item))
        row += not is_new
    return kept


def gives(written: Any, value: Any, params: Params, slack: float = ROUNDING) -> bool:
    """Whether what is written works out to the value, but for a share `slack` of it."""
    if isinstance(written, list) and isinstance(value, list | tuple):
        pairs = zip(written, value, strict=False)
        return len(written) == len(value) and all(gives(a, b, params, slack) for a, b in pairs)
    if isinstance(written, str | int | float) and isinstance(value, int | float):
        with suppress(SceneError):
            return math.isclose(worked_out(written, params), value, rel_tol=slack)
    return bool(written == value)


def worked_out(written: Any, params: Params) -> Any:
    """A number, or a list of them. Raises SceneError."""
    if isinstance(written, list):
        return [worked_out(item, params) for item in written]
    return program_of(written, params)[0][1] if isinstance(written, str) else written


def with_param_renamed(draft: Draft, old: str, new: str) -> Draft:
    """With the new name in every expression. The param's own key is left alone."""

    def in_value(value: Any, depth: int) -> Any:
        if isinstance(value, list):
            return [in_value(item, depth - 1) for item in value]
        if isinstance(value, dict):  # a link's end
            return {key: in_value(its, 1) for key, its in value.items()}
        if depth or not isinstance(value, str):
            return value
        return WORD.sub(lambda word: new if normal_name(word[0]) == old else word[0], value)

    def in_table(table: type[Table], values: Any) -> Any:
        if isinstance(values, list):
            return [in_table(table, each) for each in values]
        if not isinstance(values, dict):  # a param that is only a value
            return in_value(values, 0)
        keys = keys_of(table)
        return {
            name: in_table(inner, value)
            if (inner := keys[name].table)
            else in_value(value, NUMBER_DEPTHS.get(keys[name].shape, -1))
            for name, value in values.items()
        }

    params = {name: in_table(Param, its) for name, its in draft.values("params").items()}
    draft = draft.changing("params", params)
    for name, table in SINGLE_TABLES.items():
        draft = draft.changing(name, in_table(table, draft.values(name)))
    for kind in KINDS:
        table, entries = REPEATED_TABLES[kind], draft.things[kind]
        renamed = (Entry(in_table(table, entry.values), entry.origin) for entry in entries)
        draft = draft.holding(kind, tuple(renamed))
    return draft

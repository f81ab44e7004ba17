"""Scenes as text: written afresh, or with a draft's changes made in its source text.

tomlkit gathers the tables of one name together, which would reorder a file that alternates
`[[ball]]` and `[[wall]]`, and it needs seconds for a large file. So the text is cut at its
headers, and tomlkit is given only the sections that changed.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import getitem
from typing import Any, NamedTuple

import tomlkit
from msgspec.structs import replace
from tomlkit.items import Array

from termbounce.editing.draft import HEADING, KINDS, Draft, Entry, Ref, Values
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import Keys
from termbounce.scene.loading import BYTE_ORDER_MARK, parse
from termbounce.scene.outline import masked, names_in, statements
from termbounce.scene.schema import Scene
from termbounce.scene.validation import scene_from_data

POINTS_ON_ONE_LINE = 6  # more than these would pass 100 columns
BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
OPENING_COMMENT = re.compile(r"(?:#.*\n?)+")


class SceneText(NamedTuple):
    text: str
    keeps_layout: bool  # false if it had to be written afresh, without the source's comments


def dumps(scene: Scene) -> str:
    """The text of a scene file, which `loads` reads back as the same scene."""
    if not isinstance(scene, Scene):
        raise TypeError(f"dumps takes a scene, not {type(scene).__name__}")
    return text_of(Draft.from_scene(scene))


def checked_text(draft: Draft) -> SceneText:
    """The text to save, once it is known to load as the draft and to run. Raises SceneError."""
    data = draft.to_data()
    scene = scene_from_data(data)
    if scene.swarm:  # Only placing a swarm shows whether it fits.
        Simulation(scene)
    with suppress(Exception):  # On a layout that it cannot edit, tomlkit raises anything.
        read = parse(text := text_of(draft))
        if set(read.params) == set(scene.params) and replace(read, params=scene.params) == scene:
            return SceneText(text, keeps_layout=True)
    text = text_of(Draft.from_data(data))
    parse(text)  # It may be too large to open again.
    return SceneText(text, keeps_layout=False)


def text_of(draft: Draft) -> str:
    source = draft.source.removeprefix(BYTE_ORDER_MARK)
    file = _SceneFile(source)
    file.write(draft)
    return (BYTE_ORDER_MARK if draft.source.startswith(BYTE_ORDER_MARK) else "") + file.text()


@dataclass(slots=True)
class Section:
    keys: tuple[str, ...]  # of its header; none for what stands above the first header
    body: str  # from the header to the end of the last line with a value
    gap: str  # the comments and blank lines after that


def split(text: str) -> list[Section]:
    """The sections of a valid file, the nameless one first. Joined, they give `text` again."""
    headers = [statement for statement in statements(text) if statement.brackets]
    keys = [(), *(names_in(header.key) for header in headers)]
    bounds = [0, *(header.start for header in headers), len(text)]
    parts = (text[start:end] for start, end in pairwise(bounds))
    return list(map(_section, keys, parts))


def _section(keys: tuple[str, ...], text: str) -> Section:
    if end := len(masked(text).rstrip()):
        end = text.find("\n", end) + 1 or len(text)
    # No keys on top yet: they belong under the comment that opens the file, unless that runs on
    # to the first table and is about it.
    elif (opening := OPENING_COMMENT.match(text)) and opening.end() < len(text):
        end = opening.end()
    return Section(keys, text[:end], text[end:])


class _SceneFile:
    def __init__(self, source: str) -> None:
        self._data = tomllib.loads(source)
        self._written = Draft.from_data(self._data, source)
        self._newline = "\r\n" if "\r\n" in source else "\n"
        self._sections = split(source)
        self._top = self._sections[0]
        self._new_tables: list[str] = []
        self._named: dict[str, list[Section]] = {}
        self._inner: dict[Keys, dict[str, Section]] = {}  # such as a wall's [wall.motion]
        for section in self._sections:
            match section.keys:
                case (name,):
                    self._named.setdefault(name, []).append(section)
                case (name, key):
                    table = Ref(name, len(self._named[name]) - 1) if name in KINDS else (name,)
                    self._inner.setdefault(table, {})[key] = section

    def text(self) -> str:
        pieces = [self._top.body + self._top.gap]
        for section in self._sections[1:]:
            piece = section.body + section.gap
            if not section.body and pieces[-1].endswith(self._newline * 2):
                piece = piece.lstrip("\r\n")  # One blank line is enough where a table was.
            if piece:
                pieces.append(piece)
        text = "".join(pieces)
        if not self._new_tables:
            return text
        above = [text.rstrip() + self._newline] if text.strip() else []
        return self._newline.join(above + self._new_tables)

    def write(self, draft: Draft) -> None:
        for name in draft.singles | self._written.singles:
            self._write_single(name, self._written.values(name), draft.values(name))
        for kind in KINDS:
            if draft.things[kind] != self._written.things[kind]:
                self._write_things(kind, draft.things[kind])

    def _write_single(self, name: str, old: Values, new: Values) -> None:
        old, new = self._write_inner((name,), old, new)
        if name == HEADING:
            self._write_section(self._top, old, new)
        elif name in self._named:
            self._write_section(self._named[name][0], old, new)
        elif name in tomllib.loads(self._top.body):  # as an inline table, or as dotted keys
            self._write_section(self._top, {name: old}, {name: new})
        elif new:
            self._add_table(f"[{name}]", new)

    def _write_things(self, kind: str, entries: tuple[Entry, ...]) -> None:
        sections = self._named.get(kind, [])
        before = [entry.values for entry in self._written.things[kind]]
        kept = {entry.origin: entry.values for entry in entries if entry.origin is not None}
        added = [entry.values for entry in entries if entry.origin is None]
        if kind in self._data and not sections:
            with self._editing(self._top) as top:
                _patch_inline_tables(top[kind], before, kept, added)
            return
        for row, section in enumerate(sections):
            old, new = self._write_inner((kind, row), before[row], kept.get(row, {}))
            self._write_section(section, old, new if row in kept else None)
        for values in added:
            self._add_table(f"[[{kind}]]", values)

    def _write_inner(self, table: Keys, old: Values, new: Values) -> tuple[Values, Values]:
        """Write the tables inside one that have their own headers, and return the other keys."""
        inner = self._inner.get(table, {})
        for key, section in inner.items():
            self._write_section(section, old[key], new.get(key))
        old, new = ({key: its[key] for key in its if key not in inner} for its in (old, new))
        return old, new

    def _write_section(self, section: Section, old: Values, new: Values | None) -> None:
        if new is None:
            section.body = ""  # The comments round it may be about its neighbours too.
        elif new != old:
            with self._editing(section) as document:
                is_repeated = len(section.keys) == 1 and section.keys[0] in KINDS
                _patch_table(
                    document, (*section.keys, 0) if is_repeated else section.keys, old, new
                )

    @contextmanager
    def _editing(self, section: Section) -> Iterator[Any]:
        document = tomlkit.parse(section.body.replace("\r\n", "\n"))
        yield document
        section.body = document.as_string().replace("\n", self._newline)

    def _add_table(self, header: str, values: Values) -> None:
        lines = [header, *(_pair_text(key, value) for key, value in values.items()), ""]
        self._new_tables.append("\n".join(lines).replace("\n", self._newline))


def _patch_inline_tables(
    array: Array, before: list[Values], kept: dict[int, Values], added: list[Values]
) -> None:
    for row in reversed(range(len(before))):
        if row in kept:
            _patch_table(array, (row,), before[row], kept[row])
        else:
            del array[row]
    for values in added:
        _insert(array, len(array), _item(values))


def _patch_table(root: Any, way: Keys, old: Values, new: Values) -> None:
    """The table is looked up for each change: tomlkit's view of dotted keys lasts for only one."""
    for key in new | old:
        was, value = old.get(key), new.get(key)
        if value == was:
            continue
        table = reduce(getitem, way, root)
        if value is None:
            del table[key]
        elif isinstance(was, list) and isinstance(value, list):
            _patch_array(table[key], was, value)
        elif isinstance(was, dict) and isinstance(value, dict):
            _patch_table(root, (*way, key), was, value)
        else:
            table[key] = _item(value)


def _patch_array(array: Array, old: list[Any], new: list[Any]) -> None:
    """Change single elements, so that the layout and the comments between them stay."""
    shared = min(len(old), len(new))
    start = next((index for index in range(shared) if old[index] != new[index]), shared)
    surplus = len(old) - len(new)
    for _ in range(surplus):
        del array[start]
    gained = new[start : start + max(-surplus, 0)]
    for index, value in enumerate(gained, start):
        _insert(array, index, _item(value))
    present = old[:start] + gained + old[start + max(surplus, 0) :]
    for index, (was, value) in enumerate(zip(present, new, strict=True)):
        if was == value:
            continue
        if isinstance(was, list) and isinstance(value, list):
            _patch_array(array[index], was, value)
        else:
            array[index] = _item(value)


def _insert(array: Array, index: int, value: Any) -> None:
    """tomlkit can append an element into a comment that ends the array, so start a line then."""
    text = array.as_string()
    last_line = text.removesuffix("]").rstrip().rpartition("\n")[2]
    if index == len(array) and "#" in last_line and "\n" in text:
        indent = last_line.removesuffix(last_line.lstrip())
        array.add_line(value, indent=indent or "    ")
    else:
        array.insert(index, value)


def _item(value: Any) -> Any:
    return tomlkit.value(_value_text(value))


def _pair_text(key: str, value: Any) -> str:
    return f"{key if BARE_KEY.fullmatch(key) else _value_text(key)} = {_value_text(value)}"


def _value_text(value: Any) -> str:
    """Without tomlkit's objects, which would take minutes for a world of many balls."""
    match value:
        case bool():
            return str(value).lower()
        case str():  # JSON's escapes are TOML's too, but it leaves out DEL.
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case dict():
            return f"{{{', '.join(_pair_text(*pair) for pair in value.items())}}}"
        case list() if len(value) > POINTS_ON_ONE_LINE:
            return "".join(["[\n", *(f"    {_value_text(item)},\n" for item in value), "]"])
        case list():
            return f"[{', '.join(map(_value_text, value))}]"
    return str(value)

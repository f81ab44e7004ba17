"""Write a draft's changes into its source text, leaving every other byte alone.

tomlkit gathers the tables of one name together, which would reorder a file that alternates
`[[ball]]` and `[[wall]]`, and it needs seconds for a large file. So the text is cut at its
headers, and tomlkit is given only the sections that changed.
"""

import re
import tomllib
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from termbounce.editing.draft import KINDS, Draft, Entry, Values
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import BYTE_ORDER_MARK, parse
from termbounce.scene.outline import masked, names_in, statements
from termbounce.scene.schema import SINGLE_TABLES
from termbounce.scene.validation import scene_from_data

POINTS_ON_ONE_LINE = 6  # more than these would pass 100 columns
OPENING_COMMENT = re.compile(r"(?:#.*\n?)+")
LAYOUT_PROBLEM = "the edits could not be written into this file's layout"


def checked_text(draft: Draft) -> str:
    """The text to save, once it is known to load as the draft and to run. Raises SceneError."""
    try:
        text = text_of(draft)
    except TOMLKitError as error:
        raise SceneError(f"{LAYOUT_PROBLEM} ({error})") from None
    scene = parse(text)
    if scene != scene_from_data(draft.to_data()):
        raise SceneError(LAYOUT_PROBLEM)
    if scene.swarm:  # Only placing a swarm shows whether it fits.
        Simulation(scene)
    return text


def text_of(draft: Draft) -> str:
    source = draft.source.removeprefix(BYTE_ORDER_MARK)
    file = _SceneFile(source)
    file.write_heading(draft.heading)
    for name in SINGLE_TABLES:
        file.write_single(name, draft.values(name))
    for kind in KINDS:
        file.write_things(kind, draft.things[kind])
    return (BYTE_ORDER_MARK if draft.source.startswith(BYTE_ORDER_MARK) else "") + file.text()


@dataclass(slots=True)
class Section:
    keys: tuple[str, ...]  # of its header; none for what stands above the first header
    body: str  # from the header to the end of the last line with a value
    gap: str  # the comments and blank lines after that
    inner: dict[str, "Section"] = field(default_factory=dict)  # such as a wall's [wall.motion]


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
        self._written = Draft.from_data(source, self._data)
        self._newline = "\r\n" if "\r\n" in source else "\n"
        self._sections = split(source)
        self._top = self._sections[0]
        self._new_tables: list[str] = []
        self._named: dict[str, list[Section]] = {}
        for section in self._sections:
            match section.keys:
                case (name,):
                    self._named.setdefault(name, []).append(section)
                case (name, key):
                    self._named[name][-1].inner[key] = section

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

    def write_heading(self, heading: Values) -> None:
        if heading != self._written.heading:
            with self._editing(self._top) as top:
                _patch_table(top, self._written.heading, heading)

    def write_single(self, name: str, values: Values) -> None:
        before = self._written.values(name)
        if values == before:
            return
        if name not in self._data:
            self._new_tables.append(self._table_text(f"[{name}]", values))
            return
        # Without a header of its own, it is an inline table or dotted keys on top.
        (section,) = self._named.get(name, [self._top])
        with self._editing(section) as document:
            _patch_table(document[name], before, values)

    def write_things(self, kind: str, entries: tuple[Entry, ...]) -> None:
        if entries == self._written.things[kind]:
            return
        sections = self._named.get(kind, [])
        before = [entry.values for entry in self._written.things[kind]]
        kept = {entry.origin: entry.values for entry in entries if entry.origin is not None}
        added = [entry.values for entry in entries if entry.origin is None]
        if kind in self._data and not sections:
            with self._editing(self._top) as top:
                _patch_inline_tables(top[kind], before, kept, added)
            return
        for row, section in enumerate(sections):
            self._write_section(section, before[row], kept.get(row))
        self._new_tables += [self._table_text(f"[[{kind}]]", values) for values in added]

    def _write_section(self, section: Section, old: Values, new: Values | None) -> None:
        if new == old:
            return
        for key, inner in section.inner.items():
            self._write_section(inner, old[key], new.get(key) if new else None)
        if new is None:
            section.body = ""  # The comments round it may be about its neighbours too.
            return
        old, new = (
            {key: its[key] for key in its if key not in section.inner} for its in (old, new)
        )
        with self._editing(section) as table:
            for key in section.keys:
                table = table[key][0] if isinstance(table[key], list) else table[key]
            _patch_table(table, old, new)

    @contextmanager
    def _editing(self, section: Section) -> Iterator[Any]:
        document = tomlkit.parse(section.body.replace("\r\n", "\n"))
        yield document
        section.body = document.as_string().replace("\n", self._newline)

    def _table_text(self, header: str, values: Values) -> str:
        keys = tomlkit.dumps({key: _item(value) for key, value in values.items()})
        return f"{header}\n{keys}".replace("\n", self._newline)


def _patch_inline_tables(
    array: Array, before: list[Values], kept: dict[int, Values], added: list[Values]
) -> None:
    for row in reversed(range(len(before))):
        if row in kept:
            _patch_table(array[row], before[row], kept[row])
        else:
            del array[row]
    for values in added:
        _insert(array, len(array), _item(values))


def _patch_table(table: MutableMapping[str, Any], old: Values, new: Values) -> None:
    for key, value in new.items():
        if value == old.get(key):
            continue
        if isinstance(old.get(key), list):
            _patch_array(table[key], old[key], value)
        elif isinstance(old.get(key), dict):
            _patch_table(table[key], old[key], value)
        else:
            table[key] = _item(value)
    for key in old.keys() - new.keys():
        del table[key]


def _patch_array(array: Array, old: list[Any], new: list[Any]) -> None:
    """Change single elements, so that the layout and the comments between them stay."""
    shared = min(len(old), len(new))
    start = next((index for index in range(shared) if old[index] != new[index]), shared)
    surplus = len(old) - len(new)
    for _ in range(surplus):
        del array[start]
    gained = new[start : start + max(-surplus, 0)]
    for index, value in enumerate(gained, start):
        _insert(array, index, value)
    present = old[:start] + gained + old[start + max(surplus, 0) :]
    for index, (was, value) in enumerate(zip(present, new, strict=True)):
        if was == value:
            continue
        if isinstance(was, list) and isinstance(value, list):
            _patch_array(array[index], was, value)
        else:
            array[index] = value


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
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        for key, inner in value.items():
            table[key] = _item(inner) if isinstance(inner, dict) else inner
        return table
    item = tomlkit.item(value)
    if isinstance(item, Array) and len(item) > POINTS_ON_ONE_LINE:
        item.multiline(True)
    return item

"""Where things stand in TOML text, which `tomllib` does not say. The project's only lexer."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from termbounce.scene.errors import Keys

# An unclosed string runs to the end of its line or of the file, so that no text is scanned twice.
STRING_OR_COMMENT = re.compile(
    r"""
    \#[^\r\n]*+
    | " (?: "" (?:[^"\\]++|\\.|"(?!""))*+ "{0,5} | (?:[^"\\\n]++|\\[^\n])*+ "? )
    | ' (?: '' (?:[^']++|'(?!''))*+ '{0,5} | [^'\n]*+ '? )
    """,
    re.VERBOSE | re.DOTALL,
)
LINE = re.compile(r"^[ \t]*+(?=\S)(?P<brackets>\[{0,2})(?P<key>[^=\]\n]*+).*+", re.MULTILINE)


class Statement(NamedTuple):
    """A table's header, or a key with its value."""

    start: int  # of its first line
    brackets: int  # 2 for [[name]], 1 for [name], 0 for a key
    key: str  # as written; `names_in` reads it


def masked(text: str) -> str:
    """The text at the same length, with comments as spaces and strings as underscores."""
    return STRING_OR_COMMENT.sub(lambda found: "_ "[found[0][0] == "#"] * len(found[0]), text)


def statements(text: str) -> Iterator[Statement]:
    """Each statement of valid TOML, in order."""
    depth = 0
    for found in LINE.finditer(masked(text)):
        if depth == 0:
            yield Statement(found.start(), len(found["brackets"]), text[slice(*found.span("key"))])
        line = found[0]
        depth += line.count("[") + line.count("{") - line.count("]") - line.count("}")


def parts_of(key: str) -> list[str]:
    """A dotted key cut at its dots, each part as written."""
    return [
        key[slice(*part.span(1))].strip() for part in re.finditer(r"([^.]*)\.", masked(key) + ".")
    ]


def unquoted(part: str) -> str:
    """What a part of a key means. One that is not a TOML string means itself."""
    try:
        return str(tomllib.loads(f"key = {part}")["key"]) if part[:1] in ('"', "'") else part
    except tomllib.TOMLDecodeError:
        return part


@lru_cache(maxsize=256)
def names_in(key: str) -> tuple[str, ...]:
    return tuple(map(unquoted, parts_of(key)))


def line_of(keys: Keys, text: str) -> int | None:
    """The line of the statement that comes nearest to holding the value at `keys`."""
    if not keys:
        return None
    matched, start, is_inline = 0, 0, False
    for way, statement in _ways(text):
        if (common := sum(takewhile(bool, map(eq, way, keys)))) > matched:
            matched, start, is_inline = common, statement.start, not statement.brackets
        if matched == len(keys):
            break
    if is_inline and matched < len(keys) and isinstance(row := keys[matched], int):
        start += next(islice(_inline_tables(text[start:]), row, None), 0)
    return text.count("\n", 0, start) + 1 if matched else None


def _ways(text: str) -> Iterator[tuple[Keys, Statement]]:
    """Each statement, with the keys that lead to it from the top of the data."""
    rows: Counter[str] = Counter()
    table: Keys = ()
    for statement in statements(text):
        name, *inner = names = names_in(statement.key)
        if not statement.brackets:
            yield table + names, statement
            continue
        rows[name] += statement.brackets == 2 and not inner
        table = (name, rows[name] - 1, *inner) if rows[name] else names
        yield table, statement


def _inline_tables(text: str) -> Iterator[int]:
    """Where each outermost { is."""
    depth = 0
    for brace in re.finditer("[{}]", masked(text)):
        depth += 1 if brace[0] == "{" else -1
        if depth == 1 and brace[0] == "{":
            yield brace.start()

"""What the bare text of a scene tells without being parsed: its bulk, and where a key stands.

`tomllib` reads a few megabytes a second, keeps no line numbers, and needs quadratic memory for a
long dotted key. Counting marks in the text refuses an oversized file long before it would.
"""

import re
import string
from itertools import islice

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.totals import check_totals

# An unclosed string runs to the end of its line or of the file, so no text is scanned twice.
STRING_OR_COMMENT = re.compile(
    rb"""
    \#[^\n]*+
    | " (?: "" (?:[^"\\]++|\\.|"(?!""))*+ "{0,5} | (?:[^"\\\n]++|\\[^\n])*+ "? )
    | ' (?: '' (?:[^']++|'(?!''))*+ '{0,5} | [^'\n]*+ '? )
    """,
    re.VERBOSE | re.DOTALL,
)
WORD_BYTES = (string.ascii_letters + string.digits + "_-").encode()
WORDS_AS_X = bytes.maketrans(WORD_BYTES, b"x" * len(WORD_BYTES))
BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

LONGEST_WORD = 1_000  # characters in a number or a bare key; no double needs so many
MOST_TABLES = 1 + limits.MAX_BALLS + limits.MAX_SEGMENTS + 3 * limits.MAX_SOURCES
MOST_VALUES = 20 * MOST_TABLES  # more keys and list items than the fullest table has


def check_bulk(text: str) -> None:
    """Refuse text that is plainly past a limit. Each count errs on the low side."""
    outline = STRING_OR_COMMENT.sub(b"", text.encode(errors="replace")).translate(None, b" \t\r")
    marks = outline.translate(None, WORD_BYTES)
    _check_nesting(marks)
    if b"x" * LONGEST_WORD in outline.translate(WORDS_AS_X):
        raise SceneError("a number or key is absurdly long", cure="Is this a scene file?")

    joined = outline.replace(b"\n", b"")
    gaps_between_points = joined.count(b"],[") - joined.count(b"region=")
    check_totals(
        balls=outline.count(b"[[ball]]"),
        segments=gaps_between_points + outline.count(b"[[peg]]"),
        swarms=outline.count(b"[[swarm]]"),
        emitters=outline.count(b"[[emitter]]"),
        drains=outline.count(b"[[drain]]"),
    )
    # With words gone: an inline table, a header, a dotted header, a dotted key, a further dot.
    tables = sum(marks.count(mark) for mark in (b"{", b"[]", b"[.]", b".=", b".."))
    if tables > MOST_TABLES or marks.count(b"=") + marks.count(b",") > MOST_VALUES:
        cure = f"The limits are {limits.MAX_BALLS:,} balls and {limits.MAX_SEGMENTS:,} segments."
        raise SceneError("the file holds too many tables or values", cure=cure)


def _check_nesting(marks: bytes) -> None:
    brackets = marks.translate(BRACES_AS_BRACKETS, NOT_BRACKETS)
    too_deep = b"[" * (limits.MAX_NESTING + 1) in brackets or b"." * limits.MAX_NESTING in marks
    for _ in range(limits.MAX_NESTING):
        brackets = brackets.replace(b"[]", b"")  # the innermost level
    if too_deep or b"[]" in brackets:
        cure = f"The limit is {limits.MAX_NESTING} levels."
        raise SceneError("brackets or dotted keys are nested too deeply", cure=cure)


def line_of(keys: Keys, text: str) -> int | None:
    """The line of a key, or failing that of its table. None for a table written inline."""
    if not keys:
        return None
    lines = b"\n" + STRING_OR_COMMENT.sub(_line_ends_only, text.encode(errors="replace"))
    name, *inner = keys
    index = inner.pop(0) if inner and isinstance(inner[0], int) else 0
    assert isinstance(index, int)
    found = next(islice(_starting_a_line(name).finditer(lines), index, None), None)
    if found and inner:
        next_table = re.compile(rb"\n[ \t]*\[+[ \t]*[A-Za-z]").search(lines, found.end())
        end = next_table.start() if next_table else len(lines)
        found = _starting_a_line(inner[0]).search(lines, found.end(), end) or found
    return lines.count(b"\n", 0, found.end()) if found else None


def _starting_a_line(name: str | int) -> re.Pattern[bytes]:
    """Matches `name` as a key or as a table's header."""
    return re.compile(rb"\n[ \t\[]*+" + re.escape(str(name).encode()) + rb"[ \t]*[=.\]]")


def _line_ends_only(found: re.Match[bytes]) -> bytes:
    return b"\n" * found[0].count(b"\n")

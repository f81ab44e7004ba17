"""Refusing a scene that holds too much, if possible before it is parsed.

`tomllib` reads a few megabytes a second and needs quadratic memory for a long dotted key.
Counting the marks in the text finds an oversized file ten times sooner.
"""

import re
import string

from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.outline import STRING_OR_COMMENT

WORD_BYTES = (string.ascii_letters + string.digits + "_-").encode()
WORDS_AS_X = bytes.maketrans(WORD_BYTES, b"x" * len(WORD_BYTES))
BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

# With words taken out: an inline table, a header, a dotted header, a dotted key, a further dot.
TABLE_MARKS = (b"{", b"[]", b"[.]", b".=", b"..")
LONG_DOTTED_KEY = re.compile(rb"(?:^|[\n{,])\[{0,2}\.{%d}" % limits.MAX_NESTING)
SWARM_COUNT = re.compile(rb"\ncount=(\d+(?:_\d+)*)$", re.MULTILINE)

# Bounds that no scene within the limits comes near.
LONGEST_WORD = 1_000  # characters of a number or a bare key
LONGEST_STRING = 50 * limits.MAX_DESCRIPTION_LENGTH  # characters, with its escapes
MOST_TABLES = 10 + limits.MAX_BALLS + limits.MAX_SEGMENTS + 3 * limits.MAX_SOURCES
MOST_STRINGS_AND_COMMENTS = 10 * MOST_TABLES
MARKS_PER_TABLE = 50  # equals signs and commas
MARKS_PER_SEGMENT = 4


def check_totals(
    *, balls: int, segments: int = 0, swarms: int = 0, emitters: int = 0, drains: int = 0
) -> None:
    """`segments` counts pegs too."""
    for things, count, limit in (
        ("balls", balls, limits.MAX_BALLS),
        ("wall segments and pegs", segments, limits.MAX_SEGMENTS),
        ("swarms", swarms, limits.MAX_SOURCES),
        ("emitters", emitters, limits.MAX_SOURCES),
        ("drains", drains, limits.MAX_SOURCES),
    ):
        if count > limit:
            raise SceneError(f"{count:,} {things} are too many", cure=f"The limit is {limit:,}.")


def check_bulk(text: str) -> None:
    """Refuse text that is plainly past a limit. What passes is counted exactly once parsed."""
    outline = _bare_outline(text)
    marks = outline.translate(None, WORD_BYTES)
    if _is_nested_too_deeply(marks):
        cure = f"The limit is {limits.MAX_NESTING} levels."
        raise SceneError("brackets or dotted keys are nested too deeply", cure=cure)
    if b"x" * LONGEST_WORD in outline.translate(WORDS_AS_X):
        cure = f"The limit is {LONGEST_WORD - 1} characters."
        raise SceneError("a number or a key is too long", cure=cure)

    pegs, emitters = outline.count(b"[[peg]]"), outline.count(b"[[emitter]]")
    inline_balls = 0 if b"peg=" in outline or b"emitter=" in outline else marks.count(b"{")
    gaps_between_points = marks.replace(b"\n", b"").count(b"],[") - outline.count(b"region=")
    listed = max(outline.count(b"[[ball]]"), min(inline_balls, outline.count(b"position=")))
    # A count that is too large by itself is left for later, when its line can be named.
    counts = map(int, SWARM_COUNT.findall(outline))
    check_totals(
        balls=listed + sum(count for count in counts if count <= limits.MAX_BALLS),
        segments=gaps_between_points + pegs,
        swarms=outline.count(b"[[swarm]]"),
        emitters=emitters,
        drains=outline.count(b"[[drain]]"),
    )
    tables = sum(map(marks.count, TABLE_MARKS))
    most_marks = MARKS_PER_TABLE * tables + MARKS_PER_SEGMENT * limits.MAX_SEGMENTS
    if tables > MOST_TABLES or marks.count(b"=") + marks.count(b",") > most_marks:
        raise _too_much()


def _bare_outline(text: str) -> bytes:
    """The text without strings, comments and spaces."""
    pieces = STRING_OR_COMMENT.split(text, maxsplit=MOST_STRINGS_AND_COMMENTS)
    between, strings = pieces[::2], pieces[1::2]
    if len(strings) == MOST_STRINGS_AND_COMMENTS:
        raise _too_much()
    if max(map(len, filter(None, strings)), default=0) > LONGEST_STRING:
        cure = f"Close its quotes, or keep it to {limits.MAX_DESCRIPTION_LENGTH:,} characters."
        raise SceneError("a text is too long", cure=cure)
    return "".join(between).encode(errors="replace").translate(None, b" \t\r")


def _is_nested_too_deeply(marks: bytes) -> bool:
    if b"." * limits.MAX_NESTING in marks and LONG_DOTTED_KEY.search(marks):
        return True
    brackets = marks.translate(BRACES_AS_BRACKETS, NOT_BRACKETS)
    for _ in range(limits.MAX_NESTING):
        if b"[" * (limits.MAX_NESTING + 1) in brackets:  # closed or not
            return True
        brackets = brackets.replace(b"[]", b"")  # peels the innermost level
    return b"[]" in brackets


def _too_much() -> SceneError:
    cure = f"The limits are {limits.MAX_BALLS:,} balls and {limits.MAX_SEGMENTS:,} wall segments."
    return SceneError("the file holds too many tables, values or comments", cure=cure)

"""Refusing text that is past a limit before `tomllib` reads it.

It reads a few megabytes a second, recurses into brackets, and needs far more memory than the text
for a long dotted key, a long number or a great many tables. Nothing here counts too much, and
what passes is counted in full once it is read.
"""

import re
import string

from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.outline import STRING_OR_COMMENT
from termbounce.scene.validation import BODY_KINDS, check_totals

WORD_BYTES = (string.ascii_letters + string.digits + "_-").encode()
WORDS_AS_X = bytes.maketrans(WORD_BYTES, b"x" * len(WORD_BYTES))
BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))

LONG_DOTTED_KEY = re.compile(rb"[\n{,]\[{0,2}\.{%d}" % limits.MAX_NESTING)  # with no words left
HEADER = re.compile(rb"\n\[\[?[A-Za-z]")
OF_OTHER_TABLES = re.compile(rb"\[\[(?:bar|polygon|joint)\]\](?:[^\n]++|\n(?!\[\[?[A-Za-z]))*+")
POINTS = re.compile(rb"\npoints=([^=]*)")


def check_bulk(text: str) -> None:
    bare = STRING_OR_COMMENT.sub("", f"\n{text}").encode(errors="replace").translate(None, b" \t\r")
    if _is_nested_too_deeply(bare.translate(None, WORD_BYTES)):
        cure = f"The limit is {limits.MAX_NESTING} levels."
        raise SceneError("brackets or dotted keys are nested too deeply", cure=cure)
    if b"x" * (limits.MAX_WORD_LENGTH + 1) in bare.translate(WORDS_AS_X):
        cure = f"The limit is {limits.MAX_WORD_LENGTH} characters."
        raise SceneError("a number or a key is too long", cure=cure)
    lines = POINTS.findall(OF_OTHER_TABLES.sub(b"", bare))
    segments = sum(points.replace(b"\n", b"").count(b"],[") for points in lines)
    check_totals(
        balls=sum(bare.count(f"[[{kind}]]".encode()) for kind in BODY_KINDS),
        segments=segments + bare.count(b"[[peg]]") + bare.count(b"[[arc]]"),
        links=bare.count(b"[[link]]"),
        joints=bare.count(b"[[joint]]"),
        tables=HEADER.subn(b"", bare)[1] + bare.count(b"{"),
    )


def _is_nested_too_deeply(marks: bytes) -> bool:
    if b"." * limits.MAX_NESTING in marks and LONG_DOTTED_KEY.search(marks):
        return True
    brackets = marks.translate(BRACES_AS_BRACKETS, NOT_BRACKETS)
    for _ in range(limits.MAX_NESTING):
        if b"[" * (limits.MAX_NESTING + 1) in brackets:  # closed or not
            return True
        brackets = brackets.replace(b"[]", b"")  # peels the innermost level
    return b"[]" in brackets

"""Keeping users' text as text, wherever it is shown."""

import os
import re

# What a terminal obeys or cannot encode: control codes, line and direction marks, lone surrogates.
UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def printable(text: str) -> str:
    """`text` on one line, with each character that could act on a terminal spelt out."""
    return UNPRINTABLE.sub(_harmless, text)


def _harmless(found: re.Match[str]) -> str:
    return " " if found[0] in "\t\n\r" else ascii(found[0])[1:-1]


def path_text(path: str | os.PathLike[str]) -> str:
    return printable(os.fspath(path))

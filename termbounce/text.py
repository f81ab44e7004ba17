"""Text for people to read: users' words kept harmless, and numbers kept short."""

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


def fitted(value: float, width: int, decimals: int = 2) -> str:
    """The value in at most `width` characters, with as many of the decimals as fit."""
    for places in range(decimals, -1, -1):
        text = f"{value:z.{places}f}"
        if len(text) <= width:
            return text
    for places in range(decimals, -1, -1):
        text = _short_exponent(f"{value:.{places}e}")
        if len(text) <= width:
            break
    return text


def significant(value: float, digits: int = 5) -> str:
    """The value to a number of significant digits, without trailing zeros."""
    return _short_exponent(f"{value:z.{digits}g}")


def _short_exponent(text: str) -> str:
    digits, has_exponent, exponent = text.partition("e")
    return f"{digits}e{int(exponent)}" if has_exponent else text

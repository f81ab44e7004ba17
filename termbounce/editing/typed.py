"""Between a value and the text that a person types for it. Ranges are the scene's to check."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

from termbounce.scene.errors import SceneError, shortened
from termbounce.scene.explanations import DECIMAL_COMMA_CURE

SIGNIFICANT_DIGITS = 10  # shown; a value that is not retyped keeps all of its own


def as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value + 0.0:.{SIGNIFICANT_DIGITS}g}"
        case tuple() | list():
            return ", ".join(map(as_text, value))
    return str(value)


def number(text: str) -> float:
    with suppress(ValueError):
        return float(_plain(text))
    cure = DECIMAL_COMMA_CURE if "," in text else "Type digits only, with no unit."
    raise SceneError(f'"{shortened(text)}" is not a number', cure=cure)


def whole_number(text: str) -> float:
    """An int where the text is one, since a float would round a long seed."""
    with suppress(ValueError):
        return int(_plain(text))
    return number(text)


def number_pair(text: str) -> list[float]:
    """From "3, 8", "3 8", "(3; 8)" or "[3, 8]"."""
    parts = re.findall(r"[^\s,;()\[\]]+", _plain(text))
    if len(parts) != 2:
        cure = DECIMAL_COMMA_CURE if len(parts) > 2 else "Type x and y, like 0, -9.81."
        raise SceneError(f'"{shortened(text)}" is not two numbers', cure=cure)
    return [number(part) for part in parts]


def yes_or_no(text: str) -> bool:
    return text == as_text(True)


def _plain(text: str) -> str:
    """As an ASCII keyboard would have typed it: no full-width forms, no typographic minus."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")

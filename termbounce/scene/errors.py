"""The error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from termbounce.text import printable

# The way to a value in a scene's data, with tables counted from 0: ("ball", 2, "radius").
Keys = tuple[str | int, ...]

LONGEST_QUOTE = 60  # characters of a user's text that a message repeats


class SceneError(ValueError):
    """A scene, or a change to a running one, that cannot be accepted.

    As a string it is one line of plain text: the file, the place, the problem and the cure.
    """

    def __init__(
        self,
        problem: str,
        *,
        keys: Keys = (),
        place: str = "",
        cure: str = "",
        source: str = "",
        line: int | None = None,
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.keys = keys
        self.place = place or _place_of(keys)
        self.cure = cure
        self.source = source
        self.line = line

    def __str__(self) -> str:
        origin = ", ".join(filter(None, (self.source, f"line {self.line}" if self.line else "")))
        message = ": ".join(filter(None, (origin, self.place, self.problem)))
        return printable(f"{message}. {self.cure}" if self.cure else message)


def _place_of(keys: Keys) -> str:
    match keys:
        case (str(table), int(index), *inner):
            return f"[[{table}]] number {index + 1}, {_dotted(inner)}".removesuffix(", ")
        case ("params" | "world" | "view" | "game" as table, *inner) if inner:
            return f"[{table}] {_dotted(inner)}"
    return _dotted(keys)


def _dotted(keys: Iterable[str | int]) -> str:
    return ".".join(str(key + 1) if isinstance(key, int) else key for key in keys)


@contextmanager
def at(keys: Keys) -> Iterator[None]:
    """Say where an error is, for code that sees only a value."""
    try:
        yield
    except SceneError as error:
        raise SceneError(error.problem, keys=(*keys, *error.keys), cure=error.cure) from None


def shortened(text: str) -> str:
    """As much of a user's text as a message should repeat."""
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}..."


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is a slip for, if any is near."""
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(shortened(word).casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """A question that offers the nearest known word, or nothing."""
    meant = nearest(word, known)
    return f'Did you mean "{meant}"?' if meant else ""


def span(lowest: float, highest: float, unit: str = "") -> str:
    """A range in words: "from 0.001 to 1,000 m"."""
    ends = (f"{end:,}" if isinstance(end, int) else f"{end:,.10g}" for end in (lowest, highest))
    return f"from {' to '.join(ends)} {unit}".strip()

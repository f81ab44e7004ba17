"""A form's fields, made from the schema, and the text that a person types into them.

Ranges are the scene's to check. A key needs no entry here to have its field.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from termbounce.scene.errors import SceneError, shortened
from termbounce.scene.explanations import DECIMAL_COMMA_CURE
from termbounce.scene.kinds import Key, keys_of
from termbounce.scene.schema import Table
from termbounce.text import significant

MOST_DIGITS, FEWEST_DIGITS = 10, 6  # shown; a value that is not retyped keeps all of its own
FIELD_WIDTH = 20  # characters that a form shows of a value
YES_NO = ("yes", "no")
NO_TABLE = "none"  # as the first field of a table inside another, takes all of it out
NO_BALL = '""'  # since a blank field means the default
UNIT_SIGNS = {"^2": "²", "^3": "³", "degrees": "°", "per second": "1/s"}

# Forms list their fields in this order, and then any others. A hint follows the key's unit.
HINTS = {
    "gravity": "x and y; Earth 0, -9.81",
    "size": "width and height",
    "edges": "",
    "ball_collisions": "",
    "attraction": "G, between balls",
    "stretch": "to the shape of the window",
    "seed": "of all randomness",
    "title": "",
    "description": "",
    "kind": "",
    "position": "x and y",
    "from": "x and y",
    "to": "x and y",
    "over": "pulleys, like 7, 8; 9, 8",
    "distance": "end to end; moves the ball",
    "length": "",
    "wall.angle": "anticlockwise from the right",
    "gate.angle": "anticlockwise from the right",
    "link.angle": "-90 hangs straight down",
    "closed": "joins its end to its start",
    "count": "balls",
    "swarm.speed": "at the angle below",
    "swarm.angle": "anticlockwise from the right",
    "rate": "",
    "limit": "balls",
    "spread": "of random scatter",
    "velocity": "x and y",
    "radius": "",
    "angles": "anticlockwise: from, to",
    "one_way": "solid only from its left",
    "arc.one_way": "solid only from inside",
    "mass": "",
    "restitution": "0 is dead, 1 is elastic",
    "friction": "coefficient, at a contact",
    "rolling_resistance": "coefficient",
    "deceleration": "the constant law",
    "stiffness": "",
    "damping": "the proportional law",
    "link.damping": "",
    "air_drag": "times the speed squared",
    "speed": "added at the angle below",
    "angle": "anticlockwise from the right",
    "spin": "anticlockwise",
    "inertia": "0.4 sphere, 0.5 disc, 1 hoop",
    "rolls": "or slides like a block",
    "on": "a wall, an arc or floor, to rest on",
    "along": "from its start",
    "method": "",
    "kick": "added at each impact",
    "hits": "impacts until it breaks",
    "pull": "G times M, as a planet",
    "motion.drive": "",
    "motion.period": "of a stroke, or a whole swing",
    "motion.shift": "x and y at the far pose",
    "motion.turn": "anticlockwise at the far pose",
    "motion.pivot": "x and y",
    "motion.key": "left is z, right is /",
    "motion.hold": "that a press lasts",
    "name": "",
    "color": "such as red or #ff8800",
    "trails": "how long they last",
    "trails_of": "",
    "strobe": "between ghosts",
    "labels": "the balls' names",
    "arrows": "of velocity",
    "forces": "on the selected ball",
    "axes": "in metres",
    "center_of_mass": "",
    "plots": "such as energy, phase",
    "select": f"a ball's name, or {NO_BALL} for none",
    "zoom": "1 is the whole world",
    "center": "x and y",
    "follow": "the selected ball",
    "view.speed": "times real time",
    "repeat": "until it starts again",
}
ORDER = {key: place for place, key in enumerate(HINTS)}

# What a blank field means, where its default is not a value.
BLANKS = {
    "mass": "by area",
    **{f"{kind}.restitution": "0.8" for kind in ("ball", "swarm", "emitter")},
    **{f"{kind}.friction": "0.2" for kind in ("ball", "swarm", "emitter")},
    "restitution": "the ball's",
    "friction": "the ball's",
    "limit": "no end",
    "hits": "never",
    "swarm.angle": "random",
    "link.length": "as at the start",
    "stiffness": "100",
    "link.damping": "0",
    "motion.pivot": "its centre",
    "wall.motion.pivot": "its first point",
    "select": "the first",
    "center": "the world's",
    "repeat": "never",
}

# Fields that mean something only while another holds one of these choices.
CONDITIONS = {
    "link.length": ("kind", ("string", "spring")),
    "link.over": ("kind", ("string",)),
    "link.stiffness": ("kind", ("spring",)),
    "link.damping": ("kind", ("spring",)),
    "motion.key": ("motion.drive", ("flip",)),
    "motion.hold": ("motion.drive", ("flip", "steer")),
}


class Field(NamedTuple):
    key: str  # dotted inside a table: "motion.period"
    label: str
    read: Callable[[str], Any]
    hint: str
    choices: tuple[str, ...]
    blank: str
    required: bool
    condition: tuple[str, tuple[str, ...]] | None
    place: int

    def text_of(self, value: Any) -> str:
        """With fewer digits if that lets it fit, since a field would hide the first ones."""
        if value == "" and self.read is ball_name:
            return NO_BALL
        texts = (as_text(value, digits) for digits in range(MOST_DIGITS, FEWEST_DIGITS - 1, -1))
        return next((text for text in texts if len(text) <= FIELD_WIDTH), as_text(value))


def fields_of(kind: str, table: type[Table]) -> Iterator[Field]:
    """A table inside it is switched on by its first key, which must be a choice."""
    for key in keys_of(table).values():
        if key.table is None:
            yield field_for(kind, key)
        elif key.shape == "table":
            first, *others = (
                field_for(kind, inner._replace(name=f"{key.name}.{inner.name}"))
                for inner in keys_of(key.table).values()
            )
            yield first._replace(label=key.name, choices=(NO_TABLE, *first.choices))
            for field in others:
                yield field._replace(condition=field.condition or (first.key, first.choices))


def field_for(kind: str, key: Key) -> Field:
    def entry(table: dict[str, Any], otherwise: Any) -> Any:
        return table.get(f"{kind}.{key.name}", table.get(key.name, otherwise))

    unit = key.unit
    for spelt, sign in UNIT_SIGNS.items():
        unit = unit.replace(spelt, sign)
    outer, _, name = key.name.rpartition(".")
    return Field(
        key=key.name,
        label=("  " if outer else "") + name.replace("_", " "),
        read=READERS.get(key.shape, str),
        hint=", ".join(filter(None, (unit, entry(HINTS, "")))),
        choices=YES_NO if key.shape == "flag" else key.choices if key.shape == "choice" else (),
        blank=entry(BLANKS, "") if key.default is None else as_text(key.default),
        required=key.required,
        condition=entry(CONDITIONS, None),
        place=entry(ORDER, len(ORDER)),
    )


def as_text(value: Any, digits: int = MOST_DIGITS) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            mantissa = f"{value:.{digits - 1}e}".partition("e")[0].rstrip("0").rstrip(".")
            is_long = abs(value) >= 1e6  # whose zeros could not be counted
            return significant(value, sum(map(str.isdigit, mantissa)) if is_long else digits)
        case [[*_], *_]:
            return "; ".join(as_text(point, digits) for point in value)
        case [*_]:
            return ", ".join(as_text(part, digits) for part in value)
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
    parts = words(text)
    if len(parts) != 2:
        cure = DECIMAL_COMMA_CURE if len(parts) > 2 else "Type x and y, like 0, -9.81."
        raise SceneError(f'"{shortened(text)}" is not two numbers', cure=cure)
    return [number(part) for part in parts]


def number_pairs(text: str) -> list[list[float]]:
    numbers = [number(part) for part in words(text)]
    if len(numbers) % 2:
        cure = "Type x and y for each, like 7, 8; 9, 8."
        raise SceneError(f'"{shortened(text)}" is not a list of points', cure=cure)
    return [numbers[start : start + 2] for start in range(0, len(numbers), 2)]


def ball_name(text: str) -> str:
    return "" if text == NO_BALL else text


def words(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]]+", _plain(text))


def _plain(text: str) -> str:
    """As an ASCII keyboard would have typed it: no full-width forms, no typographic minus."""
    return unicodedata.normalize("NFKC", text).replace("−", "-")


READERS: dict[str, Callable[[str], Any]] = {
    "number": number,
    "whole": whole_number,
    "flag": lambda text: text == YES_NO[0],
    "ball": ball_name,
    "choices": words,
    "pair": number_pair,
    "point": number_pair,
    "points": number_pairs,
}

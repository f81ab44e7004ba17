"""The values of one thing, or of the world, as lines of text to fill in."""

import cmath
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, get_args

from msgspec.structs import asdict

from termbounce.editing.document import Document
from termbounce.editing.draft import Draft, Values
from termbounce.editing.shapes import Spot, pair, sides, thing_at
from termbounce.editing.typed import as_text, number, number_pair, whole_number, yes_or_no
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import BallTraits, Drain, Edges, Method, Swarm, Wall


class Field(NamedTuple):
    key: str
    read: Callable[[str], Any]
    hint: str
    choices: tuple[str, ...] = ()


_YES_NO = ("yes", "no")

# Every form lists its keys in this order.
FIELDS = (
    Field("gravity", number_pair, "m/s², x and y; Earth 0, -9.81"),
    Field("size", number_pair, "m, width and height"),
    Field("edges", str, "", get_args(Edges)),
    Field("ball_collisions", yes_or_no, "", _YES_NO),
    Field("stretch", yes_or_no, "to the shape of the window", _YES_NO),
    Field("seed", whole_number, "of all randomness"),
    Field("title", str, ""),
    Field("description", str, ""),
    Field("position", number_pair, "m, x and y"),
    Field("from", number_pair, "m, x and y"),
    Field("to", number_pair, "m, x and y"),
    Field("length", number, "m"),
    Field("angle", number, "°, anticlockwise from the right"),
    Field("closed", yes_or_no, "joins its end to its start", _YES_NO),
    Field("count", whole_number, "balls"),
    Field("speed", number, "m/s, in a random direction"),
    Field("rate", number, "balls a second"),
    Field("limit", whole_number, "balls; blank for no end"),
    Field("spread", number, "°, of random scatter"),
    Field("velocity", number_pair, "m/s, x and y"),
    Field("radius", number, "m"),
    Field("mass", number, "kg; blank goes by area"),
    Field("restitution", number, "0 is dead, 1 is elastic"),
    Field("friction", number, "coefficient, at a contact"),
    Field("rolling_resistance", number, "coefficient"),
    Field("deceleration", number, "m/s², the constant friction law"),
    Field("damping", number, "1/s, the proportional law"),
    Field("spin", number, "rad/s, anticlockwise"),
    Field("method", str, "", get_args(Method)),
    Field("name", str, ""),
    Field("color", str, "such as red or #ff8800"),
)
HEADING_KEYS = ("title", "description")
SIDE_KEYS = ("from", "to", "length", "angle")


class Form:
    """The values at `spot`, or with None the world's. A blank field means the key's default."""

    def __init__(self, document: Document, spot: Spot | None) -> None:
        self._document, self._spot = document, spot
        self._draft, self._scene = document.draft, document.scene
        self._values = self._present_values()
        self.fields = [field for field in FIELDS if field.key in self._values]
        self.texts = {field.key: as_text(self._values[field.key]) for field in self.fields}

    @property
    def title(self) -> str:
        if self._spot is None:
            return "World"
        thing = thing_at(self._scene, self._spot.ref)
        count = len(sides(thing, self._scene)) if isinstance(thing, Wall) else 1
        side = f", side {self._spot.side + 1} of {count}" if count > 1 else ""
        return f"{self._spot.ref}{side}".capitalize()

    def placeholder(self, key: str) -> str:
        """What leaving a field blank would mean."""
        if self._spot is None:
            return ""
        thing = thing_at(self._scene, self._spot.ref)
        if isinstance(thing, BallTraits):
            return "by area" if key == "mass" else ""
        return "the ball's" if key in ("restitution", "friction") else ""

    def filled(self, texts: Mapping[str, str]) -> Draft:
        """The draft with what was retyped. A SceneError's `place` is the key of a field."""
        changes = {
            field.key: _read(field, texts[field.key].strip())
            for field in self.fields
            if texts[field.key] != self.texts[field.key]
        }
        retyped = list(changes)
        try:
            draft = self._changed(changes)
            self._document.scene_of(draft)
        except SceneError as error:
            raise self._blamed(error, retyped) from None
        return draft

    def _present_values(self) -> Values:
        if self._spot is None:
            heading = {key: getattr(self._scene, key) for key in HEADING_KEYS}
            return asdict(self._scene.world) | heading
        thing = thing_at(self._scene, self._spot.ref)
        values = asdict(thing)
        if isinstance(thing, Wall):
            start, end = sides(thing, self._scene)[self._spot.side]
            length, angle = cmath.polar(end - start)
            side = pair(start), pair(end), length, math.degrees(angle)
            values |= zip(SIDE_KEYS, side, strict=True)
        elif isinstance(thing, Drain | Swarm):
            values["from"], values["to"] = thing.region or ((0.0, 0.0), self._scene.world.size)
        return values

    def _changed(self, changes: Values) -> Draft:
        if self._spot is None:
            heading = {key: changes.pop(key) for key in HEADING_KEYS if key in changes}
            return self._draft.changing_heading(heading).changing_world(changes)
        side = {key: changes.pop(key) for key in SIDE_KEYS if key in changes}
        geometry = self._geometry(self._spot, side) if side else {}
        return self._draft.changing(self._spot.ref, changes | geometry)

    def _geometry(self, spot: Spot, side: Values) -> Values:
        """A retyped length or angle turns the side about its start; else `to` is its end."""
        values = self._values | side
        start, end = list(values["from"]), list(values["to"])
        if spot.ref.kind != "wall":
            return {"region": [start, end]}
        if "length" in side or "angle" in side:
            length, angle = cmath.polar(complex(*end) - complex(*start))
            if "to" not in side:
                length, angle = values["length"], math.radians(values["angle"])
            length = side.get("length", length)
            angle = math.radians(side["angle"]) if "angle" in side else angle
            end = pair(complex(*start) + cmath.rect(length, angle))
        points = list(self._draft.values(spot.ref)["points"])
        if "from" in side:
            points[spot.side] = start
        if side.keys() - {"from"}:
            points[(spot.side + 1) % len(points)] = end
        return {"points": points}

    def _blamed(self, error: SceneError, retyped: list[str]) -> SceneError:
        """The error at the field that it names, or else at one that can have caused it."""
        key = str(error.keys[-1]) if error.keys else ""
        is_own = error.keys[:-1] in ((), ("world",), self._spot and tuple(self._spot.ref))
        if is_own and key in self.texts:
            return SceneError(error.problem, place=key, cure=error.cure)
        culprit = next((key for key in retyped if key in (*SIDE_KEYS, "size")), retyped[0])
        if is_own:
            return SceneError(error.problem, place=culprit, cure=error.cure)
        kind, row = error.keys[:2]
        return SceneError(f"{kind} {int(row) + 1}: {error.problem}", place=culprit)


def _read(field: Field, text: str) -> Any:
    try:
        value = field.read(text) if text else None
        if value is None and field.key in (*SIDE_KEYS, "position", "count"):
            raise SceneError("this cannot be left blank")
        if field.key in ("length", "angle") and not math.isfinite(value or 0.0):
            raise SceneError(f"{text} is not a finite number")
        if field.key == "length" and (value or 0.0) <= 0:
            raise SceneError("a length is more than 0")
    except SceneError as error:
        raise SceneError(error.problem, place=field.key, cure=error.cure) from None
    return value

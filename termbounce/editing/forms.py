"""The values of one thing, of the world or of the view, as lines of text to fill in."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from termbounce.editing.consequences import Edit
from termbounce.editing.document import Document
from termbounce.editing.draft import Draft, Ref, Values, changes_between
from termbounce.editing.fields import NO_TABLE, Field, field_for, fields_of, number_pair
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.shapes import Tie
from termbounce.scene.advice import warnings_on
from termbounce.scene.errors import SceneError
from termbounce.scene.kinds import Key, keys_of
from termbounce.scene.limits import MAX_LINK_LENGTH
from termbounce.scene.schema import Motion, Scene

HEADING_KEYS = ("title", "description")  # typed in the world's form
NEW_MOTION = Motion(drive="steady", period=2.0)  # what the fields hold until there is one

# The fields for a shape's measures, which are not keys of the file.
MEASURES = {
    "from": Key("from", None, True, None, "point", unit="m"),
    "to": Key("to", None, True, None, "point", unit="m"),
    "length": Key("length", None, True, None, "number", unit="m"),
    "distance": Key("distance", None, True, None, "number", unit="m"),
    "angle": Key("angle", None, True, None, "number", unit="degrees"),
}


class Form:
    """The values at a spot, or those of "world" or "view". A blank field means the default."""

    def __init__(self, document: Document, target: Spot | str) -> None:
        self._document, self._draft, scene = document, document.draft, document.scene
        self._table: Ref | str
        if isinstance(target, Spot):
            self._table, self._side, kind = target.ref, target.side, target.ref.kind
            self._shape = shape = Layout(scene).shape(target.ref)
            self._measures, thing = shape.measures(target.side), shape.thing
            fields = [f for f in fields_of(kind, type(thing)) if f.key not in shape.MEASURED_KEYS]
            fields += [self._measure_field(kind, key) for key in self._measures]
            title = ", ".join(filter(None, (str(target.ref), shape.name_of_side(target.side))))
        else:
            self._table, self._measures, thing = target, {}, getattr(scene, target)
            fields, title = list(fields_of(target, type(thing))), target
        values = dict(self._measures)
        if target == "world":
            fields += [field_for(title, keys_of(Scene)[key]) for key in HEADING_KEYS]
            values |= {key: getattr(scene, key) for key in HEADING_KEYS}
        self.title = title.capitalize()
        self.fields = sorted(fields, key=lambda field: field.place)
        self.texts = {
            f.key: f.text_of(values[f.key] if f.key in values else _value_at(thing, f.key))
            for f in self.fields
        }

    def shown(self, texts: Mapping[str, str]) -> list[Field]:
        """The fields that mean something, given the choices in `texts`."""
        return [
            f for f in self.fields if not f.condition or texts[f.condition[0]] in f.condition[1]
        ]

    def filled(self, texts: Mapping[str, str]) -> Draft:
        """The draft with what was retyped. A SceneError's `place` is the key of a shown field."""
        shown, before = self.shown(texts), self.shown(self.texts)
        retyped = [field for field in shown if texts[field.key] != self.texts[field.key]]
        wanted = [field for field in shown if field.required and field not in before]
        changes = {field.key: None for field in before if field not in shown} | {
            field.key: self._read(field, texts[field.key].strip()) for field in retyped + wanted
        }
        try:
            draft = self._changed(changes)
            self._document.scene_of(Edit(self._document, draft).draft)
        except SceneError as error:
            raise self._blamed(error, shown, retyped) from None
        return draft

    def warnings(self, draft: Draft) -> list[SceneError]:
        """On values of a filled form that are allowed, but cannot count."""
        if not isinstance(self._table, Ref):
            return []
        scene = self._document.tables_of(draft)
        return warnings_on(getattr(scene, self._table.kind)[self._table.row], scene)

    def _measure_field(self, kind: str, key: str) -> Field:
        field = field_for(kind, MEASURES[key])
        if isinstance(self._shape, Tie) and key in ("from", "to"):
            return field._replace(read=self._end, hint="a ball's name, or x and y")
        return field

    def _end(self, text: str) -> Any:
        if text not in self._shape.around.balls:
            with suppress(SceneError):
                return number_pair(text)
        return text

    def _read(self, field: Field, text: str) -> Any:
        try:
            if not text and field.required:
                raise SceneError("this cannot be left blank")
            value = field.read(text) if text else None
            if field.key in self._measures:
                _check_measure(field.key, value, text)
        except SceneError as error:
            raise SceneError(error.problem, place=field.key, cure=error.cure) from None
        return value

    def _changed(self, changes: Values) -> Draft:
        draft = self._draft
        if self._table == "world":
            heading = {key: changes.pop(key) for key in HEADING_KEYS if key in changes}
            draft = draft.changing("heading", heading)
        if typed := {key: changes.pop(key) for key in self._measures if key in changes}:
            shape = self._shape
            changes |= changes_between(shape.thing, shape.remeasured(self._side, typed))
            if isinstance(shape, Tie) and typed.keys() & {"distance", "angle"}:
                draft = self._with_ball_aimed(shape, typed)
        return draft.changing(self._table, _nested(changes))

    def _with_ball_aimed(self, link: Tie, typed: Values) -> Draft:
        if typed.keys() & {"from", "to"}:
            raise SceneError("apply the new ends first, and then a distance or an angle")
        name, position = link.aimed_ball(typed)
        row = next(row for row, ball in enumerate(self._document.scene.ball) if ball.name == name)
        return self._draft.changing(Ref("ball", row), {"position": list(position)})

    def _blamed(self, error: SceneError, shown: list[Field], retyped: list[Field]) -> SceneError:
        """The error at the field that it names, or else at one that can have caused it."""
        own = self._table if isinstance(self._table, Ref) else (self._table,)
        problem, key = error.problem, ".".join(map(str, error.keys))
        if error.keys[: len(own)] == own:
            key = ".".join(map(str, error.keys[len(own) :]))
        elif len(error.keys) > 1 and isinstance(row := error.keys[1], int):
            problem = f"{Ref(str(error.keys[0]), row)}: {problem}"
        if key not in (field.key for field in shown):
            keys = [field.key for field in retyped]
            inner = [each for each in keys if each.startswith(f"{key}.")]
            geometric = [each for each in keys if each in (*self._measures, "size", "name")]
            key = (inner[-1:] or geometric or keys)[0]
        return SceneError(problem, place=key, cure=error.cure)


def _value_at(thing: Any, key: str) -> Any:
    if key.startswith("motion.") and thing.motion is None:
        return NO_TABLE if key == "motion.drive" else getattr(NEW_MOTION, key.partition(".")[2])
    return reduce(getattr, key.split("."), thing)


def _nested(changes: Values) -> Values:
    """Dotted keys as changes to a table inside, or as its removal."""
    nested: Values = {}
    for key, value in changes.items():
        outer, _, inner = key.rpartition(".")
        (nested.setdefault(outer, {}) if outer else nested)[inner] = value
    gone = (key for key, value in changes.items() if "." in key and value == NO_TABLE)
    return nested | {key.partition(".")[0]: None for key in gone}


def _check_measure(key: str, value: Any, text: str) -> None:
    """Measures are computed with before the scene can check them."""
    for number in value if isinstance(value, list) else () if isinstance(value, str) else [value]:
        if not math.isfinite(number):
            raise SceneError(f"{text} is not a finite number")
        if abs(number) > MAX_LINK_LENGTH:
            raise SceneError(f"{number:g} is out of range")
        if key in ("length", "distance") and number <= 0:
            raise SceneError(f"a {key} is more than 0")

"""The values of a thing, a param or a table such as the world, as lines of text to fill in."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from msgspec.structs import replace

from termbounce.editing.bodies import JointShape
from termbounce.editing.consequences import Edit, lifting
from termbounce.editing.document import Document
from termbounce.editing.draft import HEADING, Draft, Ref, Values, without_empty
from termbounce.editing.fields import NO_TABLE, Field, field_for, fields_of, number_pair
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.rewriting import gives, with_expressions, with_param_renamed, worked_out
from termbounce.editing.shapes import LineShape, LinkShape
from termbounce.scene.advice import warnings_on
from termbounce.scene.errors import Keys, SceneError, at
from termbounce.scene.expressions import CONSTANTS, names_in, normal_name
from termbounce.scene.kinds import Key, keys_of
from termbounce.scene.limits import LARGEST
from termbounce.scene.schema import Attachment, Motion, Param, Scene, Table
from termbounce.scene.tables import stated

HEADING_KEYS = ("title", "description")  # typed in the world's form
NEW_PERIOD = 2.0  # seconds of play: what a motion's field holds until there is one
PARAM_NAME = Key("name", None, False, None, "text", hint="for expressions; blank deletes it")

# The fields for a shape's measures, which need not be keys of the file.
MEASURES = {
    "from": Key("from", None, True, None, "point", unit="m", hint="x and y"),
    "to": Key("to", None, True, None, "point", unit="m", hint="x and y"),
    "length": Key("length", None, True, None, "number", unit="m"),
    "distance": Key("distance", None, True, None, "number", unit="m", hint="moves the body"),
    "tilt": Key("tilt", None, True, None, "number", unit="°", hint="anticlockwise from the right"),
    "angle": Key(
        "angle", None, True, None, "number", unit="°", hint="anticlockwise from the right"
    ),
}


class Form:
    """A blank field means the default. Only what is retyped is changed."""

    def __init__(
        self, document: Document, home: Keys, title: str, fields: Iterable[Field], values: Values
    ) -> None:
        """`home` is where its table stands in the scene."""
        self._document, self._draft, self._home = document, document.draft, home
        self.title, self.fields = title[:1].upper() + title[1:], list(fields)
        self.texts = {field.key: field.text_of(values.get(field.key)) for field in self.fields}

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
            draft = self._changed(changes) if changes else self._draft
            self._document.scene_of(Edit(self._document, draft).draft)
        except SceneError as error:
            raise self._blamed(error, shown, retyped) from None
        return draft

    def warnings(self, draft: Draft) -> list[SceneError]:
        """On values of a filled form that are allowed, but cannot count."""
        return []

    def _changed(self, changes: Values) -> Draft:
        raise NotImplementedError

    def _read(self, field: Field, text: str) -> Any:
        try:
            if not text and field.required:
                raise SceneError("this cannot be left blank")
            return field.read(text) if text else None
        except SceneError as error:
            raise SceneError(error.problem, place=field.key, cure=error.cure) from None

    def _blamed(self, error: SceneError, shown: list[Field], retyped: list[Field]) -> SceneError:
        """The error at the field that it names, or else at one that can have caused it."""
        problem, key = error.problem, ".".join(map(str, error.keys))
        if error.keys[: len(self._home)] == self._home:
            key = ".".join(map(str, error.keys[len(self._home) :]))
        elif len(error.keys) > 1 and isinstance(row := error.keys[1], int):
            problem = f"{Ref(str(error.keys[0]), row)}: {problem}"
        if key not in (field.key for field in shown):
            keys = [field.key for field in retyped]
            inner = [each for each in keys if each.startswith(f"{key}.")]
            geometric = [each for each in keys if each in (*MEASURES, "size", "name")]
            key = (inner[-1:] or geometric or keys or [shown[0].key])[0]
        return SceneError(problem, place=key, cure=error.cure)


def form_for(document: Document, target: Spot | str) -> Form:
    """Of the thing at a spot, or of a table such as "world"."""
    if isinstance(target, Spot):
        return (LinkForm if target.ref.kind == "link" else ThingForm)(document, target)
    return SettingsForm(document, target)


class SettingsForm(Form):
    def __init__(self, document: Document, name: str) -> None:
        scene, self._name = document.scene, name
        table = getattr(scene, name)
        fields, values = list(fields_of(type(table))), _values_of(table)
        if name == "world":
            fields += [field_for(keys_of(Scene)[key]) for key in HEADING_KEYS]
            values |= {key: getattr(scene, key) for key in HEADING_KEYS}
        super().__init__(document, (name,), name, fields, values)

    def _changed(self, changes: Values) -> Draft:
        heading = {key: changes.pop(key) for key in HEADING_KEYS if key in changes}
        return self._draft.changing(HEADING, heading).changing(self._name, changes)


class ParamForm(Form):
    def __init__(self, document: Document, param: Param | None) -> None:
        """With None, of a new one."""
        self._name = name = param.name if param else ""
        values = _values_of(param) if param else {"value": 1.0}
        fields = [field_for(PARAM_NAME), *fields_of(Param)]
        if not param:
            fields[0] = fields[0]._replace(hint="as expressions will use it")
        title = "param" if param else "new param"
        super().__init__(document, ("params",), title, fields, values | {"name": name})

    def _changed(self, changes: Values) -> Draft:
        draft, old = self._draft, self._name
        name = changes.pop("name", old)
        self._home = "params", name or old
        if not name:
            if not old:
                raise SceneError(
                    "a param needs a name", keys=("name",), cure="Type one, like load."
                )
            return draft.changing("params", {old: None})
        if name != old and name in draft.values("params"):
            raise SceneError("this name is taken", keys=("name",), cure="Choose another.")
        if old and name != old:
            draft = with_param_renamed(draft, normal_name(old), name)
        written = draft.values("params").get(old, 1.0)
        values = (written if isinstance(written, dict) else {"value": written}) | changes
        is_bare = not isinstance(written, dict) and not any(values.keys() - {"value"})
        return draft.changing(
            "params", {old: None} | {name: values["value"] if is_bare else values}
        )


class ThingForm(Form):
    def __init__(self, document: Document, spot: Spot) -> None:
        self._ref, self._side, self._params = spot.ref, spot.side, document.scene.values
        self._layout = Layout(document.scene)
        self._shape = shape = self._layout.shape(spot.ref)
        written, homes = stated(shape.thing), shape.homes(spot.side)
        self._measures = shape.measures(spot.side)
        for key, home in homes.items():
            with suppress(KeyError):
                its = _inside(written, home)
                self._measures[key] = with_expressions(its, self._measures[key], self._params)
        fields = [f for f in fields_of(type(shape.thing)) if f.key not in shape.MEASURED_KEYS]
        first = int(fields[0].key == "kind")
        extra_fields, extra_values = self._extras()
        measures = (field_for(MEASURES[key]) for key in self._measures)
        fields[first:first] = *extra_fields, *measures
        values = _values_of(shape.thing) | extra_values
        if "motion" in values:
            period = NEW_PERIOD * document.scene.world.time_scale
            motion = _values_of(
                getattr(shape.thing, "motion", None) or Motion(drive="steady", period=period)
            )
            motion |= {} if values["motion"] else {"drive": NO_TABLE}
            values |= {f"motion.{key}": value for key, value in motion.items()}
        title = ", ".join(filter(None, (str(spot.ref), shape.name_of_side(spot.side))))
        super().__init__(document, spot.ref, title, fields, values | self._measures)

    def warnings(self, draft: Draft) -> list[SceneError]:
        scene = self._document.tables_of(draft)
        return warnings_on(getattr(scene, self._ref.kind)[self._ref.row], scene)

    def _extras(self) -> tuple[list[Field], Values]:
        """Fields that are neither keys nor measures, and their values."""
        return [], {}

    def _changed(self, changes: Values) -> Draft:
        typed = {key: changes.pop(key) for key in self._measures if key in changes}
        draft = self._remeasured(typed) if typed else self._draft
        return draft.changing(self._ref, self._implied(changes) | _nested(changes))

    def _implied(self, changes: Values) -> Values:
        """What other keys must do to make room for these changes."""
        shape = self._shape
        if changes.get("on"):
            return {"position": None, "rotation": None}
        if getattr(shape.thing, "on", None) and changes.keys() & {"on", "position", "rotation"}:
            return lifting(shape.thing)
        if isinstance(shape, JointShape) and changes.get("kind") == "rail":
            return {"points": stated(shape.level_rail())}
        return {}

    def _remeasured(self, typed: Values) -> Draft:
        """The measures are worked out and applied, and then written where the file has a place."""
        shape, side = self._shape, self._side
        numbers = {key: self._number(key, value) for key, value in typed.items()}
        thing = shape.remeasured(side, numbers)
        if isinstance(shape, LineShape) and any(
            map(_uses_params, map(typed.get, ("length", "angle")))
        ):
            thing = shape.by_its_start(thing)
        if getattr(thing, "start", None) and "angle" in numbers:  # 330, say, and not -30
            thing = replace(thing, angle=numbers["angle"])
        draft, after = self._document.replacing(self._ref, thing), type(shape)(thing, shape.around)
        side, values = min(side, len(after.sides) - 1), deepcopy(draft.values(self._ref))
        homes, measures = after.homes(side), after.measures(side)
        _check_homes(typed, homes)
        for key, home in homes.items():
            written = (self._measures | typed)[key]
            if (key in typed or _uses_params(written)) and gives(
                written, measures[key], self._params
            ):
                _inside(values, home[:-1])[home[-1]] = written
        return draft.changing(self._ref, values)

    def _number(self, key: str, written: Any) -> Any:
        """A measure is computed with before the scene can check it."""
        with at((key,)):
            value = worked_out(written, self._params)
            for number in value if isinstance(value, list) else [value]:
                if not math.isfinite(number):
                    raise SceneError(f"{number} is not a finite number")
                if abs(number) > LARGEST:
                    raise SceneError(f"{number:g} is out of range")
                if key in ("length", "distance") and number <= 0:
                    raise SceneError(f"a {key} is more than 0")
        return value


class LinkForm(ThingForm):
    """Each end is a point or a body's name, with the keys of an `Attachment` under it."""

    def _extras(self) -> tuple[list[Field], Values]:
        fields, values = [], {}
        _, *keys = keys_of(Attachment).values()
        for name, end in self._ends().items():
            field = field_for(MEASURES[name])._replace(hint="a body's name, or x and y")
            fields += [field._replace(read=self._read_end), *(field_for(key, name) for key in keys)]
            values[name] = end["body"]
            values |= {f"{name}.{key.name}": end.get(key.name, key.default) for key in keys}
        return fields, values

    def _ends(self) -> dict[str, Values]:
        written = zip(("from", "to"), stated(self._shape.thing)["ends"], strict=True)
        return {name: {**end} if isinstance(end, dict) else {"body": end} for name, end in written}

    def _read_end(self, text: str) -> Any:
        if text not in self._shape.around.bodies:
            with suppress(SceneError):
                return number_pair(text)
        return text

    def _changed(self, changes: Values) -> Draft:
        ends = self._ends()
        if retyped := [key for key in changes if key.partition(".")[0] in ends]:
            if changes.keys() & self._measures.keys():
                raise SceneError("apply the new ends first, and then a distance or an angle")
            for key in retyped:  # An end comes before its keys, and a new one starts without any.
                name, _, inner = key.partition(".")
                value = changes.pop(key)
                ends[name] = ends[name] | {inner: value} if inner else {"body": value}
            changes["ends"] = [self._written(name, end) for name, end in ends.items()]
        return super()._changed(changes)

    def _written(self, name: str, end: Values) -> Any:
        end = without_empty(end)
        if len(end) > 1 and not isinstance(end["body"], str):
            raise SceneError("this end is a fixed point", keys=(name,), cure="Type a body's name.")
        return end if len(end) > 1 else end.get("body", "")

    def _remeasured(self, typed: Values) -> Draft:
        assert isinstance(self._shape, LinkShape)
        name, shift = self._shape.aim({key: self._number(key, its) for key, its in typed.items()})
        _check_homes(typed, {})
        body = self._layout.body_named(name)
        return self._document.replacing(body, self._layout.shape(body).shifted(shift))


def _check_homes(typed: Values, homes: Mapping[str, Keys]) -> None:
    for key, written in typed.items():
        if key not in homes and _uses_params(written):
            problem = "the file has no such value, so it could not follow a param"
            raise SceneError(problem, keys=(key,), cure="Type a number.")


def _inside(values: Any, way: Keys) -> Any:
    return reduce(getitem, way, values)


def _values_of(table: Table) -> Values:
    """Of every key, as they are written where they are."""
    written = stated(table)
    values = {key: stated(getattr(table, key)) for key in keys_of(type(table))}
    return values | (written if isinstance(written, dict) else {"value": written})


def _uses_params(written: Any) -> bool:
    if isinstance(written, list):
        return any(map(_uses_params, written))
    with suppress(SceneError):
        return isinstance(written, str) and bool(set(names_in(written)) - CONSTANTS.keys())
    return False


def _nested(changes: Values) -> Values:
    """Dotted keys as changes to a table inside, or as its removal."""
    nested: Values = {}
    for key, value in changes.items():
        outer, _, inner = key.rpartition(".")
        (nested.setdefault(outer, {}) if outer else nested)[inner] = value
    gone = (key for key, value in changes.items() if "." in key and value == NO_TABLE)
    return nested | {key.partition(".")[0]: None for key in gone}

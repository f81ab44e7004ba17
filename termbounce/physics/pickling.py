"""Pickling what holds objects of the core, which when compiled only their constructors can make.

Each goes in as a blank, and its fields follow when all before it is done. So a large pile or a
long wall needs no deep recursion.
"""

import io
import pickle
from typing import Any

from termbounce.physics.core.copying import BLANKS, VECS, field_names, fill
from termbounce.physics.core.state.bodies import OUTSIDER
from termbounce.physics.core.state.materials import NO_DRIVE

SINGLETONS = {"outsider": OUTSIDER, "no drive": NO_DRIVE}  # known by their identity


def dumps(value: object) -> bytes:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(value)
    while pickler.unfilled:
        thing = pickler.unfilled.pop()
        pickler.dump((thing, {name: getattr(thing, name) for name in field_names(thing)}))
    pickler.dump(None)
    return file.getvalue()


def loads(pickled: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(pickled))
    value = unpickler.load()
    for thing, fields in iter(unpickler.load, None):
        fill(thing, fields)
    return value


class _Pickler(pickle.Pickler):
    """Its memo lasts from dump to dump, so that each object is made once."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.unfilled: list[object] = []

    def reducer_override(self, thing: Any) -> Any:
        for name, singleton in SINGLETONS.items():
            if thing is singleton:
                return _singleton, (name,)
        if type(thing) in BLANKS:
            self.unfilled.append(thing)
            return _blank, (type(thing),)
        if type(thing).__module__.startswith("termbounce.physics.core."):
            # Pickle's own way of making one would crash the interpreter.
            raise pickle.PicklingError(f"{type(thing).__name__} has no entry in BLANKS")
        for item, kind in VECS.items():
            if type(thing) is kind:
                return _vec, (item, list(thing))
        return NotImplemented


def _singleton(name: str) -> object:
    return SINGLETONS[name]


def _blank(kind: type) -> object:
    return kind(*BLANKS[kind])


def _vec(item: str, values: list[float]) -> object:
    return VECS[item](values)

"""Pickling what holds objects of the core, which when compiled only their constructors can make.

Each goes in as a blank, and its fields follow when all before it is done. So a large pile or a
long wall needs no deep recursion.
"""

import io
import pickle
from typing import Any

from librt.vecs import vec
from mypy_extensions import i32, i64

from termbounce.physics.core.bodies import NO_CONTACTS, NO_LINKS, Ball, Contact, Island, Link
from termbounce.physics.core.grid import Grid, Level
from termbounce.physics.core.motion import Mover
from termbounce.physics.core.queue import Queue
from termbounce.physics.core.recording import Party, Record
from termbounce.physics.core.space import Emitter, Space
from termbounce.physics.core.surfaces import Piece, Tree

_BALL, _PAIR = Ball(1.0, 1.0, 1.0, False), (0.0, 0.0)
# Any arguments that the constructor accepts, for every field is then overwritten.
BLANKS: dict[type, tuple[object, ...]] = {
    Ball: (1.0, 1.0, 1.0, False),
    Contact: (_BALL, _BALL, None),
    Emitter: (0, _BALL, 1.0, 0.0, 0.0),
    Grid: (_PAIR, False),
    Island: (0, 0.0),
    Level: (1.0,),
    Link: (0, 0, _BALL, _BALL, 0.0),
    Mover: (0, 0, 1.0, _PAIR, 0.0, 0.0, 0.0),
    Party: (_BALL, 0.0),
    Piece: (0, 0, _PAIR),
    Queue: (),
    Record: ("", 0.0, _BALL, 0),
    Space: (_PAIR, 0, False, float),
    Tree: ([],),
}
VECS: dict[str, Any] = {"float": vec[float], "i32": vec[i32], "i64": vec[i64]}


def dumps(value: object) -> bytes:
    file = io.BytesIO()
    pickler = _Pickler(file)
    pickler.dump(value)
    while pickler.unfilled:
        thing = pickler.unfilled.pop()
        pickler.dump((thing, _fields(thing)))
    pickler.dump(None)
    return file.getvalue()


def loads(pickled: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BytesIO(pickled))
    value = unpickler.load()
    for thing, fields in iter(unpickler.load, None):
        for name, field in fields.items():
            setattr(thing, name, field)
    return value


class _Pickler(pickle.Pickler):
    """Its memo lasts from dump to dump, so that each object is made once."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.unfilled: list[object] = []

    def reducer_override(self, thing: Any) -> Any:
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


def _fields(thing: object) -> dict[str, object]:
    """The shared empty lists are known by their identity, so a blank keeps its own."""
    names = getattr(thing, "__mypyc_attrs__", None) or vars(thing)
    fields = ((name, getattr(thing, name)) for name in names)
    return {name: each for name, each in fields if each is not NO_LINKS and each is not NO_CONTACTS}


def _blank(kind: type) -> object:
    return kind(*BLANKS[kind])


def _vec(item: str, values: list[float]) -> object:
    return VECS[item](values)

"""The editor's state in words: what is selected or being drawn, and the keys that matter now."""

import cmath
import math
from typing import NamedTuple

from termbounce.editing.shapes import Spot, Thing, handles, sides
from termbounce.editing.workbench import Box, Carry, Line, Workbench
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Ball, Emitter, Peg, Scene, Swarm, Wall
from termbounce.text import printable


class Hint(NamedTuple):
    key: str
    label: str
    action: str = ""  # what a click on it runs


TOOLS = {"wall": "w", "ball": "b", "peg": "p", "emitter": "i", "drain": "d"}
_EDITS = [
    Hint("m", "move", "move"),
    Hint("x", "delete", "delete"),
    Hint("enter", "values", "confirm"),
    Hint("tab", "next", "select_next(1)"),
    Hint("c", "copy", "copy"),
    Hint(".", "next point", "select_handle(1)"),
    Hint("a", "add point", "add_point"),
]


def measure(metres: float) -> str:
    return f"{round(metres, 6) + 0.0:.5g}"


def coordinates(point: complex) -> str:
    return f"({measure(point.real)}, {measure(point.imag)})"


def explanation(error: SceneError) -> str:
    """An error as a sentence, for where the file and the place go without saying."""
    text = str(SceneError(error.problem, cure=error.cure))
    return text[:1].upper() + text[1:]


def status(bench: Workbench) -> tuple[str, str]:
    """A heading and its details."""
    match bench.gesture:
        case Line(start):
            return "new wall", _side(start, bench.cursor)
        case Box(start, kind):
            return f"new {kind}", _region(start, bench.cursor)
        case Carry(_, spot, is_copy):
            ghost = bench.ghost
            assert ghost is not None
            verb = "copying" if is_copy else "moving"
            return f"{verb} {_name(spot, ghost)}", _details(ghost, spot, bench.scene)
    if bench.selection and (thing := bench.selected):
        return _name(bench.selection, thing), _details(thing, bench.selection, bench.scene)
    return "", "Move the cursor with the arrow keys, then press a key below to add something."


def hints(bench: Workbench) -> tuple[list[Hint], list[Hint]]:
    """The footer's two rows, each with the most needed first."""
    steps = Hint("f", "coarse" if bench.is_fine else "fine", "toggle_fine")
    general = [
        Hint("e", "run", "leave"),
        Hint("?", "help", "help"),
        steps,
        Hint("g", "gravity", "world"),
        Hint("u", "undo", "undo"),
        Hint("y", "redo", "redo"),
        Hint("s", "save", "save"),
        Hint("n", "new scene", "new"),
        Hint("q", "quit", "app.quit"),
        Hint("S", "save as", "save_as"),
        Hint("o", "open", "app.open_scene"),
        Hint("ctrl+p", "commands", "app.command_palette"),
    ]
    match bench.gesture:
        case Line():
            own = [Hint("arrows", "pull the end"), Hint("enter", "finish", "confirm")]
            own += [Hint("w", "turn a corner", "place('wall')"), Hint("esc", "stop", "let_go")]
        case Box():
            own = [Hint("arrows", "pull the corner"), Hint("enter", "finish", "confirm")]
            own += [Hint("esc", "cancel", "let_go")]
        case Carry():
            own = [Hint("arrows", "carry"), Hint("enter", "put down", "confirm")]
            own += [Hint("esc", "put back", "let_go")]
        case _:
            own = [Hint(key, kind, f"toggle_tool('{kind}')") for kind, key in TOOLS.items()]
            own += _EDITS if bench.selection else [Hint("tab", "select", "select_next(1)")]
    return own, general


def _name(spot: Spot, thing: Thing) -> str:
    if isinstance(thing, Wall):
        return str(spot.ref) if spot.handle is None else f"{spot.ref}, point {spot.handle + 1}"
    name = "" if isinstance(thing, Peg) else thing.name
    return f'{spot.ref} "{printable(name)}"' if name else str(spot.ref)


def _details(thing: Thing, spot: Spot, scene: Scene) -> str:
    if isinstance(thing, Wall):
        return _side(*sides(thing, scene)[spot.side])
    points = handles(thing, scene)
    if not isinstance(thing, Ball | Peg | Emitter):
        count = f"{thing.count} balls  " if isinstance(thing, Swarm) else ""
        return count + _region(points[0], points[2])
    details = f"at {coordinates(points[0])}  radius {measure(thing.radius)} m"
    if isinstance(thing, Emitter):
        return f"{details}  {measure(thing.rate)} a second"
    if isinstance(thing, Ball):
        return f"{details}  {thing.actual_mass:.4g} kg  bounce {thing.restitution:g}"
    return details


def _side(start: complex, end: complex) -> str:
    length, angle = cmath.polar(end - start)
    ends = f"{coordinates(start)} to {coordinates(end)}"
    return f"length {length:.4g} m  angle {math.degrees(angle) + 0.0:.1f}°  {ends}"


def _region(one: complex, other: complex) -> str:
    width, height = measure(abs((other - one).real)), measure(abs((other - one).imag))
    return f"{width} by {height} m  {coordinates(one)} to {coordinates(other)}"

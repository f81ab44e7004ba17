"""The editor's actions in one table, which gives the bindings, the help and the palette.

The footer offers those that matter at the moment.
"""

from typing import NamedTuple

from textual.binding import Binding, BindingType

from termbounce.editing.bodies import ConvexShape, JointShape, PolygonShape
from termbounce.editing.gestures import Carry, Sketch, Turn
from termbounce.editing.shapes import ArcShape, LineShape, LinkShape
from termbounce.editing.tools import TOOLS
from termbounce.editing.workbench import Workbench


class Key(NamedTuple):
    keys: str  # as Textual names them
    shown: str
    action: str
    does: str


GROUPS: dict[str, tuple[Key, ...]] = {
    "Add at the cursor": tuple(
        Key(tool.key, tool.key, f"use('{kind}')", tool.does) for kind, tool in TOOLS.items()
    ),
    "Change what is under it": (
        Key("enter,space", "enter", "confirm", "Type its values or motion"),
        Key("m", "m", "move", "Move the thing or the point"),
        Key("M", "M", "move(True)", "Move the whole thing"),
        Key("z", "z", "turn", "Turn it"),
        Key("c", "c", "copy", "Copy"),
        Key("a", "a", "add_point", "Add a point or a pulley"),
        Key("k", "k", "next_kind", "Kind of link or joint"),
        Key("x,delete,backspace", "x", "delete", "Delete the thing or the point"),
        Key("u", "u", "undo", "Undo"),
        Key("y,U", "y", "redo", "Redo"),
    ),
    "Cursor and view": (
        Key("f", "f", "toggle_fine", "Fine or coarse steps"),
        Key("tab", "tab", "select_next(1)", "Next thing"),
        Key("shift+tab,T", "T", "select_next(-1)", "Previous thing"),
        Key("full_stop", ".", "select_handle(1)", "Next point"),
        Key("comma", ",", "select_handle(-1)", "Previous point"),
        Key("escape", "esc", "let_go", "Stop drawing or moving"),
        Key("I,pageup", "I", "zoom(1)", "Zoom in"),
        Key("O,pagedown", "O", "zoom(-1)", "Zoom out"),
        Key("plus", "+", "more_tools", "More tools in the footer"),
        Key("h,home", "h", "show_whole", "Show the whole world"),
    ),
    "Scene": (
        Key("e", "e", "leave", "Leave the editor and run"),
        Key("g", "g", "settings('world')", "World: gravity, size, title"),
        Key("v", "v", "settings('view')", "View: how the scene opens"),
        Key("P", "P", "params", "Params and their sliders"),
        Key("G", "G", "settings('game')", "Game: points, lives, ending"),
        Key("s,ctrl+s", "s", "save", "Save"),
        Key("S", "S", "save_as", "Save as"),
        Key("n", "n", "new", "New empty scene"),
        Key("o", "o", "app.open_scene", "Open another scene"),
        Key("L", "L", "reload", "Load the file from disk again"),
        Key("question_mark,f1", "?", "help", "Editor help"),
        Key("q", "q", "app.quit", "Quit termbounce"),
    ),
}
KEYS = tuple(key for group in GROUPS.values() for key in group)
ACTIONS = {key.shown: key.action for key in KEYS} | {"ctrl+p": "app.command_palette"}
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}

# With priority, a key is done before the next is read.
BINDINGS: list[BindingType] = [
    *(Binding(key.keys, key.action, key.does, priority=True) for key in KEYS),
    *(Binding(arrow, f"step{direction}", priority=True) for arrow, direction in ARROWS.items()),
    *(
        Binding(f"shift+{arrow},ctrl+{arrow}", f"pan{direction}", priority=True)
        for arrow, direction in ARROWS.items()
    ),
]


def hints(bench: Workbench) -> tuple[dict[str, str], dict[str, str]]:
    """The footer's two rows as labels by key, each with the most needed first."""
    general = {"e": "run", "?": "help"}
    if not bench.gesture:
        general |= _edits(bench) if bench.selection else {"tab": "select"}
    if bench.zoom != 1:
        general |= {"h": "whole"}
    general |= {
        "f": "coarse" if bench.is_fine else "fine",
        "g": "gravity",
        "P": "params",
        "u": "undo",
    }
    general |= {"s": "save", "n": "new", "q": "quit", "I": "zoom in", "O": "out", "v": "view"}
    general |= {"y": "redo", "S": "save as", "o": "open", "ctrl+p": "commands"}
    match bench.gesture:
        case Sketch(kind, points):
            tool = TOOLS[kind]
            own = {"arrows": "pull", "enter": "finish"}
            if len(points) + 1 < tool.shape.MOST_POINTS:
                own[tool.key] = tool.corner
            if tool.shape is LinkShape:
                own |= {"b": "end on a ball", "tab": "to a body", "k": "kind"}
            return own | {"esc": "stop"}, general
        case Carry():
            return {"arrows": "carry", "enter": "put down", "esc": "put back"}, general
        case Turn():
            return {"arrows": "turn, or drag", "enter": "done", "esc": "turn back"}, general
    return {tool.key: kind for kind, tool in TOOLS.items()}, general


def _edits(bench: Workbench) -> dict[str, str]:
    edits = {"enter": "values", "m": "move", "x": "delete"}
    match bench.selected:
        case LinkShape() as link:
            edits |= {"k": "kind"} | ({"a": "pulley"} if link.thing.kind == "string" else {})
        case JointShape() as joint:
            edits |= {"k": "kind"} | ({"a": "add point", "z": "turn"} if joint.thing.points else {})
        case LineShape() | PolygonShape():
            edits |= {"z": "turn", "a": "add point"}
        case ConvexShape():
            edits |= {"z": "turn", "M": "move all"}
        case ArcShape():
            edits |= {"z": "turn", ".": "ends"}
    return edits | {"u": "undo", "s": "save", "c": "copy", "tab": "next"}

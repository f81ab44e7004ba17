"""The editor's actions in one table, which gives the bindings, the help and the palette."""

from typing import NamedTuple

from textual.binding import Binding, BindingType


class Key(NamedTuple):
    keys: str  # as Textual names them
    shown: str
    action: str
    does: str


GROUPS: dict[str, tuple[Key, ...]] = {
    "Add at the cursor": (
        Key("w", "w", "place('wall')", "Draw a wall, or turn a corner"),
        Key("b", "b", "place('ball')", "Place a ball"),
        Key("p", "p", "place('peg')", "Place a peg"),
        Key("i", "i", "place('emitter')", "Place an emitter of balls"),
        Key("d", "d", "place('drain')", "Draw a drain"),
        Key("B", "B", "place('swarm')", "Draw a swarm of balls"),
    ),
    "Change what is under it": (
        Key("enter,space", "enter", "confirm", "Type exact values"),
        Key("m", "m", "move", "Move the thing or the point"),
        Key("M", "M", "move(True)", "Move a whole wall or region"),
        Key("c", "c", "copy", "Copy"),
        Key("a", "a", "add_point", "Add a point to the wall"),
        Key("x,delete,backspace", "x", "delete", "Delete the thing or the point"),
        Key("u", "u", "undo", "Undo"),
        Key("y,U", "y", "redo", "Redo"),
    ),
    "Cursor": (
        Key("f", "f", "toggle_fine", "Fine or coarse steps"),
        Key("tab", "tab", "select_next(1)", "Next thing"),
        Key("shift+tab,T", "T", "select_next(-1)", "Previous thing"),
        Key("full_stop", ".", "select_handle(1)", "Next point of a wall"),
        Key("comma", ",", "select_handle(-1)", "Previous point of a wall"),
        Key("escape", "esc", "let_go", "Stop drawing or moving"),
    ),
    "Scene": (
        Key("e", "e", "leave", "Leave the editor and run"),
        Key("g", "g", "world", "World: gravity, size, title"),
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
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}

# With priority, a key is done before the next is read.
BINDINGS: list[BindingType] = [
    *(Binding(key.keys, key.action, key.does, priority=True) for key in KEYS),
    *(Binding(arrow, f"step{direction}", priority=True) for arrow, direction in ARROWS.items()),
]

"""Which keys the footer offers, in order of importance."""

from termbounce.sandbox.aiming import KeyAim
from termbounce.sandbox.viewer import Viewer
from termbounce.ui.actions import ACTIONS
from termbounce.ui.canvas import Canvas
from termbounce.ui.key_bar import Hint

CONTROL_KEYS = {"left": "z", "right": "/"}
ALWAYS = (("?", "help"), ("q", "quit"))
TOOL_VERBS = {"hand": "grab", "pour": "pour", "wall": "draw", "rub": "rub out", "burst": "burst"}
# fmt: off
RUNNING = (
    ("b B", "balls"), ("←→", "tilt"), ("H", "tool"), ("N", "next"), ("y", "why"), ("o", "demos"),
    ("K", "box"), ("!", "burst"), ("U", "shake"), ("t", "trails"), ("p", "plots"), ("e", "edit"),
    ("r", "restart"), ("g", "planet"), ("enter", "throw"), ("I O", "zoom"), (", .", "step"),
    ("tab", "select"), ("v", "arrows"), ("f", "friction"), ("- +", "bounce"), ("m", "method"),
    ("< >", "speed"), ("ctrl+p", "commands"),
)
PAUSED = (
    (", .", "step"), ("j l", "1 s"), ("k", "impact"), ("y", "why"), ("I O", "zoom"), ("e", "edit"),
    ("p", "plots"), ("T", "paths"), ("tab", "select"), ("i", "inspect"), ("V", "forces"),
    ("J L", "10 s"), ("r", "restart"), ("enter", "throw"), ("b B", "balls"), ("o", "demos"),
    ("ctrl+p", "commands"),
)
AT_REST = (
    ("r", "restart"), ("b B", "balls"), ("←→", "tilt"), ("U", "shake"), ("N", "next"),
    ("y", "why"), ("H", "tool"), ("enter", "throw"), ("o", "demos"), ("e", "edit"), ("k", "impact"),
    ("T", "paths"), ("p", "plots"), ("j J", "rewind"), ("tab", "select"), ("space", "pause"),
    ("ctrl+p", "commands"),
)
IN_A_GAME = (
    ("←→", "tilt"), ("r", "restart"), ("N", "next"), ("o", "demos"), ("< >", "speed"),
    ("j", "rewind"), ("e", "edit"), ("ctrl+p", "commands"),
)
# fmt: on
NEEDS = {action.key_label: action.needs for action in ACTIONS.values()}
NEEDS["←→"] = NEEDS["left"]


def hints_for(canvas: Canvas, has_plots: bool) -> tuple[Hint, ...]:
    viewer, hand = canvas.viewer, canvas.hand
    if isinstance(aim := hand.aim, KeyAim):
        steps = ("f", "coarse steps" if aim.is_fine else "fine steps")
        return ("←→", "angle"), ("↑↓", "speed"), ("enter", "throw"), ("esc", "cancel"), steps
    sandbox = viewer.sandbox
    hints: list[Hint] = [*ALWAYS]
    if (game := sandbox.state.game) and game.outcome:
        hints += [("r", "play again"), ("N", "next"), ("o", "demos"), ("j", "rewind")]
        return _allowed(hints, viewer)
    if hand.tool != "hand" or canvas.is_pointed_by_keys:
        use = "finish" if hand.drag else TOOL_VERBS[hand.tool]
        hints += [("w a s d", "point"), ("E", use), ("H", "tool"), ("esc", "put down")]
    if not sandbox.is_resting:
        hints.append(("space", "play " if sandbox.paused else "pause"))
    if sliders := sandbox.sliders:
        hints += [("( )", "slide"), ("{ }", "which")][: len(sliders)]
    if controls := sandbox.state.controls:
        keys = "←→" if game else " ".join(CONTROL_KEYS[side] for side in sorted(controls))
        hints += [(keys, "steer" if "steer" in controls.values() else "flip"), ("r", "restart")]
    if viewer.view.zoom != sandbox.scene.view.zoom:
        hints += [("W A S D", "pan"), ("h", "whole")]
    if has_plots:
        hints.append(("P", "next plot"))
    if game and not sandbox.paused:
        hints += IN_A_GAME
    else:
        hints += PAUSED if sandbox.paused else AT_REST if sandbox.is_resting else RUNNING
    return _allowed(hints, viewer)


def _allowed(hints: list[Hint], viewer: Viewer) -> tuple[Hint, ...]:
    """Those that this person may use. Of two for the same keys, the first."""
    sandbox = viewer.sandbox
    by_keys: dict[str, Hint] = {}
    for hint in hints:
        if viewer.may(NEEDS.get(hint[0].split()[0], "watch")):
            by_keys.setdefault(hint[0], hint)
    if sandbox.script and sandbox.script.on_key:
        by_keys.pop("←→", None)
    return tuple(by_keys.values())

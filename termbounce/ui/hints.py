"""Which keys the footer offers, in order of importance."""

from termbounce.sandbox.aiming import Aim, KeyAim
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.ui.key_bar import Hint

CONTROL_KEYS = {"left": "z", "right": "/"}
ALWAYS = (("?", "help"), ("q", "quit"))
# fmt: off
RUNNING = (
    ("b", "ball"), ("t", "trails"), ("p", "plots"), ("y", "why"), ("o", "demos"), ("e", "edit"),
    ("r", "restart"), ("g", "planet"), ("←→", "tilt"), ("enter", "throw"), ("I O", "zoom"),
    (", .", "step"), ("tab", "select"), ("v", "arrows"), ("f", "drag"), ("- +", "bounce"),
    ("m", "method"), ("< >", "speed"), ("ctrl+p", "commands"),
)
PAUSED = (
    (", .", "step"), ("j l", "1 s"), ("k", "impact"), ("y", "why"), ("I O", "zoom"), ("e", "edit"),
    ("p", "plots"), ("T", "paths"), ("tab", "select"), ("i", "inspect"), ("V", "forces"),
    ("J L", "10 s"), ("r", "restart"), ("enter", "throw"), ("b", "ball"), ("o", "demos"),
    ("ctrl+p", "commands"),
)
AT_REST = (
    ("r", "restart"), ("enter", "throw"), ("b", "ball"), ("u", "turn over"), ("o", "demos"),
    ("e", "edit"), ("k", "impact"), ("y", "why"), ("T", "paths"), ("p", "plots"), ("j J", "rewind"),
    ("tab", "select"), ("space", "pause"), ("ctrl+p", "commands"),
)
# fmt: on


def hints_for(viewer: Viewer, aim: Aim | None, has_plots: bool) -> tuple[Hint, ...]:
    if isinstance(aim, KeyAim):
        steps = ("f", "coarse steps" if aim.is_fine else "fine steps")
        return ("←→", "angle"), ("↑↓", "speed"), ("enter", "throw"), ("esc", "cancel"), steps
    sandbox = viewer.sandbox
    first: list[Hint] = [*ALWAYS]
    if not sandbox.is_resting:
        first.append(("space", "play " if sandbox.paused else "pause"))
    first += _control_hints(sandbox)
    if viewer.view.zoom != sandbox.scene.view.zoom:
        first += [("W A S D", "pan"), ("h", "whole")]
    if has_plots:
        first.append(("P", "next plot"))
    others = PAUSED if sandbox.paused else AT_REST if sandbox.is_resting else RUNNING
    return tuple(dict.fromkeys((*first, *others)))


def _control_hints(sandbox: Sandbox) -> list[Hint]:
    keys = " ".join(CONTROL_KEYS[side] for side in sorted(sandbox.state.controls))
    verb = "steer" if "steer" in sandbox.state.controls.values() else "flip"
    return [(keys, verb), ("r", "restart")] if keys else []

"""What each key does. The bindings, the help screen and the command palette all read this."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from termbounce.sandbox.state import STEP_RATE

if TYPE_CHECKING:
    from termbounce.ui.playground import Playground

HANDFUL = 50  # balls
TILT_STEP = 15.0  # degrees
GRAVITY_STEP = 1.0  # m/s^2
BOUNCE_STEP = 0.1  # of restitution


class Action(NamedTuple):
    id: str
    keys: str  # as Textual names them, with commas between alternatives
    title: str
    run: Callable[[Playground], object]

    @property
    def key_label(self) -> str:
        key = self.keys.split(",")[0]
        return "," if key == "comma" else key


class Topic:
    """A line of the help screen: one action, or a pair of them."""

    def __init__(self, summary: str, *actions: Action) -> None:
        self.summary = summary
        self.actions = actions


# fmt: off
GROUPS: dict[str, tuple[Topic, ...]] = {
    "Balls": (
        Topic(f"add one ball / {HANDFUL}",
            Action("spawn", "b", "Add a ball", lambda p: p.sandbox.spawn()),
            Action("spawn-many", "B", f"Add {HANDFUL} small balls",
                   lambda p: p.sandbox.spawn(HANDFUL))),
        Topic("select next / previous",
            Action("select-next", "tab", "Select the next ball", lambda p: p.sandbox.select_next()),
            Action("select-previous", "shift+tab", "Select the previous ball",
                   lambda p: p.sandbox.select_next(-1))),
        Topic("remove selected / all",
            Action("remove", "x", "Remove the selected ball",
                   lambda p: p.sandbox.remove_selected()),
            Action("clear", "c", "Clear the balls", lambda p: p.sandbox.clear())),
    ),
    "Physics": (
        Topic("tilt gravity",
            Action("tilt-left", "left", "Tilt gravity to the left",
                   lambda p: p.sandbox.tilt_gravity(-TILT_STEP)),
            Action("tilt-right", "right", "Tilt gravity to the right",
                   lambda p: p.sandbox.tilt_gravity(TILT_STEP))),
        Topic("stronger / weaker",
            Action("stronger", "up", "Make gravity stronger",
                   lambda p: p.sandbox.strengthen_gravity(GRAVITY_STEP)),
            Action("weaker", "down", "Make gravity weaker",
                   lambda p: p.sandbox.strengthen_gravity(-GRAVITY_STEP))),
        Topic("Earth, Moon, Mars, ...",
            Action("gravity", "g", "Next gravity: Earth, Moon, Mars, Jupiter, none",
                   lambda p: p.sandbox.next_gravity())),
        Topic("next friction law",
            Action("friction", "f", "Next friction law: none, constant, proportional",
                   lambda p: p.sandbox.next_friction_law())),
        Topic("less / more bounce",
            Action("less-bounce", "-,_", "Less bounce",
                   lambda p: p.sandbox.shift_bounce(-BOUNCE_STEP)),
            Action("more-bounce", "+,=", "More bounce",
                   lambda p: p.sandbox.shift_bounce(BOUNCE_STEP))),
        Topic("continuous or discrete",
            Action("method", "m", "Switch the method: continuous or discrete",
                   lambda p: p.sandbox.switch_method())),
    ),
    "Time": (
        Topic("pause or resume",
            Action("pause", "space", "Pause or resume", lambda p: p.sandbox.toggle_pause())),
        Topic("step back / forward",
            Action("step-back", "comma", "Step back", lambda p: p.sandbox.travel(-1)),
            Action("step-forward", ".", "Step forward", lambda p: p.sandbox.travel(1))),
        Topic("1 s back / forward",
            Action("second-back", "j", "Rewind one second", lambda p: p.sandbox.travel(-STEP_RATE)),
            Action("second-forward", "l", "Skip forward one second",
                   lambda p: p.sandbox.travel(STEP_RATE))),
        Topic("10 s back / forward",
            Action("ten-back", "J", "Rewind ten seconds",
                   lambda p: p.sandbox.travel(-10 * STEP_RATE)),
            Action("ten-forward", "L", "Skip forward ten seconds",
                   lambda p: p.sandbox.travel(10 * STEP_RATE))),
        Topic("back to last impact",
            Action("last-impact", "k", "Rewind to the selected ball's last impact",
                   lambda p: p.sandbox.rewind_to_impact())),
        Topic("slower / faster",
            Action("slower", "<", "Run slower", lambda p: p.sandbox.change_speed(-1)),
            Action("faster", ">", "Run faster", lambda p: p.sandbox.change_speed(1))),
        Topic("restart",
            Action("restart", "r", "Restart the scene", lambda p: p.restart())),
    ),
    "View": (
        Topic("trails / velocity arrows",
            Action("trails", "t", "Show or hide trails", lambda p: p.canvas.toggle_trails()),
            Action("arrows", "v", "Show or hide velocity arrows",
                   lambda p: p.canvas.toggle_arrows())),
        Topic("plots / one at a time",
            Action("plots", "p", "Show or hide the plots", lambda p: p.toggle_plots()),
            Action("next-plot", "P", "Enlarge the next plot", lambda p: p.enlarge_next_plot())),
        Topic("sidebar / inspector",
            Action("sidebar", "s", "Show or hide the sidebar", lambda p: p.toggle_sidebar()),
            Action("inspector", "i", "Show or hide the inspector", lambda p: p.toggle_inspector())),
        Topic("braille, blocks or ASCII",
            Action("glyphs", "a", "Next glyphs: braille, blocks, ASCII",
                   lambda p: p.next_glyphs())),
        Topic("dark or light",
            Action("theme", "d", "Switch the theme: dark or light", lambda p: p.switch_theme())),
        Topic("redraw the screen",
            Action("redraw", "ctrl+l", "Redraw the screen", lambda p: p.host.action_redraw())),
    ),
    "Scenes and more": (
        Topic("open / edit a scene",
            Action("open", "o", "Open a scene", lambda p: p.host.action_open_scene()),
            Action("edit", "e", "Edit the scene", lambda p: p.host.editor.edit())),
        Topic("save your edits",
            Action("save", "ctrl+s", "Save the scene", lambda p: p.host.editor.save())),
        Topic("search all commands",
            Action("palette", "ctrl+p", "Search all commands",
                   lambda p: p.host.action_command_palette())),
        Topic("this help",
            Action("help", "?,f1", "Help", lambda p: p.host.action_help())),
        Topic("quit",
            Action("quit", "q", "Quit", lambda p: p.host.ask_to_quit())),
    ),
}
# fmt: on

ACTIONS = {
    action.id: action for topics in GROUPS.values() for topic in topics for action in topic.actions
}

"""What each key does. The bindings, the help screen and the command palette all read this.

An action is a function of the main screen, `s`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from termbounce.physics.simulation import STEP_RATE
from termbounce.sandbox import commands
from termbounce.sandbox.aiming import KeyAim
from termbounce.sandbox.commands import HANDFUL, Command
from termbounce.sandbox.hand import TOOLS
from termbounce.sandbox.viewer import Role
from termbounce.ui.panel_screen import PanelScreen
from termbounce.ui.plots import PLOTS

TILT_STEP = 15.0  # degrees
BOUNCE_STEP = 0.1  # of restitution


class Action(NamedTuple):
    id: str
    keys: str  # as Textual names them, with commas between alternatives; "" for the palette alone
    title: str
    run: Callable[[PanelScreen], object]
    needs: Role = "watch"  # the least that may use it
    keeps_aim: bool = False  # whether a throw that is being aimed outlasts it
    steps: int = 0  # how far it moves through time; presses that queue up are added together

    def perform(self, screen: PanelScreen) -> None:
        screen.viewer.require(self.needs)
        self.run(screen)

    @property
    def key_label(self) -> str:
        key = self.keys.split(",")[0]
        return {"comma": ",", "slash": "/"}.get(key, key)


class Topic:
    """A line of the help screen: one action, or a few that belong together."""

    def __init__(self, summary: str, *actions: Action) -> None:
        self.summary = summary
        self.actions = actions


def _do(action_id: str, keys: str, title: str, command: Command) -> Action:
    """One that gives the world a command."""
    return Action(action_id, keys, title, lambda s: s.viewer.do(command), "play")


def _of_app(action_id: str, keys: str, title: str, name: str, needs: Role = "watch") -> Action:
    """One of the app's own actions. A guest's app lacks those that only the host may use."""
    return Action(action_id, keys, title, lambda s: getattr(s.app, f"action_{name}")(), needs)


def _travel(action_id: str, keys: str, title: str, steps: int) -> Action:
    return Action(action_id, keys, title, lambda s: s.sandbox.skip(steps), "lead", steps=steps)


def _look(action_id: str, keys: str, title: str, run: Callable[[PanelScreen], object]) -> Action:
    """One that anybody may use, even while aiming."""
    return Action(action_id, keys, title, run, keeps_aim=True)


def _switch(flag: str, keys: str, what: str) -> Action:
    return _look(flag, keys, f"Show or hide {what}", lambda s: s.viewer.toggle(flag))


def _pan(key: str, way: str, right: int, down: int) -> Action:
    keys = f"{key},shift+{way},ctrl+{way}"
    return _look(f"pan-{way}", keys, f"Pan {way}", lambda s: s.camera.pan(right, down))


def _point(key: str, way: str, right: int, down: int) -> Action:
    title = f"Move the pointer {way}"
    return _look(f"point-{way}", key, title, lambda s: s.canvas.move_pointer(right, down))


def _take(tool: str) -> Action:
    return Action(
        f"tool-{tool}", "", f"Tool: {TOOLS[tool]}", lambda s: s.canvas.take_tool(tool), "play"
    )


# The first page of help, and then the second.
# fmt: off
ESSENTIALS: dict[str, tuple[Topic, ...]] = {
    "Play": (
        Topic(f"a ball / {HANDFUL} / a box",
            Action("spawn", "b", "Add a ball", lambda s: s.viewer.spawn(), "play"),
            Action("spawn-many", "B", f"Add {HANDFUL} small balls",
                   lambda s: s.viewer.spawn(HANDFUL), "play"),
            Action("spawn-box", "K", "Add a box", lambda s: s.viewer.spawn_box(), "play")),
        Topic("tilt gravity; steer",
            _do("tilt-left", "left", "Tilt gravity to the left", commands.Tilt(-TILT_STEP)),
            _do("tilt-right", "right", "Tilt gravity to the right", commands.Tilt(TILT_STEP))),
        Topic("Earth, Moon, Mars, ...",
            _do("gravity", "g", "Next gravity: Earth, Moon, Mars, Jupiter, none",
                commands.NextGravity())),
        Topic("burst / shake",
            Action("burst", "!", "Set off a burst at the pointer", lambda s: s.canvas.burst(),
                   "play"),
            _do("shake", "U", "Shake the world", commands.Shake())),
        Topic("aim; again to throw",
            Action("throw", "enter", "Throw the selected body",
                   lambda s: s.canvas.hand.aim_or_throw(), "play", keeps_aim=True)),
    ),
    "In hand": (
        Topic("pour, wall, rub, burst",
            Action("tool", "H", "Next tool: hand, pour, wall, rub, burst",
                   lambda s: s.canvas.take_tool(), "play")),
        Topic("move the pointer",
            _point("w", "up", 0, -1), _point("a", "left", -1, 0),
            _point("s", "down", 0, 1), _point("d", "right", 1, 0)),
        Topic("use it; again to stop",
            _look("use", "E", "Use the tool at the pointer, or stop",
                  lambda s: s.canvas.use_tool())),
    ),
    "Time": (
        Topic("pause / restart",
            Action("pause", "space", "Pause or resume", lambda s: s.sandbox.toggle_pause(), "lead"),
            Action("restart", "r", "Restart the scene", PanelScreen.restart, "lead")),
        Topic("rewind a second", _travel("second-back", "j", "Rewind one second", -STEP_RATE)),
        Topic("why? explain an impact",
            Action("explain", "y", "Explain the selected body's last impact",
                   PanelScreen.explain_impact, "host")),
    ),
    "Scenes": (
        Topic("next demo / any scene",
            _of_app("next-demo", "N", "Go to the next demo", "next_demo", "browse"),
            _of_app("open", "o", "Open a demo or a file", "open_scene", "browse")),
        Topic("slider down / up",
            Action("slide-down", "(", "Move the slider down", lambda s: s.viewer.slide(-1), "lead"),
            Action("slide-up", ")", "Move the slider up", lambda s: s.viewer.slide(1), "lead")),
        Topic("edit", _of_app("edit", "e", "Edit the scene", "edit", "browse")),
        Topic("help / quit",
            _of_app("help", "?,f1", "Help", "help"), _of_app("quit", "q", "Quit", "leave")),
    ),
}
OTHERS: dict[str, tuple[Topic, ...]] = {
    "Bodies and physics": (
        Topic("select next / none",
            Action("select-next", "tab", "Select the next body", lambda s: s.viewer.select_next()),
            Action("select-none", "backspace", "Select no body", lambda s: s.viewer.select(None))),
        Topic("remove selected / all",
            Action("remove", "x", "Remove the selected body",
                   lambda s: s.viewer.remove_selected(), "play"),
            _do("clear", "c", "Clear the bodies", commands.Clear())),
        Topic("more, less, invert g",
            _do("stronger", "up", "Make gravity stronger", commands.Strengthen(1)),
            _do("weaker", "down", "Make gravity weaker", commands.Strengthen(-1)),
            _do("turn-over", "u", "Turn gravity upside down", commands.Tilt(180.0))),
        Topic("next law of friction",
            _do("friction", "f", "Next law of friction: none, constant, proportional",
                commands.NextFrictionLaw())),
        Topic("less / more bounce",
            _do("less-bounce", "-,_", "Less bounce", commands.ShiftBounce(-BOUNCE_STEP)),
            _do("more-bounce", "+,=", "More bounce", commands.ShiftBounce(BOUNCE_STEP))),
        Topic("continuous or discrete",
            _do("method", "m", "Switch the method: continuous or discrete",
                commands.SwitchMethod())),
        Topic("flippers and paddles",
            _do("press-left", "z,Z", "Work the left flipper, or steer left",
                commands.Press("left")),
            _do("press-right", "slash", "Work the right flipper, or steer right",
                commands.Press("right"))),
    ),
    "Time": (
        Topic("step back / forward",
            _travel("step-back", "comma", "Step back", -1),
            _travel("step-forward", ".", "Step forward", 1)),
        Topic("1 s on; 10 s back / on",
            _travel("second-forward", "l", "Skip forward one second", STEP_RATE),
            _travel("ten-back", "J", "Rewind ten seconds", -10 * STEP_RATE),
            _travel("ten-forward", "L", "Skip forward ten seconds", 10 * STEP_RATE)),
        Topic("back to last impact",
            Action("last-impact", "k", "Rewind to the selected body's last impact",
                   lambda s: s.viewer.rewind_to_impact(), "host")),
        Topic("slower / faster",
            Action("slower", "<", "Run slower", lambda s: s.sandbox.change_speed(-1), "lead"),
            Action("faster", ">", "Run faster", lambda s: s.sandbox.change_speed(1), "lead")),
    ),
    "View": (
        Topic("zoom in / out / whole",
            _look("zoom-in", "I,pageup", "Zoom in", lambda s: s.camera.zoom(1)),
            _look("zoom-out", "O,pagedown", "Zoom out", lambda s: s.camera.zoom(-1)),
            _look("whole", "h,home", "Show the whole world",
                  lambda s: s.camera.show_whole_world())),
        Topic("pan / follow the body",
            _pan("W", "up", 0, -1), _pan("A", "left", -1, 0),
            _pan("S", "down", 0, 1), _pan("D", "right", 1, 0),
            _look("follow", "F", "Follow the selected body", lambda s: s.camera.toggle_follow())),
        Topic("trails / whole flights",
            _look("trails", "t", "Show or hide trails", lambda s: s.viewer.toggle_trails()),
            _look("long-trails", "T", "Long trails: of all bodies, the selected one, none",
                  lambda s: s.viewer.next_long_trails())),
        Topic("velocities / forces",
            _switch("arrows", "v", "velocity arrows"),
            _look("forces", "V", "Show or hide the forces on the selected body",
                  lambda s: s.viewer.toggle_forces())),
        Topic("names / axes",
            _switch("labels", "n", "the bodies' names"),
            _switch("axes", "X", "the axes")),
        Topic("strobe / centre of mass",
            _look("strobe", "G", "Strobe ghosts: ten a second, one a frame, none",
                  lambda s: s.viewer.next_strobe()),
            _switch("center_of_mass", "C", "the centre of mass")),
        Topic("plots / the next one",
            _look("plots", "p", "Show or hide the plots", PanelScreen.toggle_plots),
            _look("next-plot", "P", "Enlarge the next plot", PanelScreen.enlarge_next_plot)),
        Topic("sidebar / inspector",
            Action("sidebar", "|", "Show or hide the sidebar", PanelScreen.toggle_sidebar),
            _look("inspector", "i", "Show or hide the inspector", PanelScreen.toggle_inspector)),
        Topic("the canvas alone",
            Action("bare", "M", "Bare mode: the canvas alone", PanelScreen.toggle_bare)),
        Topic("glyphs / dark or light",
            _look("glyphs", "@", "Next glyphs: braille, blocks, ASCII", PanelScreen.next_glyphs),
            _look("theme", "*", "Switch the theme: dark or light", PanelScreen.switch_theme)),
    ),
    "More": (
        Topic("previous / next slider",
            _look("previous-slider", "{", "Choose the previous slider",
                  lambda s: s.viewer.choose_slider(-1)),
            _look("next-slider", "}", "Choose the next slider",
                  lambda s: s.viewer.choose_slider(1))),
        Topic("save", _of_app("save", "ctrl+s", "Save the scene", "save", "host")),
        Topic("search all commands",
            _of_app("palette", "ctrl+p", "Search all commands", "command_palette")),
    ),
}
NOT_IN_HELP = (
    Action("select-previous", "shift+tab", "Select the previous body",
           lambda s: s.viewer.select_next(-1)),
    _look("redraw", "ctrl+l", "Redraw the screen", lambda s: s.linked_app.action_redraw()),
    _of_app("tour", "", "Tour the demos", "tour", "browse"),
    *map(_take, TOOLS),
    *(_look(f"plot-{plot}", "", f"Plot {kind.subject}", partial(PanelScreen.show_plot, plot=plot))
      for plot, kind in PLOTS.items()),
)
# fmt: on

_TOPICS = (topic for page in (ESSENTIALS, OTHERS) for group in page.values() for topic in group)
_IN_HELP = (action for topic in _TOPICS for action in topic.actions)
ACTIONS = {action.id: action for action in (*_IN_HELP, *NOT_IN_HELP)}

# What these actions' keys do instead in a game with flippers or a paddle.
WHILE_STEERING = {
    "tilt-left": "press-left",
    "tilt-right": "press-right",
    "stronger": None,
    "weaker": None,
}

# What these actions' keys do instead while a throw is being aimed.
WHILE_AIMING: dict[str, Callable[[KeyAim], None]] = {
    "tilt-left": lambda aim: aim.adjust(turn=1),
    "tilt-right": lambda aim: aim.adjust(turn=-1),
    "stronger": lambda aim: aim.adjust(speed=1),
    "weaker": lambda aim: aim.adjust(speed=-1),
    "friction": KeyAim.toggle_fine,
}

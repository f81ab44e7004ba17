"""What each key does. The bindings, the help screen and the command palette all read this."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from termbounce.physics.simulation import STEP_RATE
from termbounce.sandbox import viewing
from termbounce.sandbox.aiming import KeyAim
from termbounce.ui.plots import PLOT_SUBJECTS
from termbounce.ui.stage import Stage

HANDFUL = 50  # balls
TILT_STEP = 15.0  # degrees
GRAVITY_STEP = 1.0  # m/s^2
BOUNCE_STEP = 0.1  # of restitution


class Action(NamedTuple):
    id: str
    keys: str  # as Textual names them, with commas between alternatives; "" for the palette alone
    title: str
    run: Callable[[Stage], object]
    keeps_aim: bool = False  # whether a throw that is being aimed by keys outlasts it
    steps: int = 0  # that it moves through time; presses that queue up are then done as one

    @property
    def key_label(self) -> str:
        key = self.keys.split(",")[0]
        return {"comma": ",", "slash": "/"}.get(key, key)


class Topic:
    """A line of the help screen: one action, or a few that belong together."""

    def __init__(self, summary: str, *actions: Action) -> None:
        self.summary = summary
        self.actions = actions


def _travel(action_id: str, keys: str, title: str, steps: int) -> Action:
    return Action(action_id, keys, title, lambda s: s.sandbox.travel(steps), steps=steps)


def _look(action_id: str, keys: str, title: str, run: Callable[[Stage], object]) -> Action:
    return Action(action_id, keys, title, run, keeps_aim=True)


def _switch(flag: str, keys: str, what: str) -> Action:
    return _look(flag, keys, f"Show or hide {what}", lambda s: s.sandbox.toggle(flag))


def _pan(key: str, way: str, right: int, down: int) -> Action:
    keys = f"{key},shift+{way},ctrl+{way}"
    return _look(f"pan-{way}", keys, f"Pan {way}", lambda s: s.camera.pan(right, down))


# fmt: off
GROUPS: dict[str, tuple[Topic, ...]] = {
    "Balls": (
        Topic(f"add one ball / {HANDFUL}",
            Action("spawn", "b", "Add a ball", lambda s: s.sandbox.spawn()),
            Action("spawn-many", "B", f"Add {HANDFUL} small balls",
                   lambda s: s.sandbox.spawn(HANDFUL))),
        Topic("select next / none",
            Action("select-next", "tab", "Select the next ball", lambda s: s.sandbox.select_next()),
            Action("select-none", "backspace", "Select no ball", lambda s: s.sandbox.select(None))),
        Topic("aim; again to throw",
            Action("throw", "enter", "Throw the selected ball", lambda s: s.canvas.aim_or_throw(),
                   keeps_aim=True)),
        Topic("remove selected / all",
            Action("remove", "x", "Remove the selected ball",
                   lambda s: s.sandbox.remove_selected()),
            Action("clear", "c", "Clear the balls", lambda s: s.sandbox.clear())),
    ),
    "Physics": (
        Topic("tilt / invert gravity",
            Action("tilt-left", "left", "Tilt gravity to the left",
                   lambda s: s.sandbox.tilt_gravity(-TILT_STEP)),
            Action("tilt-right", "right", "Tilt gravity to the right",
                   lambda s: s.sandbox.tilt_gravity(TILT_STEP)),
            Action("turn-over", "u", "Turn gravity upside down",
                   lambda s: s.sandbox.tilt_gravity(180.0))),
        Topic("stronger / weaker",
            Action("stronger", "up", "Make gravity stronger",
                   lambda s: s.sandbox.strengthen_gravity(GRAVITY_STEP)),
            Action("weaker", "down", "Make gravity weaker",
                   lambda s: s.sandbox.strengthen_gravity(-GRAVITY_STEP))),
        Topic("Earth, Moon, Mars, ...",
            Action("gravity", "g", "Next gravity: Earth, Moon, Mars, Jupiter, none",
                   lambda s: s.sandbox.next_gravity())),
        Topic("next law of drag",
            Action("friction", "f", "Next drag (friction law): none, constant, proportional",
                   lambda s: s.sandbox.next_friction_law())),
        Topic("less / more bounce",
            Action("less-bounce", "-,_", "Less bounce",
                   lambda s: s.sandbox.shift_bounce(-BOUNCE_STEP)),
            Action("more-bounce", "+,=", "More bounce",
                   lambda s: s.sandbox.shift_bounce(BOUNCE_STEP))),
        Topic("continuous or discrete",
            Action("method", "m", "Switch the method: continuous or discrete",
                   lambda s: s.sandbox.switch_method())),
        Topic("flippers and paddles",
            Action("press-left", "z,Z", "Work the left flipper, or steer left",
                   lambda s: s.sandbox.press("left")),
            Action("press-right", "slash", "Work the right flipper, or steer right",
                   lambda s: s.sandbox.press("right"))),
    ),
    "Time": (
        Topic("pause / restart",
            Action("pause", "space", "Pause or resume", lambda s: s.sandbox.toggle_pause()),
            Action("restart", "r", "Restart the scene", Stage.restart)),
        Topic("step back / forward",
            _travel("step-back", "comma", "Step back", -1),
            _travel("step-forward", ".", "Step forward", 1)),
        Topic("the same by 1 s / 10 s",
            _travel("second-back", "j", "Rewind one second", -STEP_RATE),
            _travel("second-forward", "l", "Skip forward one second", STEP_RATE),
            _travel("ten-back", "J", "Rewind ten seconds", -10 * STEP_RATE),
            _travel("ten-forward", "L", "Skip forward ten seconds", 10 * STEP_RATE)),
        Topic("back to last impact",
            Action("last-impact", "k", "Rewind to the selected ball's last impact",
                   lambda s: s.sandbox.rewind_to_impact())),
        Topic("why? explain it",
            Action("explain", "y", "Explain the selected ball's last impact",
                   Stage.explain_impact)),
        Topic("slower / faster",
            Action("slower", "<", "Run slower", lambda s: s.sandbox.change_speed(-1)),
            Action("faster", ">", "Run faster", lambda s: s.sandbox.change_speed(1))),
    ),
    "View": (
        Topic("zoom in / out / whole",
            _look("zoom-in", "I,pageup", "Zoom in", lambda s: s.camera.zoom(1)),
            _look("zoom-out", "O,pagedown", "Zoom out", lambda s: s.camera.zoom(-1)),
            _look("whole", "h,home", "Show the whole world",
                  lambda s: s.camera.show_whole_world())),
        Topic("pan / follow the ball",
            _pan("W", "up", 0, -1), _pan("A", "left", -1, 0),
            _pan("S", "down", 0, 1), _pan("D", "right", 1, 0),
            _look("follow", "F", "Follow the selected ball", lambda s: s.camera.toggle_follow())),
        Topic("trails / whole flights",
            _look("trails", "t", "Show or hide trails", lambda s: s.sandbox.toggle_trails()),
            _look("long-trails", "T", "Long trails: of all balls, the selected one, none",
                  lambda s: s.sandbox.look(viewing.with_next_long_trails(s.sandbox.view)))),
        Topic("velocities / forces",
            _switch("arrows", "v", "velocity arrows"),
            _look("forces", "V", "Show or hide the forces on the selected ball",
                  lambda s: s.sandbox.toggle_forces())),
        Topic("names / axes",
            _switch("labels", "n", "the balls' names"),
            _switch("axes", "X", "axes in metres")),
        Topic("strobe / centre of mass",
            _look("strobe", "G", "Strobe ghosts: ten a second, one a frame, none",
                  lambda s: s.sandbox.look(viewing.with_next_strobe(s.sandbox.view))),
            _switch("center_of_mass", "C", "the centre of mass")),
        Topic("plots / the next one",
            _look("plots", "p", "Show or hide the plots", Stage.toggle_plots),
            _look("next-plot", "P", "Enlarge the next plot", Stage.enlarge_next_plot)),
        Topic("sidebar / inspector",
            Action("sidebar", "s", "Show or hide the sidebar", Stage.toggle_sidebar),
            _look("inspector", "i", "Show or hide the inspector", Stage.toggle_inspector)),
        Topic("the canvas alone",
            Action("bare", "w", "Bare mode: the canvas alone", Stage.toggle_bare)),
        Topic("glyphs / dark or light",
            _look("glyphs", "a", "Next glyphs: braille, blocks, ASCII", Stage.next_glyphs),
            _look("theme", "d", "Switch the theme: dark or light", Stage.switch_theme)),
    ),
    "Scenes and more": (
        Topic("open / edit / save",
            Action("open", "o", "Open a demo or a file", lambda s: s.host.action_open_scene()),
            Action("edit", "e", "Edit the scene", lambda s: s.host.editor.edit()),
            Action("save", "ctrl+s", "Save the scene", lambda s: s.host.editor.save())),
        Topic("search all commands",
            Action("palette", "ctrl+p", "Search all commands",
                   lambda s: s.app.action_command_palette())),
        Topic("this help / quit",
            Action("help", "?,f1", "Help", lambda s: s.host.action_help()),
            Action("quit", "q", "Quit", lambda s: s.host.ask_to_quit())),
    ),
}
NOT_IN_HELP = (
    Action("select-previous", "shift+tab", "Select the previous ball",
           lambda s: s.sandbox.select_next(-1)),
    _look("redraw", "ctrl+l", "Redraw the screen", lambda s: s.linked_app.action_redraw()),
    Action("tour", "", "Tour the demos", lambda s: s.host.start_tour()),
    *(_look(f"plot-{plot}", "", f"Plot {subject}", partial(Stage.show_plot, plot=plot))
      for plot, subject in PLOT_SUBJECTS.items()),
)
# fmt: on

_IN_HELP = (action for topics in GROUPS.values() for topic in topics for action in topic.actions)
ACTIONS = {action.id: action for action in (*_IN_HELP, *NOT_IN_HELP)}

# What these actions' keys do instead while a throw is being aimed.
WHILE_AIMING: dict[str, Callable[[KeyAim], None]] = {
    "tilt-left": lambda aim: aim.adjust(turn=1),
    "tilt-right": lambda aim: aim.adjust(turn=-1),
    "stronger": lambda aim: aim.adjust(speed=1),
    "weaker": lambda aim: aim.adjust(speed=-1),
    "friction": KeyAim.toggle_fine,
}

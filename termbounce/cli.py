"""The command line: arguments only. Each command's work is in `termbounce.commands`."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from termbounce import __version__, compiled
from termbounce.commands.endings import EXIT_BAD_INPUT, complain, exit_status_of
from termbounce.options import LONGEST_NAME, NOT_ON_WINDOWS, AppOptions
from termbounce.scene import limits
from termbounce.scene.demos import demo_paths
from termbounce.scene.errors import nearest, shortened, span, suggestion
from termbounce.text import printable

OVERVIEW = """\
A physics sandbox in the terminal: balls, slopes and gravity, drawn in braille.
In the app, ? lists the keys and q quits."""

COMMANDS_AND_EXAMPLES = """\
commands (each has its own --help):
  run SCENE             simulate with no screen, and print samples or events
  picture SCENE         draw a strobe figure or an animated GIF
  watch FILE            follow a running app's --stats file as a live table
  serve SCENE SOCKET    share a world, with no screen of its own
  join SOCKET           open the app on a shared world
  scenes                list the demos
  check SCENE...        validate scene files

examples:
  termbounce                                   play the welcome demo
  termbounce galton                            play another demo
  termbounce ramp.toml --paused                open your own scene
  termbounce --set 'world.gravity=[0,-1.62]'   change a value for this once
  termbounce --stats stats.jsonl               and, in a second pane:
  termbounce watch stats.jsonl
  termbounce --share class.sock                and, in another login:
  termbounce join class.sock
  termbounce run slopes --format csv > slopes.csv"""

RUN_EXAMPLES = """\
examples:
  termbounce run slopes --seconds 2
  termbounce run ramp.toml --every 0.02 --rate 100 --format csv > ramp.csv
  termbounce run gas --no-balls --format jsonl | jq .energy
  termbounce run shot.toml --sweep ball.1.angle=15:75:5 --events --until impact"""

PICTURE_EXAMPLES = """\
examples:
  termbounce picture brachistochrone -o race.pdf --seconds 2.1
  termbounce picture cradle -o cradle.gif"""

SCENE_HELP = "a scene file, or the name of a demo"
PICTURE_SUFFIXES = (".svg", ".png", ".pdf", ".gif")
MOST_JOBS = 1_024


class Parser(argparse.ArgumentParser):
    """Suggests the option that was meant, and keeps errors short and harmless."""

    def __init__(self, command: str, description: str, examples: str | None = None) -> None:
        super().__init__(
            prog=f"termbounce {command}".strip(),
            description=description,
            epilog=examples,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # a new option must never break a script
        )

    def parse(self, words: Sequence[str]) -> argparse.Namespace:
        arguments, unknown = self.parse_known_args(words)
        if unknown:
            word = unknown[0].partition("=")[0]
            self.error(f"{shortened(word)} is not expected here. {self._cure(word, words)}".strip())
        return arguments

    def _cure(self, stray: str, words: Sequence[str]) -> str:
        if not stray.startswith("-"):
            return "The command comes first." if COMMANDS.keys() & words else ""
        for parser in _play_parser(), _run_parser(), _picture_parser():
            if stray in parser._options():
                return f"It is an option of `{parser.prog} SCENE`."
        return suggestion(stray, self._options())

    def _options(self) -> list[str]:
        return [option for action in self._actions for option in action.option_strings]

    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_BAD_INPUT, f"{self.prog}: {printable(message)}\nSee `{self.prog} --help`.\n")

    def add_seed(self) -> None:
        help_text = "the seed of all randomness (default: the scene's)"
        seeds = _whole_number(0, limits.MAX_WHOLE_NUMBER)
        self.add_argument("--seed", type=seeds, metavar="N", help=help_text)

    def add_overrides(self) -> None:
        help_text = "change a value of the scene, as in ball.1.mass=2; repeatable"
        self.add_argument(
            "--set",
            dest="overrides",
            action="append",
            default=[],
            metavar="PATH=VALUE",
            help=help_text,
        )

    def add_until(self) -> None:
        help_text = "stop at the first impact, gate, drain or rest, or event with this name"
        self.add_argument("--until", metavar="WHAT", help=help_text)

    def add_number(
        self, option: str, bounds: tuple[float, float] | None, default: float | None, help_text: str
    ) -> None:
        """`option` is as the help shows it: "--rate HZ". With no bounds, the command checks it."""
        name, metavar = option.split()
        help_text += "" if default is None else f" (default: {default:g})"
        self.add_argument(
            name,
            type=_number(*bounds) if bounds else _any_number,
            default=default,
            metavar=metavar,
            help=help_text,
        )


def _any_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        cure = " Write it with a decimal point." if "," in text else ""
        raise argparse.ArgumentTypeError(f"{shortened(text)} is not a number.{cure}") from None


def _number(lowest: float, highest: float) -> Callable[[str], float]:
    def convert(word: str) -> float:
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if not lowest <= value <= highest:
            spelling = ", with a decimal point and no commas" if "," in word else ""
            wanted = f"give a number {span(lowest, highest)}{spelling}"
            raise argparse.ArgumentTypeError(f'"{shortened(word)}" will not do: {wanted}')
        return value

    return convert


def _whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def convert(word: str) -> int:
        is_number = word.isdecimal() and len(word) <= len(str(highest))
        if not (is_number and lowest <= int(word) <= highest):
            wanted = f"give a whole number {span(lowest, highest)}"
            raise argparse.ArgumentTypeError(f'"{shortened(word)}" will not do: {wanted}')
        return int(word)

    return convert


def _stats_file(word: str) -> Path:
    if word.lower().endswith(".toml"):  # `--stats ramp.toml` would append to somebody's scene
        raise argparse.ArgumentTypeError(f'"{word}" is a scene: name a file such as stats.jsonl')
    if not word or "\0" in word:
        raise argparse.ArgumentTypeError("name a file such as stats.jsonl")
    return Path(word)


def _socket(word: str) -> Path:
    if not word or "\0" in word:
        raise argparse.ArgumentTypeError("name a socket, such as class.sock")
    return Path(word)


def _guest_name(word: str) -> str:
    if len(name := printable(word)) > LONGEST_NAME:
        raise argparse.ArgumentTypeError(f"give at most {LONGEST_NAME} characters")
    return name


def _version() -> str:
    if compiled.is_compiled():
        return f"termbounce {__version__} (compiled)"
    return f"termbounce {__version__} (not compiled, and so slower: {compiled.cure()})"


def _picture_file(word: str) -> Path:
    if Path(word).suffix.lower() not in PICTURE_SUFFIXES or "\0" in word:
        wanted = f"end its name with one of {', '.join(PICTURE_SUFFIXES)}"
        raise argparse.ArgumentTypeError(f'"{shortened(word)}" will not do: {wanted}')
    return Path(word)


def _play_parser() -> Parser:
    parser = Parser("", OVERVIEW, COMMANDS_AND_EXAMPLES)
    parser.usage = "termbounce [SCENE] [options]\n       termbounce COMMAND ..."
    add = parser.add_argument
    add("scene", nargs="?", metavar="SCENE", help=f"{SCENE_HELP} (default: welcome)")
    add("--version", action="version", version=_version())
    parser.add_overrides()
    add("--paused", action="store_true", help="start paused")
    add("--tour", action="store_true", help="play the demos in turn, with nothing but the canvas")
    parser.add_seed()
    _add_stats_options(parser)
    add("--share", type=_socket, metavar="SOCKET", help="let others join through this Unix socket")
    _add_guest_options(parser)
    _add_screen_options(parser)
    return parser


def _add_stats_options(parser: Parser) -> None:
    add, intervals = parser.add_argument, (limits.MIN_STATS_INTERVAL, limits.MAX_DURATION)
    add("--stats", type=_stats_file, metavar="FILE", help="append samples to FILE as JSON lines")
    parser.add_number("--stats-every S", intervals, AppOptions.stats_every, "time between those")
    add("--no-balls", dest="with_balls", action="store_false", help="leave the balls out of those")


def _add_guest_options(parser: Parser) -> None:
    parser.add_argument(
        "--guests",
        type=str.lower,
        choices=("watch", "play"),
        default="watch",
        help="whether guests may change the world (default: watch)",
    )
    purpose = "let this Unix group join (default: only you)"
    parser.add_argument("--group", metavar="NAME", help=purpose)


def _add_screen_options(parser: Parser) -> None:
    frame_rates = limits.MIN_FRAME_RATE, limits.MAX_FRAME_RATE
    parser.add_number("--fps N", frame_rates, AppOptions.fps, "pictures a second")
    parser.add_argument(
        "--glyphs",
        type=str.lower,
        choices=("braille", "blocks", "ascii"),
        help="what to draw with (default: to suit the terminal)",
    )
    bandwidths = limits.MIN_BANDWIDTH, limits.MAX_BANDWIDTH
    parser.add_number("--bandwidth KBIT", bandwidths, None, "a cap on output, in kbit/s")
    aspects = limits.MIN_CELL_ASPECT, limits.MAX_CELL_ASPECT
    shape = "a character's height over its width"
    parser.add_number("--cell-aspect X", aspects, AppOptions.cell_aspect, shape)


def _serve_parser() -> Parser:
    parser = Parser("serve", "Run a scene with no screen for others to join, until it is stopped.")
    parser.add_argument("scene", metavar="SCENE", help=SCENE_HELP)
    parser.add_argument("socket", type=_socket, metavar="SOCKET", help="the Unix socket to make")
    _add_guest_options(parser)
    parser.add_overrides()
    parser.add_seed()
    _add_stats_options(parser)
    return parser


def _join_parser() -> Parser:
    parser = Parser("join", "Open the app on a world that --share or `serve` shares.")
    parser.add_argument("socket", type=_socket, metavar="SOCKET", help="the host's Unix socket")
    purpose = "what others see beside your hand (default: guest N)"
    parser.add_argument("--name", type=_guest_name, default="", help=purpose)
    _add_screen_options(parser)
    return parser


def _run_parser() -> Parser:
    purpose = (
        "Simulate a scene with no screen, as fast as possible, and print its samples or events."
    )
    parser = Parser("run", purpose, RUN_EXAMPLES)
    add = parser.add_argument
    add("scene", metavar="SCENE", help=SCENE_HELP)
    parser.add_number("--seconds S", None, None, "how long to simulate (default: 10)")
    gap = "time between samples, rounded to whole steps (default: 0.1)"
    parser.add_number("--every S", None, None, gap)
    pace_help = "steps a second (default: 60). All three go with the scene's time_scale"
    parser.add_number("--rate HZ", None, None, pace_help)
    parser.add_until()
    parser.add_seed()
    parser.add_overrides()
    pace = parser.add_mutually_exclusive_group()
    pace.add_argument(
        "--sweep",
        dest="sweeps",
        action="append",
        default=[],
        metavar="PATH=VALUES",
        help="a run for each of [15,30,45] or of FROM:TO:STEP; several give every combination",
    )
    pace.add_argument("--realtime", action="store_true", help="go no faster than the clock")
    at_once = "how many runs of a sweep go at once (default: one for each core)"
    add("--jobs", type=_whole_number(1, MOST_JOBS), metavar="N", help=at_once)
    add(
        "--format",
        dest="form",
        type=str.lower,
        choices=("jsonl", "csv", "table"),
        help="default: a table on a terminal, else jsonl",
    )
    add("--no-balls", dest="with_balls", action="store_false", help="print the totals only")
    add(
        "--columns",
        default="usual",
        metavar="WHICH",
        help="usual, all, or names such as t,x,ax,rotation",
    )
    add("--events", dest="with_events", action="store_true", help="print events, not samples")
    return parser


def _picture_parser() -> Parser:
    purpose = "Draw a strobe picture of a scene on axes in metres, or a looping animation of it."
    parser = Parser("picture", purpose, PICTURE_EXAMPLES)
    add = parser.add_argument
    add("scene", metavar="SCENE", help=SCENE_HELP)
    kinds = ".svg, .png or .pdf for a strobe picture; .gif for an animation"
    add("-o", "--output", type=_picture_file, required=True, metavar="FILE", help=kinds)
    length = "how long to simulate (default: 2, or 6 for an animation)"
    parser.add_number("--seconds S", None, None, length)
    gap = "time between flashes (default: 0.1) or frames (default: 1/30)"
    parser.add_number("--every S", None, None, gap)
    parser.add_until()
    parser.add_seed()
    parser.add_overrides()
    return parser


def _watch_parser() -> Parser:
    purpose = "Follow the samples of --stats or `run`, or the events of `run`, as a live table."
    parser = Parser("watch", purpose)
    parser.add_argument("file", type=_stats_file, metavar="FILE", help="it need not exist yet")
    return parser


def _scenes_parser() -> Parser:
    return Parser("scenes", "List the demos, one a line, the name first.")


def _check_parser() -> Parser:
    parser = Parser("check", "Validate scene files. The exit status is 2 if any is bad.")
    parser.add_argument("scenes", nargs="+", metavar="SCENE", help=SCENE_HELP)
    parser.add_overrides()
    return parser


COMMANDS = {
    "run": _run_parser,
    "picture": _picture_parser,
    "watch": _watch_parser,
    "serve": _serve_parser,
    "join": _join_parser,
    "scenes": _scenes_parser,
    "check": _check_parser,
}


def parse_arguments(words: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """The command's name and its arguments. With no command, it is "play"."""
    if words and words[0] in COMMANDS:
        parser = COMMANDS[words[0]]()
        return words[0], _consistent(parser, parser.parse(words[1:]))
    parser = _play_parser()
    if words and (meant := _misspelt_command(words[0])):
        parser.error(f"{shortened(words[0])} is not a command, a file or a demo. {meant}")
    arguments = parser.parse(words)
    if arguments.tour and (arguments.scene or arguments.overrides):
        parser.error("--tour plays the demos as they are, so it takes no SCENE and no --set.")
    if (arguments.group or arguments.guests != "watch") and not arguments.share:
        parser.error("--guests and --group are for --share SOCKET: give that too.")
    return "play", _consistent(parser, arguments)


def _consistent(parser: Parser, arguments: argparse.Namespace) -> argparse.Namespace:
    is_without_stats = "stats" in arguments and not arguments.stats
    if is_without_stats and (
        arguments.stats_every != AppOptions.stats_every or not arguments.with_balls
    ):
        parser.error("--stats-every and --no-balls shape the lines of --stats FILE: give that too.")
    return arguments


def _misspelt_command(word: str) -> str:
    if not word.isalpha() or os.path.lexists(word):
        return ""
    commands = [*COMMANDS, "--help", "--version"]
    meant = nearest(word, [*commands, *demo_paths()])
    return suggestion(word, commands) if meant in commands else ""


def main(words: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    command, arguments = parse_arguments(sys.argv[1:] if words is None else words)
    if sys.platform == "win32" and command in ("play", "watch", "serve", "join"):
        complain(NOT_ON_WINDOWS)
        return EXIT_BAD_INPUT

    # Nothing here is large linear algebra, and NumPy would start a thread for every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    def carry_out() -> int:
        module = import_module(f"termbounce.commands.{command}")  # only what this command needs
        status: int = getattr(module, command)(**vars(arguments))
        return status

    return exit_status_of(carry_out)

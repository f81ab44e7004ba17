"""`termbounce watch`: the stats panel alone, for a second pane or a second login."""

import os
import time
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from rich.console import RenderableType
from rich.text import Text

from termbounce.commands.endings import EXIT_BAD_INPUT, complain
from termbounce.commands.following import Follower
from termbounce.commands.output import write_line
from termbounce.commands.watch_panel import Window, panel
from termbounce.samples import Sample
from termbounce.terminal.page import Page
from termbounce.terminal.profile import STDOUT, rich_console
from termbounce.text import path_text, printable

POLL_INTERVAL = 0.1  # s, as often as the app writes by default


def watch(file: Path) -> int:
    if os.path.isdir(file):  # noqa: PTH112 - Path's own raises where access is denied
        complain(f"{path_text(file)}: this is a directory. Name the file given to --stats.")
        return EXIT_BAD_INPUT
    with closing(Follower(file)) as follower:
        latest = LatestPanel(follower)
        if not os.isatty(STDOUT) or rich_console().is_dumb_terminal:
            _print_in_turn(latest)
        Page(latest.draw, latest.press).run(POLL_INTERVAL)
    return 0


class LatestPanel:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._window = Window()
        self._subject: object = None
        self._panel: RenderableType = ""

    def draw(self, width: int, height: int) -> RenderableType:
        """The panel for the file as it is now: the same object while there is nothing new."""
        self._follower.poll()
        subject = self._follower.latest, _status(self._follower), width, height
        if subject != self._subject:
            self._subject, self._panel = subject, panel(*subject, self._window)
        return self._panel

    def press(self, key: str) -> None:
        self._window.scroll(key)
        self._subject = None


def _print_in_turn(latest: LatestPanel) -> NoReturn:
    """Where the cursor cannot move, each new panel goes below the last, until ctrl+c."""
    console, shown = rich_console(), None
    while True:
        if (drawn := latest.draw(*console.size)) is not shown:
            with console.capture() as capture:
                console.print(shown := drawn)
            write_line(capture.get())
        time.sleep(POLL_INTERVAL)


def _status(follower: Follower) -> Text:
    name = path_text(follower.path)
    if follower.latest is None:
        reason = follower.trouble or "it has no sample yet"
        hint = f"\nStart the app with: termbounce --stats {name}\nq quits."
        return Text.assemble((f"Waiting for {name}", "bold"), f": {reason}.", (hint, "dim"))
    latest, is_alive = follower.latest, follower.is_alive
    if is_alive is None:
        state = "CHECKING", "bold"
    elif not is_alive:
        state = f"NO NEW {'EVENTS' if isinstance(latest, list) else 'SAMPLES'}", "bold red"
    elif isinstance(latest, Sample) and latest.paused:
        state = "PAUSED", "bold yellow"
    else:
        state = "LIVE", "bold green"
    scene = f"  {printable(latest.scene)}" if isinstance(latest, Sample) and latest.scene else ""
    return Text.assemble(state, (scene, "bold"), f"  {name}", ("  q quits", "dim"))

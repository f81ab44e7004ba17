"""`termbounce watch`: the stats panel alone, for a second pane or a second login."""

import os
import signal
import time
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from termbounce.commands.endings import EXIT_BAD_INPUT, complain
from termbounce.commands.following import Follower
from termbounce.commands.keyboard import Keyboard, Request
from termbounce.commands.watch_panel import panel
from termbounce.text import path_text

POLL_INTERVAL = 0.1  # s, as often as the app writes
QUIET_AFTER = 2.0  # s without a sample before the app counts as gone


def watch(file: Path) -> int:
    if os.path.isdir(file):  # noqa: PTH112 - Path's own raises where access is denied
        complain(f"{path_text(file)}: this is a directory. Name the file given to --stats.")
        return EXIT_BAD_INPUT
    console = Console(highlight=False)
    with closing(Follower(file)) as follower:
        if not console.is_terminal or console.is_dumb_terminal:
            _print_in_turn(follower, console)
        while _show_live(follower, console) is Request.SUSPEND:
            signal.raise_signal(signal.SIGTSTP)  # now that the terminal is as it was
    return 0


def _show_live(follower: Follower, console: Console) -> Request:
    keyboard = Keyboard()
    shown = None
    with keyboard.listening(), Live(console=console, screen=True, auto_refresh=False) as live:
        while True:
            follower.poll()
            view = follower.latest, _status(follower), *console.size
            if view != shown:  # an idle panel costs a slow link nothing
                live.update(panel(*view), refresh=True)
                shown = view
            request = keyboard.wait(POLL_INTERVAL)
            if request is Request.REDRAW:
                shown = None
            elif request:
                return request


def _print_in_turn(follower: Follower, console: Console) -> None:
    """Where the cursor cannot move, each new panel goes below the last, until ctrl+c."""
    shown = None
    while True:
        follower.poll()
        view = follower.latest, _status(follower), *console.size
        if view != shown:
            console.print(panel(*view), "")
            shown = view
        time.sleep(POLL_INTERVAL)


def _status(follower: Follower) -> Text:
    name = path_text(follower.path)
    if follower.latest is None:
        reason = follower.trouble or "it has no sample yet"
        hint = f"\nStart the app with: termbounce --stats {name}\nq quits."
        return Text.assemble((f"Waiting for {name}", "bold"), f": {reason}.", (hint, "dim"))
    if follower.latest.paused and not follower.trouble:
        state = "PAUSED", "bold yellow"
    elif follower.trouble or time.time() - follower.written_at > QUIET_AFTER:
        state = "NO NEW SAMPLES", "bold red"
    else:
        state = "LIVE", "bold green"
    return Text.assemble(state, f"  {name}", ("  q quits", "dim"))

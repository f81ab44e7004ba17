"""What a user at the far end of the link sees."""

import math
import random
import re
import statistics
import time
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from benchmarks.ssh.openssh import PROMPT
from tests.terminal.harness import Screen, Terminal

GRAVITIES = ("Earth", "Moon", "Mars", "Jupiter", "None")
SIDEBAR_WIDTH = 38  # columns, at most
GIVE_UP = 15.0  # s
KEY_GAP = (0.15, 0.35)  # s, at random, so that keys meet every phase of a frame
STRAY_WAIT = 1.0  # s at the prompt, for late answers to show themselves
FRAMES_PER_SECOND = 30


@dataclass(frozen=True)
class Traffic:
    pictures_per_second: float
    bytes_per_second: float
    pace: float  # simulated time shown, over the time that passed


def wait_for_start(terminal: Terminal) -> None:
    terminal.wait_for(lambda: shows(terminal.screen, GRAVITIES[0]) and _shown_time(terminal))


def watch(terminal: Terminal, seconds: float) -> Traffic:
    """Let it run. The picture rate is that of the frames, or the sidebar's if that is lower."""
    start, offset = time.monotonic(), len(terminal.output)
    clocks, stated = [(start, _shown_time(terminal))], []
    while time.monotonic() < start + seconds:
        terminal.run_for(1)
        clocks.append((time.monotonic(), _shown_time(terminal)))
        stated += [float(rate) for rate in re.findall(r"([\d.]+) fps", terminal.text)]
    elapsed, output = time.monotonic() - start, terminal.output[offset:]
    # A scene that repeats sets its clock back, and that second says nothing of its pace.
    passed, shown = np.diff(clocks, axis=0).T
    pace = shown[shown >= 0].sum() / passed[shown >= 0].sum()
    if frames := output.count(b"\x1b[6n"):
        pictures = min(statistics.mean(stated or [FRAMES_PER_SECOND]), frames / elapsed)
    else:  # the baseline sends no probe, and drops no frame
        pictures = pace * FRAMES_PER_SECOND
    return Traffic(pictures, len(output) / elapsed, pace)


def key_delays(terminal: Terminal, keys: int) -> list[float]:
    """The time from each press of g until the next gravity's name shows. inf is GIVE_UP."""
    delays, gaps = [], random.Random(0)
    for name in islice(cycle(GRAVITIES), 1, keys + 1):
        start = time.monotonic()
        terminal.send("g")
        try:
            terminal.wait_for(lambda name=name: shows(terminal.screen, name), GIVE_UP)  # type: ignore[misc]
        except TimeoutError:
            return [math.inf]
        delays.append(time.monotonic() - start)
        terminal.run_for(gaps.uniform(*KEY_GAP))
    return delays


def quit_time(terminal: Terminal) -> tuple[float, bool]:
    """The time from q to the shell's prompt, and whether nothing else lands there."""
    start, offset = time.monotonic(), len(terminal.output)
    terminal.send("q")
    try:
        terminal.wait_for(lambda: terminal.output.find(PROMPT.encode(), offset) >= 0, GIVE_UP)
    except TimeoutError:
        return math.inf, True
    elapsed = time.monotonic() - start
    terminal.run_for(STRAY_WAIT)
    lines = filter(None, map(str.strip, terminal.text.splitlines()))
    # The keys have changed the world, so the app says that it has kept it.
    return elapsed, [line for line in lines if not line.startswith("Your play is kept")] == [PROMPT]


def shows(screen: Screen, gravity: str) -> bool:
    """Reading only the sidebar keeps the measurement quick."""
    columns = range(screen.columns - SIDEBAR_WIDTH, screen.columns)
    lines = ("".join([screen.buffer[y][x].data for x in columns]) for y in range(screen.lines))
    return any("Gravity" in line and gravity in line for line in lines)


def _shown_time(terminal: Terminal) -> float:
    found = re.search(r"Time +(\d+\.\d+) s", terminal.text)
    return float(found[1]) if found else 0.0

"""The tables of what a player meets: the demos under any keys, and the whole app."""

import gc
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.physics.checkouts import Lineup
from benchmarks.physics.report import Rows, Table, verdict
from benchmarks.physics.stepping import REAL_TIME, SECOND
from benchmarks.ssh.local import megabytes, traffic_and_cpu
from termbounce import load
from termbounce.physics.arrays import Floats
from termbounce.sandbox import commands
from termbounce.sandbox.sandbox import Sandbox
from termbounce.scene.demos import demo_paths
from tests.released.record import SCENES
from tests.terminal.harness import Terminal, braille_count

MOST_BALLS = 500  # `B` adds none past this
LONGEST_STEP = 50.0  # ms
KEY_GAP = 6  # steps
PLAY_SECONDS = 8  # after the last key
GIVE_UP = 20.0  # CPU seconds for one run
APP_SECONDS = 20

KEYS: dict[str, Callable[[Sandbox], object]] = {
    "B": lambda box: (
        box.do(commands.Spawn(50)) if len(box.simulation.balls) + 50 <= MOST_BALLS else None
    ),
    "b": lambda box: box.do(commands.Spawn()) if len(box.simulation.balls) < MOST_BALLS else None,
    "f": lambda box: box.do(commands.NextFrictionLaw()),
    "g": lambda box: box.do(commands.NextGravity()),
    "m": lambda box: box.do(commands.SwitchMethod()),
    "+": lambda box: box.do(commands.ShiftBounce(0.1)),
    "-": lambda box: box.do(commands.ShiftBounce(-0.1)),
    "←": lambda box: box.do(commands.Tilt(-15)),
    "→": lambda box: box.do(commands.Tilt(15)),
    "↑": lambda box: box.do(commands.Strengthen(1)),
    "z": lambda box: box.simulation.press("left"),
    "/": lambda box: box.simulation.press("right"),
}
FULL, ELASTIC, DEAD = "B" * 10, "+" * 10, "-" * 10
HARD_SEQUENCES = ("BBBBf", ELASTIC + "→→", FULL + ELASTIC + "fggg", FULL + DEAD + "←←", FULL + "m")


def step_times(demo: str, keys: str) -> Floats:
    """In milliseconds."""
    sandbox, times = Sandbox(load(demo), paused=True), []
    deadline = time.process_time() + GIVE_UP
    for key, steps in [*((key, KEY_GAP) for key in keys), ("", PLAY_SECONDS * SECOND)]:
        if key:
            with suppress(commands.RefusalError):
                KEYS[key](sandbox)
        for _ in range(steps):
            if (began := time.process_time()) < deadline:
                sandbox.simulation.step()
                times.append(time.process_time() - began)
    return 1000 * np.array(times)


def any_keys(demo: str, _: Lineup) -> Rows:
    gc.freeze()  # as the app does, or a step would now and then pay for a pass over every module
    dice = random.Random(demo)
    chance = ["".join(dice.choices([*KEYS, *"BBB++"], k=24)) for _ in range(2)]
    runs = {keys: step_times(demo, keys) for keys in ("", *HARD_SEQUENCES, *chance)}
    busiest = {keys: np.convolve(runs[keys], np.ones(SECOND)).max() / SECOND for keys in runs}
    slow, jerky = max(runs, key=busiest.get), max(runs, key=lambda keys: runs[keys].max())
    longest = runs[jerky].max()
    yield (
        runs[""].mean(),
        *(busiest[slow], f"`{slow}`", verdict(busiest[slow], REAL_TIME)),
        *(longest, f"`{jerky}`", verdict(longest, LONGEST_STEP)),
    )


def whole_app(demo: str, lineup: Lineup) -> Rows:
    """At 80x24, on the demo's file from version 1.0.0."""
    shares = []
    for checkout in lineup.checkouts:
        command = sys.executable, "-P", "-m", "termbounce", str(SCENES[demo])
        began = time.monotonic()
        with Terminal(command, environment={"PYTHONPATH": str(checkout.folder)}) as terminal:
            terminal.wait_for(lambda: terminal.output and braille_count(terminal.text))
            start_up = time.monotonic() - began
            terminal.run_for(1)
            shares.append(traffic_and_cpu(terminal, APP_SECONDS)[1])
            memory = megabytes(terminal)
        yield checkout.name, f"{shares[-1]:.1%}", shares[0] / shares[-1], start_up, memory


TABLES = (
    Table(
        "keys",
        (
            "ms a step, no keys",
            *("in the busiest second", "after", "target"),
            *("longest step", "after", "target"),
        ),
        {demo: partial(any_keys, demo) for demo in demo_paths()},
    ),
    Table(
        "app",
        ("engine", "CPU", "ours over it", "first frame, s", "MB"),
        {demo: partial(whole_app, demo) for demo in ("welcome", "galton")},
    ),
)

"""A host and a class of guests, each in a local pty at 80x24. Reads /proc, so it needs Linux."""

import math
import os
import random
import re
import select
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pyte

from benchmarks.ssh.local import Row, cpu_seconds, megabytes
from benchmarks.ssh.remote import GRAVITIES, KEY_GAP, shows
from tests.terminal.harness import TERMBOUNCE, TIMEOUT, Terminal

GUESTS = 30
SECONDS, KEYS = 10, 40
PROBE = re.compile(rb"\x1b\[(\d+;\d+)H\x1b\[6n")


class Recording(Terminal):
    """It answers probes at once, and emulates its screen afterwards: 31 emulators fill a core."""

    def __init__(self, *words: str) -> None:
        super().__init__([*TERMBOUNCE, *words])
        self.chunks: list[tuple[float, bytes]] = []  # each with when it came
        self.frames = 0

    def record(self) -> None:
        data = os.read(self.fileno(), 65536)
        self.chunks.append((time.monotonic(), data))
        for place in PROBE.findall(data):
            self.send(b"\x1b[%bR" % place)
            self.frames += 1

    def delays(self, presses: list[float]) -> list[float]:
        """From each press of g until the next gravity's name showed."""
        stream, chunks, delays = pyte.ByteStream(self.screen), iter(self.chunks), []
        for pressed, name in zip(presses, islice(cycle(GRAVITIES), 1, None), strict=False):
            for came, data in chunks:
                stream.feed(data)
                if came > pressed and shows(self.screen, name):
                    delays.append(came - pressed)
                    break
            else:
                delays.append(math.inf)
        return delays


def costs(folder: Path, share: float) -> Iterator[Row]:
    keys, socket = math.ceil(KEYS * share), str(folder / "class.sock")
    with Recording("welcome") as app:
        _start([app])
        presses = _press(app, [app], keys)
    alone = app.delays(presses)
    with ExitStack() as stack:
        host = stack.enter_context(Recording("welcome", "--share", socket, "--guests", "play"))
        _start(everyone := [host])
        for _ in range(GUESTS):
            everyone.append(stack.enter_context(Recording("join", socket)))
            _start(everyone)
        before, frames = list(map(cpu_seconds, everyone)), [each.frames for each in everyone]
        _run(everyone, seconds := SECONDS * share)
        cpu = (np.array(list(map(cpu_seconds, everyone))) - before) / seconds
        rates = (np.array([each.frames for each in everyone]) - frames) / seconds
        memory = megabytes(host), megabytes(everyone[1])
        presses = _press(everyone[1], everyone, keys)
    together = np.max([each.delays(presses) for each in everyone], axis=0)
    yield f"CPU, a host and {GUESTS} guests", f"{cpu.sum():.0%} of a core", "100%"
    yield "of that, the host; a guest", f"{cpu[0]:.1%}; {cpu[1:].mean():.1%}", ""
    yield "pictures a second, the slowest guest", f"{rates[1:].min():.1f}", ""
    yield "memory, the host; a guest", "{:.0f} MB; {:.0f} MB".format(*memory), ""
    yield "a key alone: median; 95th percentile", _spread(alone), ""
    yield "a guest's key, on the last screen", _spread(together), "30 ms more"


def _run(terminals: Sequence[Recording], seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        for terminal in select.select(terminals, [], [], left)[0]:
            terminal.record()


def _start(terminals: Sequence[Recording]) -> None:
    """Until the last of them draws."""
    deadline = time.monotonic() + TIMEOUT
    while terminals[-1].frames < 3:
        assert time.monotonic() < deadline, terminals[-1].chunks
        _run(terminals, 0.02)


def _press(player: Recording, terminals: Sequence[Recording], keys: int) -> list[float]:
    presses, gaps = [], random.Random(0)
    for _ in range(keys):
        presses.append(time.monotonic())
        player.send("g")
        _run(terminals, gaps.uniform(*KEY_GAP))
    _run(terminals, 1)
    return presses


def _spread(delays: Sequence[float]) -> str:
    return "{:.0f} ms; {:.0f} ms".format(*1000 * np.percentile(delays, [50, 95], method="higher"))

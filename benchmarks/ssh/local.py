"""What the app costs the machine it runs on. Reads /proc, so it needs Linux."""

import os
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import drawing
from benchmarks.ssh.remote import wait_for_start
from tests.terminal.harness import TERMBOUNCE, Terminal, braille_count

STARTS = 5
SETTLING_TIME = 3.0  # s after a pause, for the sidebar's figures to reach zero
DRAWN_FRAMES = 150

Row = tuple[str, str, str]  # what, measured, target


def costs(seconds: float) -> Iterator[Row]:
    yield (
        "first frame",
        f"{statistics.median(_first_frame() for _ in range(STARTS)):.2f} s",
        "0.7 s",
    )
    with Terminal(TERMBOUNCE) as terminal:
        wait_for_start(terminal)
        terminal.run_for(1)
        offset = len(terminal.output)
        _, cpu = traffic_and_cpu(terminal, seconds)
        output = terminal.output[offset:]
        size = len(output) / output.count(b"\x1b[6n")
        yield "bytes a frame, 10 balls at 80x24, with the sidebar", f"{size:.0f}", "700"
        yield "CPU, 10 balls", f"{cpu:.1%}", ""
        yield "memory", f"{megabytes(terminal):.0f} MB", "70 MB"
        terminal.send(" ")
        terminal.run_for(SETTLING_TIME)
        sent, cpu = traffic_and_cpu(terminal, seconds)
        yield "paused", f"{sent} bytes, {cpu:.1%} CPU", "no output, under 1% CPU"
    crowd = next(load for load in drawing.loads() if load.name == "2,000 balls")
    size, milliseconds = drawing.measure(crowd, DRAWN_FRAMES)
    yield "bytes a frame, 2,000 balls at 200x50", f"{size:,.0f}", "22,000"
    yield "CPU to draw that frame", f"{milliseconds:.1f} ms", "5 ms"


def memory_over_time(minutes: int) -> Iterator[Row]:
    with Terminal(TERMBOUNCE) as terminal:
        for minute in range(1, minutes + 1):
            terminal.run_for(60)
            yield f"memory after {minute} min", f"{megabytes(terminal):.1f} MB", "70 MB, flat"


def _first_frame() -> float:
    start = time.monotonic()
    with Terminal(TERMBOUNCE) as terminal:
        terminal.wait_for(lambda: terminal.output and braille_count(terminal.text))
        return time.monotonic() - start


def traffic_and_cpu(terminal: Terminal, seconds: float) -> tuple[int, float]:
    """The bytes written and the share of a core used."""
    before = cpu_seconds(terminal)
    sent = terminal.run_for(seconds)
    return sent, (cpu_seconds(terminal) - before) / seconds


def cpu_seconds(terminal: Terminal) -> float:
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    user, system = fields[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def megabytes(terminal: Terminal) -> float:
    resident = Path(f"/proc/{terminal.process.pid}/statm").read_text().split()[1]
    return int(resident) * os.sysconf("SC_PAGE_SIZE") / 1e6

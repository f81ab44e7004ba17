"""`termbounce run`: simulate with no screen and print samples."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from termbounce.commands.csv_format import CsvFormat
from termbounce.commands.table_format import TableFormat
from termbounce.physics.simulation import Simulation
from termbounce.samples import ALL_BALLS, Sample, json_line, sample
from termbounce.scene.loading import errors_in, load, locate

PROGRESS_DELAY = 0.5  # s: a run that is over sooner shows no bar


def run(
    scene: str,
    *,
    seconds: float,
    every: float,
    rate: float,
    seed: int | None,
    form: str | None,
    with_balls: bool,
    realtime: bool,
) -> int:
    simulation = _simulation_of(scene, seed)
    encode = _encoder(form or ("table" if sys.stdout.isatty() else "jsonl"), simulation)
    last_step = max(round(seconds * rate), 1) if seconds else 0
    steps_between = max(round(every * rate), 1)
    start = time.monotonic()

    with _progress(last_step / rate) as show_progress:
        for step in range(last_step + 1):
            now = step / rate  # a sum of steps would drift from 0.1 to 0.09999999999999999
            if step:
                simulation.step(1 / rate)
            if realtime:
                time.sleep(max(0.0, start + now - time.monotonic()))
            if step % steps_between == 0 or step == last_step:
                state = sample(simulation, ALL_BALLS if with_balls else None)
                sys.stdout.buffer.write(encode(replace(state, t=now)))
                sys.stdout.buffer.flush()
            show_progress(now)
    return 0


def _simulation_of(name: str, seed: int | None) -> Simulation:
    path = locate(name)
    scene = load(path)
    if seed is not None:
        scene = replace(scene, world=replace(scene.world, seed=seed))
    with errors_in(path):
        return Simulation(scene)


def _encoder(form: str, simulation: Simulation) -> Callable[[Sample], bytes]:
    if form == "jsonl":
        return json_line
    if form == "csv":
        return CsvFormat(simulation.scene).encode
    return TableFormat(simulation.scene, sys.stdout.encoding).encode


@contextmanager
def _progress(total: float) -> Iterator[Callable[[float], None]]:
    """A bar of simulated seconds, where it can be seen and the samples cannot."""
    if sys.stdout.isatty() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda now: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    bar = Progress(
        "{task.completed:,.1f} of {task.total:,.1f} s",
        BarColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task = bar.add_task("", total=total)
    due = time.monotonic() + PROGRESS_DELAY

    def show(now: float) -> None:
        bar.update(task, completed=now)
        if not bar.live.is_started and time.monotonic() > due:
            bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()

"""`termbounce run`: simulate with no screen and print samples."""

import sys
import time
from collections.abc import Callable

from msgspec.structs import replace

from termbounce.commands.csv_format import CsvFormat
from termbounce.commands.output import write
from termbounce.commands.progress import progress_bar
from termbounce.commands.table_format import TableFormat
from termbounce.physics.simulation import Simulation
from termbounce.samples import ALL_BALLS, Sample, json_line, sample
from termbounce.scene.loading import errors_in, load, locate
from termbounce.scene.schema import Scene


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
    last_step = max(round(seconds * rate), 1) if seconds else 0
    steps_between = max(round(every * rate), 1)
    form = form or ("table" if sys.stdout.isatty() else "jsonl")
    encode = _encoder(form, simulation.scene, steps_between / rate)
    start = time.monotonic()

    with progress_bar(last_step / rate) as show_progress:
        for step in range(last_step + 1):
            if step:
                simulation.step(1 / rate)
            if realtime:
                time.sleep(max(0.0, start + simulation.time - time.monotonic()))
            if step % steps_between == 0 or step == last_step:
                state = sample(simulation, ALL_BALLS if with_balls else None)
                write(encode(state))
            show_progress(simulation.time)
    return 0


def _simulation_of(name: str, seed: int | None) -> Simulation:
    path = locate(name)
    scene = load(path)
    if seed is not None:
        scene = replace(scene, world=replace(scene.world, seed=seed))
    with errors_in(path):
        return Simulation(scene)


def _encoder(form: str, scene: Scene, interval: float) -> Callable[[Sample], bytes]:
    if form == "jsonl":
        return json_line
    if form == "csv":
        return CsvFormat(scene).encode
    return TableFormat(scene, interval, sys.stdout.encoding).encode

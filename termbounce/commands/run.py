"""`termbounce run`: simulate with no screen, once or as a sweep, and print samples or events."""

import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from termbounce.commands.csv_format import CsvFormat
from termbounce.commands.endings import EXIT_FAILURE, complain
from termbounce.commands.jsonl_format import JsonlFormat
from termbounce.commands.output import write
from termbounce.commands.progress import progress_bar
from termbounce.commands.report import Format, Report, Variant
from termbounce.commands.setup import Setup
from termbounce.commands.table_format import TableFormat
from termbounce.experiments.columns import Columns, Content
from termbounce.experiments.events import event_samples
from termbounce.experiments.schedule import Schedule
from termbounce.experiments.stopping import Stop
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.overrides import combinations, parse_sweep

if TYPE_CHECKING:
    from termbounce.commands.workers import Outbox

MOST_EVENTS_HELD = 200  # one step can have any number, so they are printed from within it

FORMATS: dict[str, Callable[[Report], Format]] = {
    "jsonl": JsonlFormat,
    "csv": CsvFormat,
    "table": TableFormat,
}


def run(
    scene: str,
    *,
    seconds: float | None,
    every: float | None,
    rate: float | None,
    seed: int | None,
    overrides: list[str],
    sweeps: list[str],
    jobs: int | None,
    until: str | None,
    form: str | None,
    with_events: bool,
    with_balls: bool,
    columns: str,
    realtime: bool,
) -> int:
    setup = Setup.read(scene, overrides, seed)
    swept = [parse_sweep(text) for text in sweeps]
    variants = combinations(swept)
    first = setup.simulation(variants[0])
    setup.warn(first.scene)
    times = seconds, every, rate
    schedule = Schedule.asked(first.scene.world.time_scale, *times, "--")
    content: Content = "events" if with_events else "balls" if with_balls else "totals"
    chosen = Columns(first, content, columns)
    report = Report(first.scene, chosen, swept, schedule.every, sys.stdout.encoding)
    spelling = FORMATS[form or ("table" if sys.stdout.isatty() else "jsonl")](report)
    runs = Runs(setup, variants, times, until, report, spelling)
    return _sweep(runs, jobs) if swept else _run_once(runs, first, realtime)


class Runs(NamedTuple):
    """All that a process needs to carry out any run of the command."""

    setup: Setup
    variants: Sequence[Variant]
    times: tuple[float | None, float | None, float | None]  # --seconds, --every and --rate
    until: str | None
    report: Report
    spelling: Format

    def schedule_for(self, simulation: Simulation) -> Schedule:
        return Schedule.asked(simulation.scene.world.time_scale, *self.times, "--")

    def rounding_for(self, simulation: Simulation) -> str:
        """A remark if --every cannot be kept. That goes with the time scale, so with the run."""
        rounding = self.schedule_for(simulation).rounding_of(self.times[1])
        is_felt = rounding and self.report.columns.content != "events"
        return f"--every {rounding}. Change --rate to have it exact." if is_felt else ""

    def stop_for(self, simulation: Simulation) -> Stop | None:
        return None if self.until is None else Stop(simulation, self.until)

    def perform(
        self, simulation: Simulation, stop: Stop | None, put: Callable[[bytes], None]
    ) -> None:
        """`put` gets what the start and then each step adds to the output: often nothing."""
        schedule = self.schedule_for(simulation)
        if self.report.columns.content != "events":
            for is_due in schedule.run(simulation, stop):
                put(self.spelling.sample(simulation) if is_due else b"")
            return

        def put_events(least: int = MOST_EVENTS_HELD) -> None:
            if len(simulation.events) >= least:
                put(self.spelling.events(event_samples(simulation.events)))
                simulation.events.clear()

        simulation.is_recording = True
        for _ in schedule.run(simulation, stop, put_events):
            put_events(least=0)

    def check(self, number: int, outbox: "Outbox") -> None:
        """A job that raises whatever would stop this run of the sweep."""
        simulation = self.setup.simulation(self.variants[number])
        self.stop_for(simulation)
        if rounding := self.rounding_for(simulation):
            outbox.remark(f"{self._named(number)}: {rounding}")
        if not self.report.columns.suits(simulation):
            problem = "its drains, surfaces and links are not named as in the first run"
            cure = "The runs share their columns, so sweep something else."
            raise SceneError(problem, source=self._named(number), cure=cure)

    def carry_out(self, number: int, outbox: "Outbox") -> None:
        """A job that makes the lines of this run of the sweep."""
        variant = self.variants[number]
        simulation = self.setup.simulation(variant)
        stop = self.stop_for(simulation)
        labelled = self.spelling.labelled
        try:
            self.perform(simulation, stop, lambda out: outbox.put(out and labelled(out, variant)))
        except SceneError as error:  # a force law that has no value
            error.source = self._named(number)
            raise
        if simulation.trouble:
            outbox.remark(f"{self._named(number)}: {simulation.trouble}")
        elif stop and not stop.is_reached:
            outbox.remark(f"{self._named(number)}: {stop.disappointment}")

    def _named(self, number: int) -> str:
        return f"with {', '.join(map(str, self.variants[number]))}"


def _run_once(runs: Runs, simulation: Simulation, realtime: bool) -> int:
    stop = runs.stop_for(simulation)
    if rounding := runs.rounding_for(simulation):
        complain(rounding)
    write(runs.spelling.heading())
    start = time.monotonic()
    reported: set[str | None] = {None}
    with progress_bar(runs.schedule_for(simulation).seconds) as show_progress:

        def put(lines: bytes) -> None:
            if realtime:
                played = simulation.time / simulation.scene.world.time_scale
                time.sleep(max(0.0, start + played - time.monotonic()))
            if lines:
                write(lines)
            show_progress(simulation.time)
            if simulation.trouble not in reported:
                reported.add(simulation.trouble)
                complain(simulation.trouble)

        runs.perform(simulation, stop, put)
    if stop and not stop.is_reached:
        complain(stop.disappointment)
    return 0


def _sweep(runs: Runs, jobs: int | None) -> int:
    from termbounce.commands.workers import WorkerLostError, Workers  # slow to import

    count = len(runs.variants)
    try:
        for job, done, heading in (
            (runs.check, "checked", b""),
            (runs.carry_out, "done", runs.spelling.heading()),
        ):
            write(heading)
            label = f"{{task.completed:,.0f}} of {count:,} runs {done}"
            with Workers(job, count, jobs) as workers, progress_bar(count, label) as show_progress:
                for lines in workers.outputs():
                    write(lines)
                    show_progress(workers.done)
            if remarks := workers.remarks:
                others = f" (and so for {len(remarks) - 1:,} more)" if len(remarks) > 1 else ""
                complain(remarks[min(remarks)] + others)
    except WorkerLostError:
        complain("a process of the sweep was killed or could not start, so its output is not whole")
        return EXIT_FAILURE
    return 0

"""Run the soak and print its results. The exit status is 1 if anything went wrong."""

import argparse
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.soak import endurance, scenes, storm
from benchmarks.soak.outcome import Outcome
from termbounce.scene.demos import demo_paths

PARTS = ("storm", "demos", "scenes")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    add = parser.add_argument
    add("--only", choices=PARTS, help="run one part")
    add("--seeds", type=int, nargs="+", default=[1, 2, 3], metavar="N", help="one storm for each")
    add("--events", type=int, default=3000, metavar="N", help="in each storm (3000)")
    add("--demos", nargs="+", choices=demo_paths(), default=demo_paths(), metavar="NAME")
    add("--minutes", type=float, default=10, help="of simulated time for each demo (10)")
    add("--scenes", type=int, default=1000, metavar="N", help="random scenes to play (1000)")
    add("--jobs", type=int, default=1, metavar="N", help="runs at a time (1)")
    arguments = parser.parse_args()

    faults = 0
    if arguments.only in (None, "storm"):
        runs = [partial(storm.run, seed, arguments.events) for seed in arguments.seeds]
        faults += report(storm.COLUMNS, runs, arguments.jobs)
    if arguments.only in (None, "demos"):
        runs = [partial(endurance.run, name, arguments.minutes) for name in arguments.demos]
        faults += report(endurance.COLUMNS, runs, arguments.jobs)
    if arguments.only in (None, "scenes"):
        seeds = range(arguments.scenes)
        runs = [partial(scenes.run, seeds[at : at + scenes.BATCH]) for at in seeds[:: scenes.BATCH]]
        faults += report(scenes.COLUMNS, runs, arguments.jobs)
    return 1 if faults else 0


def report(columns: tuple[str, ...], runs: Iterable[Callable[[], Outcome]], jobs: int) -> int:
    """Print a table, and return the number of faults. Each run has a process of its own."""
    print_row((*columns, "result"))
    print_row(["---"] * (len(columns) + 1))
    faults = 0
    with ProcessPoolExecutor(jobs, max_tasks_per_child=1) as pool:
        for future in [pool.submit(run) for run in runs]:
            outcome = future.result()
            print_row((*outcome.figures, "; ".join(outcome.faults) or "ok"))
            faults += len(outcome.faults)
    print()
    return faults


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    sys.exit(main())

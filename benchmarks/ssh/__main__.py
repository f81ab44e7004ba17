"""Measures termbounce over real OpenSSH on slow links, and prints tables in Markdown."""

import argparse
import math
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.drawing import gas
from benchmarks.ssh import crowd, local, remote
from benchmarks.ssh.openssh import OpenSSH, SlowLink
from tests.terminal.harness import TERMBOUNCE

BASELINE = (sys.executable, "-m", "benchmarks.ssh.baseline")
SLOW, SLOWER = SlowLink(256, 0.1), SlowLink(56, 0.3)
SIZES = {10: (80, 24), 2_000: (200, 50)}  # by the count of balls
QUICK_SHARE = 0.25


@dataclass(frozen=True)
class Plan:
    app: str
    command: tuple[str, ...]
    link: SlowLink
    seconds: float  # of running before the first key
    keys: int


PLANS = {
    "256": [Plan("termbounce", TERMBOUNCE, SLOW, 60, 50)],
    "56": [Plan("termbounce", TERMBOUNCE, SLOWER, 20, 20)],
    "baseline": [Plan("`Static.update`", BASELINE, link, 3, 1) for link in (SLOW, SLOWER)],
}
GROUPS = (*PLANS, "local", "guests", "memory")
LINK_COLUMNS = (
    *("app", "link", "balls", "run for", "key to screen: median", "95th percentile"),
    *("pictures a second", "kB/s", "time shown over real time", "quit to prompt"),
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ssh", description=__doc__)
    parser.add_argument(
        "--rows",
        nargs="+",
        choices=GROUPS,
        default=GROUPS[:-1],
        help="which to measure; by default all but memory, which takes ten minutes",
    )
    parser.add_argument("--balls", nargs="+", type=int, choices=SIZES, default=list(SIZES))
    parser.add_argument("--quick", action="store_true", help="a quarter of the time and the keys")
    parser.add_argument("--compress", action="store_true", help="as with ssh -C")
    parser.add_argument(
        "--no-collisions",
        action="store_true",
        help="let the 2,000 balls pass through each other, so that the link is the only limit",
    )
    return parser.parse_args()


def link_rows(folder: Path, arguments: argparse.Namespace, share: float) -> Iterable[list[str]]:
    openssh, many = OpenSSH(folder), folder / "many.toml"
    many.write_text(gas(2_000, 0.04, collisions=not arguments.no_collisions))
    for plan in (plan for group in arguments.rows for plan in PLANS.get(group, [])):
        for balls in arguments.balls:
            command = [*plan.command, "welcome" if balls == 10 else str(many)]
            seconds = math.ceil(plan.seconds * share)
            with openssh.run(command, plan.link, SIZES[balls], arguments.compress) as terminal:
                remote.wait_for_start(terminal)
                traffic = remote.watch(terminal, seconds)
                delays = remote.key_delays(terminal, math.ceil(plan.keys * share))
                # Timing a quit behind a backlog would only measure that backlog again.
                quitting = _quitting(*remote.quit_time(terminal)) if plan.keys > 1 else ""
            median, worst = np.percentile(delays, [50, 95], method="higher")
            yield [
                *(plan.app, str(plan.link), "{:,} at {}x{}".format(balls, *SIZES[balls])),
                *(f"{seconds} s", _duration(median), _duration(worst) if plan.keys > 1 else ""),
                f"{traffic.pictures_per_second:.1f}",
                f"{traffic.bytes_per_second / 1000:.1f}",
                f"{traffic.pace:.2f}",
                quitting,
            ]


def print_table(columns: tuple[str, ...], rows: Iterable[Iterable[str]]) -> None:
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def _duration(seconds: float) -> str:
    if math.isinf(seconds):
        return f"over {remote.GIVE_UP:g} s"
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _quitting(seconds: float, is_clean: bool) -> str:
    return _duration(seconds) + ("" if is_clean else ", with stray characters")


def main() -> None:
    arguments = parse_arguments()
    share = QUICK_SHARE if arguments.quick else 1.0
    with TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder  # away from the user's unsaved edits
        if PLANS.keys() & set(arguments.rows):
            print_table(LINK_COLUMNS, link_rows(Path(folder), arguments, share))
            print(f"Targets at {SLOW}: 250 ms at the 95th percentile, 28 pictures a second")
            print("for 10 balls, and a clean prompt in 0.7 s.\n")
        if "local" in arguments.rows:
            print_table(("what", "measured", "target"), local.costs(10 * share))
        if "guests" in arguments.rows:
            print_table(("what", "measured", "target"), crowd.costs(Path(folder), share))
        if "memory" in arguments.rows:
            minutes = math.ceil(10 * share)
            print_table(("what", "measured", "target"), local.memory_over_time(minutes))


if __name__ == "__main__":
    main()

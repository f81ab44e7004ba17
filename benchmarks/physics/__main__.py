"""Prints the tables of docs/performance.md."""

import argparse
import re
from contextlib import ExitStack
from pathlib import Path

from benchmarks.physics import islands, opinion, playing, stepping
from benchmarks.physics.checkouts import HERE, Checkout, Lineup
from benchmarks.physics.peers import PEERS
from benchmarks.physics.report import Table

TABLES = (*stepping.TABLES, *islands.TABLES, *opinion.TABLES, *playing.TABLES)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.physics", description=__doc__)
    add = parser.add_argument
    add("--only", type=re.compile, action="append", metavar="PATTERN", help="loads; may repeat")
    add("--list", action="store_true", help="print the names that --only searches, and stop")
    add("--beside", type=Path, metavar="FOLDER", help="another checkout to measure too")
    add("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="other engines (all)")
    arguments = parser.parse_args()
    if arguments.beside and not (arguments.beside / "termbounce" / "world.py").exists():
        parser.error(f"{arguments.beside} is not a checkout of termbounce")

    def is_wanted(table: Table, load: str) -> bool:
        return any(re.search(each, f"{table.name}: {load}") for each in arguments.only or [""])

    chosen = [(table, [load for load in table.loads if is_wanted(table, load)]) for table in TABLES]
    names = [f"{table.name}: {load}" for table, loads in chosen for load in loads]
    if not names:
        parser.error("no load has such a name; see --list")
    if arguments.list:
        print(*names, sep="\n")
        return
    with ExitStack() as stack:
        folders = [HERE, *filter(None, [arguments.beside])]
        checkouts = [stack.enter_context(Checkout(folder)) for folder in folders]
        for table, loads in chosen:
            if loads:
                table.print(loads, Lineup(checkouts, arguments.peers))


if __name__ == "__main__":
    main()

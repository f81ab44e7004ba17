"""Tables of measurements, printed as Markdown while they are made."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from benchmarks.physics.checkouts import Lineup

Rows = Iterator[tuple[object, ...]]
Measurement = Callable[[Lineup], Rows]


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    loads: dict[str, Measurement]

    def print(self, loads: Iterable[str], lineup: Lineup) -> None:
        print(f"\n## {self.name}\n")
        _print_row("load", *self.columns)
        _print_row("---", *("---" for _ in self.columns))
        for load in loads:
            for number, row in enumerate(self.loads[load](lineup)):
                _print_row("" if number else load, *row)


def verdict(value: float, target: float | None) -> str:
    return "" if target is None else f"{target:.3g}, {'met' if value <= target else 'MISSED'}"


def _print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )

"""Prints the tables of docs/performance.md."""

import argparse
from collections.abc import Callable

from benchmarks.physics import loads
from benchmarks.physics.engines import Engine, Pymunk, Termbounce
from benchmarks.physics.measuring import accuracy, milliseconds_per_step, peak_megabytes
from termbounce.physics.simulation import STEP, Simulation
from termbounce.scene.schema import Scene

REAL_TIME = 1000 * STEP  # ms
STEPS = 240


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def verdict(value: float, target: float | None) -> str:
    return "" if target is None else f"{target:.3g}, {'met' if value <= target else 'MISSED'}"


def started(scene: Scene, seconds: float = 0) -> Simulation:
    simulation = Simulation(scene)
    for _ in range(round(seconds / STEP)):
        simulation.step()
    return simulation


def beside_pymunk() -> None:
    columns = "load", "engine", "ms a step", "ours over theirs", "target"
    heading("Beside pymunk", *columns, "escapes", "energy change", "worst overlap")
    cases: list[tuple[str, Scene, dict[int, float | None]]] = [
        ("gas, 200", loads.gas(200), {1: None, 10: None}),
        ("gas, 2,000", loads.gas(2_000), {1: None, 10: 0.6}),
        ("gas, 10,000", loads.gas(10_000), {1: None, 10: 0.25}),
        ("pour, 200", loads.pour(200), {1: None, 10: None}),
        ("pour, 2,000", loads.pour(2_000), {1: None, 10: 0.5}),
        ("rain, 5,000", loads.rain(5_000), {1: 0.06}),
    ]
    for name, scene, targets in cases:
        start = Simulation(scene)
        engines: list[Engine] = [Termbounce(start), *(Pymunk(start, each) for each in targets)]
        times = milliseconds_per_step(engines, STEPS)
        for engine, spent, substeps in zip(engines, times, [0, *targets], strict=True):
            ratio, judged = times[0] / spent, accuracy(engine, start)
            who = ("", f"pymunk x{substeps}") if substeps else (name, "termbounce")
            against = (f"{ratio:.3f}", verdict(ratio, targets[substeps])) if substeps else ("", "")
            errors = judged.escapes, f"{judged.energy_change:.1e}", f"{judged.overlap:.1%}"
            row(*who, f"{spent:.2f}", *against, *errors)


def real_time() -> None:
    heading("Real time", "load", "ms a step", "target", "escapes", "tunnelled")
    for name, scene, seconds in [
        ("gas, 40,000", loads.gas(40_000), 0),
        ("rain, 20,000", loads.rain(20_000), 0),
        ("rain, 100,000", loads.rain(100_000), 0),
        ("rain, 100,000, after 10 s", loads.rain(100_000), 10),
        ("rain, 100,000, after 30 s", loads.rain(100_000), 30),
        ("the same, frictionless: all slide", loads.rain(100_000, friction=0), 30),
    ]:
        start = started(scene, seconds)
        engine = Termbounce(start)
        [spent] = milliseconds_per_step([engine], STEPS)
        faults = accuracy(engine, start).escapes, engine.simulation.ledger.tunnelled
        row(name, f"{spent:.2f}", verdict(spent, REAL_TIME), *faults)


def scaling() -> None:
    heading("Ten times the balls", "load", "time", "memory", "target")
    for make, count in (loads.gas, 4_000), (loads.pour, 2_000), (loads.rain, 10_000):
        starts = Simulation(make(count)), Simulation(make(10 * count))
        few, many = milliseconds_per_step([Termbounce(start) for start in starts], STEPS)
        small, large = (peak_megabytes(start, STEPS // 2) for start in starts)
        row(
            f"{make.__name__}, {count:,} to {10 * count:,}",
            f"{few:.2f} to {many:.2f} ms: {many / few:.1f}",
            f"{small:.1f} to {large:.1f} MB: {large / small:.1f}",
            verdict(max(many / few, large / small), 12),
        )


def awkward() -> None:
    heading("Awkward scenes", "load", "ms a step", "of the plain load", "target", "impacts a step")
    gas, pour = Simulation(loads.gas(2_000)), Simulation(loads.pour(2_000))
    for name, start, plain, target in [
        ("pile of 2,000, asleep", started(loads.pour(2_000), 18), pour, 0.05),
        ("gas, a ball 30 times larger", started(loads.gas_with_ball(2_000, 3.0, 3)), gas, 3),
        ("gas, 2,000 short walls", started(loads.gas_with_walls(2_000, 2_000)), gas, 3),
        ("gas, a ball at 1,000 m/s", started(loads.gas_with_ball(2_000, 0.1, 1e3)), gas, 3),
        ("the same, but very light", started(loads.gas_with_ball(2_000, 0.1, 1e3, 1e-6)), gas, 3),
    ]:
        engine = Termbounce(start)
        spent, base = milliseconds_per_step([engine, Termbounce(plain)], STEPS)
        impacts = (engine.simulation.ledger.collisions - start.ledger.collisions) / STEPS
        ratio = spent / base
        row(name, f"{spent:.3f}", f"{ratio:.3f}", verdict(ratio, target), f"{impacts:.0f}")


TABLES: dict[str, Callable[[], None]] = {
    "pymunk": beside_pymunk,
    "real-time": real_time,
    "scaling": scaling,
    "awkward": awkward,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.physics", description=__doc__)
    parser.add_argument("--only", choices=TABLES, action="append", help="one table; may repeat")
    for table in parser.parse_args().only or TABLES:
        TABLES[table]()

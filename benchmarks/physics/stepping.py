"""The tables that time `World.step`."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.physics import loads
from benchmarks.physics.checkouts import Checkout, Lineup
from benchmarks.physics.engines import Engine, Termbounce, demo_in_full
from benchmarks.physics.measuring import Judge, milliseconds_by_turn
from benchmarks.physics.peers import PEERS
from benchmarks.physics.report import Rows, Table, verdict
from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import STEP, Simulation
from termbounce.scene.demos import demo_paths
from termbounce.scene.schema import Scene
from termbounce.scene.tables import stated

REAL_TIME = 1000 * STEP  # ms
SECOND = round(1 / STEP)  # steps
TURNS, TURN = 24, 10  # the usual number of turns, and of steps in each
DEMO_SECONDS = 10

Load = Callable[[], Scene]


def started(scene: Scene, checkout: Checkout, seconds: float = 0) -> Termbounce:
    engine = checkout.create(Termbounce, stated(scene))
    engine.run(round(seconds * SECOND))
    return engine


def rivals(scene: Scene, lineup: Lineup) -> dict[str, Engine]:
    """Each engine that is measured, at the start of the scene. This checkout comes first."""
    start = Simulation(scene)
    peers = [PEERS[name](start) for name in lineup.peers]
    ours = {checkout.name: started(scene, checkout) for checkout in lineup.checkouts}
    return ours | {peer.name: peer for peer in peers}


def targets_for(lineup: Lineup, **targets: float) -> list[float | None]:
    """For our time over each rival's. That for another checkout is called `beside`."""
    names = ["", *("beside" for _ in lineup.checkouts[1:]), *lineup.peers]
    return [targets.get(name) for name in names]


def beside_peers(make: Load, lineup: Lineup, turn: int = TURN, **targets: float) -> Rows:
    scene = make()
    judge, engines = Judge(Simulation(scene)), rivals(scene, lineup)
    times = milliseconds_by_turn(list(engines.values()), TURNS, turn).mean(axis=1)
    goals = targets_for(lineup, beside=1, **targets)
    for (name, engine), spent, goal in zip(engines.items(), times, goals, strict=True):
        state, ratio = engine.state(), times[0] / spent
        change = judge.energy(state) / judge.energy(judge.start) - 1
        errors = judge.escapes(state), f"{change:.1e}", f"{judge.overlap(state):.1%}"
        yield name, spent, ratio, verdict(ratio, goal), *errors


def real_time(make: Load, seconds: int, lineup: Lineup) -> Rows:
    scene, checkouts = make(), lineup.checkouts
    judge, engines = Judge(Simulation(scene)), [started(scene, each) for each in checkouts]
    times = milliseconds_by_turn(engines, seconds, SECOND)
    for checkout, engine, spent in zip(checkouts, engines, times, strict=True):
        busiest = spent.max(), f"{spent.argmax()} s", verdict(spent.max(), REAL_TIME)
        yield checkout.name, spent.mean(), *busiest, spent[-1], judge.escapes(engine.state())


def scaling(make: Callable[[int], Scene], count: int, lineup: Lineup) -> Rows:
    for checkout in lineup.checkouts:
        engines = [started(make(each), checkout) for each in (count, 10 * count)]
        small, large = (engine.peak_megabytes(SECOND) for engine in engines)
        few, many = milliseconds_by_turn(engines, TURNS, TURN).mean(axis=1)
        yield (
            checkout.name,
            f"{few:.2f} to {many:.2f} ms: {many / few:.1f}",
            f"{small:.1f} to {large:.1f} MB: {large / small:.1f}",
            verdict(max(many / few, large / small), 15),
        )


def awkward(
    make: Load, plain: Load, target: float | None, lineup: Lineup, after: float = 0
) -> Rows:
    for checkout in lineup.checkouts:
        engines = started(make(), checkout, after), started(plain(), checkout)
        before = engines[0].state().impacts
        spent, base = milliseconds_by_turn(engines, TURNS, TURN).mean(axis=1)
        impacts = (engines[0].state().impacts - before) // (TURNS * TURN)
        yield checkout.name, spent, spent / base, verdict(spent / base, target), impacts


def demos(names: Sequence[str] | None, target: float | None, lineup: Lineup) -> Rows:
    """The last checkout's own files, so that both play the same worlds. None is all of them."""
    checkouts = lineup.checkouts
    files = {path.stem: path for path in (checkouts[-1].folder / "demo_scenes").glob("*.toml")}
    if names and not files.keys() >= set(names):  # a demo that only this checkout has
        checkouts, files = checkouts[:1], demo_paths()
    totals = np.sum([_demo_times(files[name], *checkouts) for name in names or files], axis=0)
    yield checkouts[0].name, totals[0], "", ""
    for checkout, spent in zip(checkouts[1:], totals[1:], strict=True):
        yield checkout.name, spent, totals[0] / spent, verdict(totals[0] / spent, target)


@cache
def _demo_times(path: Path, *checkouts: Checkout) -> Floats:
    scene = checkouts[-1].create(demo_in_full, str(path))._getvalue()
    engines = [checkout.create(Termbounce, scene) for checkout in checkouts]
    return milliseconds_by_turn(engines, DEMO_SECONDS, SECOND).mean(axis=1)


GAS, POUR = partial(loads.gas, 2_000), partial(loads.pour, 2_000)
TABLES = (
    Table(
        "peers",
        ("engine", "ms a step", "ours over it", "target", "escapes", "energy change", "overlap"),
        {
            "gas, 10": partial(beside_peers, partial(loads.gas, 10), turn=200, pymunk=1),
            "gas, 200": partial(beside_peers, partial(loads.gas, 200), turn=50, box2d=1),
            "gas, 2,000": partial(beside_peers, GAS, box2d=0.7),
            "gas, 10,000": partial(beside_peers, partial(loads.gas, 10_000), box2d=0.4),
            "rain, 5,000": partial(beside_peers, partial(loads.rain, 5_000)),
        },
    ),
    Table(
        "large",
        (
            "engine",
            "ms a step",
            "in the busiest second",
            "from",
            "target",
            "in the last",
            "escapes",
        ),
        {
            "gas, 40,000": partial(real_time, partial(loads.gas, 40_000), 4),
            "gas, 100,000": partial(real_time, partial(loads.gas, 100_000), 4),
            "rain, 20,000": partial(real_time, partial(loads.rain, 20_000), 4),
            "rain, 100,000": partial(real_time, partial(loads.rain, 100_000), 30),
            "frictionless rain, 100,000": partial(real_time, partial(loads.rain, 100_000, 0), 30),
        },
    ),
    Table(
        "scaling",
        ("engine", "time", "memory", "target"),
        {
            f"{make.__name__}, {count:,} to {10 * count:,}": partial(scaling, make, count)
            for make, count in ((loads.gas, 4_000), (loads.pour, 2_000), (loads.rain, 10_000))
        },
    ),
    Table(
        "awkward",
        ("engine", "ms a step", "of the plain load", "target", "impacts a step"),
        {
            "pile of 2,000, asleep": partial(awkward, POUR, POUR, 0.05, after=18),
            **{
                name: partial(awkward, partial(make, 2_000, *arguments), GAS, 3)
                for name, make, *arguments in [
                    ("gas, a ball 30 times larger", loads.gas_with_ball, 3.0, 3),
                    ("gas, 2,000 short walls", loads.gas_with_walls, 2_000),
                    ("gas, a ball at 1,000 m/s", loads.gas_with_ball, 0.1, 1e3),
                    ("gas, a very light ball at 1,000 m/s", loads.gas_with_ball, 0.1, 1e3, 1e-6),
                ]
            },
            "elastic pile of 80": partial(
                awkward, partial(loads.elastic_pile, 80), partial(loads.pour, 80), None
            ),
        },
    ),
    Table(
        "demos",
        ("engine", "ms a step", "ours over it", "target"),
        {name: partial(demos, [name], None) for name in demo_paths()}
        | {"together": partial(demos, None, 0.6)},
    ),
)

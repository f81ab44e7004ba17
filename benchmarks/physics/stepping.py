"""The tables that time `World.step`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from multiprocessing.managers import RemoteError

import numpy as np

from benchmarks.physics import loads
from benchmarks.physics.checkouts import Checkout
from benchmarks.physics.engines import Termbounce, stated
from benchmarks.physics.measuring import Judge, milliseconds_by_turn
from benchmarks.physics.peers import Box2D, Pymunk
from benchmarks.physics.report import Measurement, Rows, Table, verdict
from termbounce import load
from termbounce.physics.arrays import Floats
from termbounce.physics.simulation import STEP, Simulation
from termbounce.scene.schema import Scene
from tests.released.record import SCENES

REAL_TIME = 1000 * STEP  # ms
SECOND = round(1 / STEP)  # steps
TURNS, TURN = 24, 10  # the usual number of turns, and of steps in each
DEMO_SECONDS = 10

Load = Callable[[], Scene]
Peer = tuple[type[Pymunk | Box2D], int]  # with its substeps
PYMUNK_1, PYMUNK_10, BOX2D_4 = (Pymunk, 1), (Pymunk, 10), (Box2D, 4)


def started(scene: Scene, checkout: Checkout, seconds: float = 0) -> Termbounce:
    engine = checkout.create(Termbounce, stated(scene))
    engine.run(round(seconds * SECOND))
    return engine


def beside_peers(
    make: Load, targets: dict[Peer, float | None], checkouts: list[Checkout], turn: int = TURN
) -> Rows:
    scene = make()
    start = Simulation(scene)
    judge, peers = Judge(start), [kind(start, substeps) for kind, substeps in targets]
    engines = [*(started(scene, checkout) for checkout in checkouts), *peers]
    times = milliseconds_by_turn(engines, TURNS, turn).mean(axis=1)
    goals = [None, *(1.0 for _ in checkouts[1:]), *targets.values()]
    for who, engine, spent, goal in zip([*checkouts, *peers], engines, times, goals, strict=True):
        state, ratio = engine.state(), times[0] / spent
        change = judge.energy(state) / judge.energy(judge.start) - 1
        errors = judge.escapes(state), f"{change:.1e}", f"{judge.overlap(state):.1%}"
        yield who.name, spent, ratio, verdict(ratio, goal), *errors


def real_time(make: Load, seconds: int, checkouts: list[Checkout]) -> Rows:
    scene = make()
    judge, engines = Judge(Simulation(scene)), [started(scene, each) for each in checkouts]
    times = milliseconds_by_turn(engines, seconds, SECOND)
    for checkout, engine, spent in zip(checkouts, engines, times, strict=True):
        busiest = spent.max(), f"{spent.argmax()} s", verdict(spent.max(), REAL_TIME)
        yield checkout.name, spent.mean(), *busiest, spent[-1], judge.escapes(engine.state())


def scaling(make: Callable[[int], Scene], count: int, checkouts: list[Checkout]) -> Rows:
    for checkout in checkouts:
        engines = [started(make(each), checkout) for each in (count, 10 * count)]
        small, large = (engine.peak_megabytes(SECOND) for engine in engines)
        few, many = milliseconds_by_turn(engines, TURNS, TURN).mean(axis=1)
        yield (
            checkout.name,
            f"{few:.2f} to {many:.2f} ms: {many / few:.1f}",
            f"{small:.1f} to {large:.1f} MB: {large / small:.1f}",
            verdict(max(many / few, large / small), 12),
        )


def awkward(
    make: Load, plain: Load, target: float | None, checkouts: list[Checkout], after: float = 0
) -> Rows:
    for checkout in checkouts:
        engines = started(make(), checkout, after), started(plain(), checkout)
        before = engines[0].state().impacts
        spent, base = milliseconds_by_turn(engines, TURNS, TURN).mean(axis=1)
        impacts = (engines[0].state().impacts - before) // (TURNS * TURN)
        yield checkout.name, spent, spent / base, verdict(spent / base, target), impacts


def demos(names: Sequence[str], target: float, checkouts: list[Checkout]) -> Rows:
    """Those of version 1.0.0, which every checkout can play."""
    totals = sum(_demo_times(name, *checkouts) for name in names)
    yield checkouts[0].name, totals[0], "", ""
    for checkout, spent in zip(checkouts[1:], totals[1:], strict=True):
        yield checkout.name, spent, totals[0] / spent, verdict(totals[0] / spent, target)


@cache
def _demo_times(name: str, *checkouts: Checkout) -> Floats:
    engines = [started(load(SCENES[name]), checkout) for checkout in checkouts]
    return milliseconds_by_turn(engines, DEMO_SECONDS, SECOND).mean(axis=1)


def mechanism(make: Load, seconds: int, checkouts: list[Checkout]) -> Rows:
    """Each error is the worst at the end of any turn."""
    scene = make()
    start = Simulation(scene)
    engines = {checkouts[0].name: started(scene, checkouts[0])}
    for checkout in checkouts[1:]:
        with suppress(RemoteError):  # it is from before there were mechanisms
            engines[checkout.name] = started(scene, checkout)
    engines |= {peer.name: peer for peer in (Pymunk(start, 1), Pymunk(start, 10))}
    judge, seen = Judge(start), []

    def look() -> None:
        seen.append([engine.state() for engine in engines.values()])

    look()
    times = milliseconds_by_turn(list(engines.values()), seconds * SECOND // TURN, TURN, look)
    is_driven = any(wall.motion for wall in scene.wall)  # then only a ledger can tell the drift
    for name, spent, states in zip(engines, times, zip(*seen, strict=True), strict=True):
        energies = [state.books if is_driven else judge.energy(state) for state in states]
        drift = "no ledger"
        if None not in energies:
            drift = np.abs(np.subtract(energies, energies[0])).max() / max(
                map(judge.kinetic, states)
            )
        stretch, overlap = (max(map(error, states)) for error in (judge.stretch, judge.overlap))
        target = verdict(spent.mean(), REAL_TIME if name == checkouts[0].name else None)
        yield name, spent.mean(), target, drift, stretch, f"{overlap:.1%}"


def _peers(
    make: Load, pymunk: float | None = None, box2d: float | None = None, turn: int = TURN
) -> Measurement:
    targets = {BOX2D_4: box2d, PYMUNK_1: None, PYMUNK_10: pymunk}
    return partial(beside_peers, make, targets, turn=turn)


GAS, POUR = partial(loads.gas, 2_000), partial(loads.pour, 2_000)
DEMOS = [name for name in SCENES if not name.startswith("manual")]
TABLES = (
    Table(
        "peers",
        ("engine", "ms a step", "ours over it", "target", "escapes", "energy change", "overlap"),
        {
            "gas, 10": _peers(partial(loads.gas, 10), pymunk=1, turn=200),
            "gas, 200": _peers(partial(loads.gas, 200), box2d=1, turn=50),
            "gas, 2,000": _peers(GAS, box2d=0.7),
            "gas, 10,000": _peers(partial(loads.gas, 10_000), box2d=0.4),
            "pour, 200": _peers(partial(loads.pour, 200), pymunk=1),
            "pour, 2,000": _peers(POUR, pymunk=0.2),
            "rain, 5,000": partial(
                beside_peers, partial(loads.rain, 5_000), {BOX2D_4: None, PYMUNK_1: 0.06}
            ),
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
        {name: partial(demos, [name], 1) for name in DEMOS}
        | {"together": partial(demos, DEMOS, 0.1)},
    ),
    Table(
        "mechanisms",
        ("engine", "ms a step", "target", "drift over peak kinetic energy", "rod error", "overlap"),
        {
            "double pendulum": partial(mechanism, partial(loads.chain, 2, 1.0), 60),
            "chain of 100 rods": partial(mechanism, partial(loads.chain, 100, 0.1), 10),
            "net of 1,000 springs": partial(mechanism, partial(loads.net, 25, 20), 5),
            "200 attracting balls": partial(mechanism, partial(loads.cluster, 200), 5),
            "1,000 balls in a drum": partial(mechanism, partial(loads.drum, 1_000), 8),
        },
    ),
)

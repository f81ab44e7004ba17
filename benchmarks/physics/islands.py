"""The table of piles and mechanisms, with each engine's accuracy beside its time."""

from functools import partial

from benchmarks.physics import loads
from benchmarks.physics.checkouts import Lineup
from benchmarks.physics.engines import Engine
from benchmarks.physics.measuring import Judge, milliseconds_by_turn
from benchmarks.physics.report import Rows, Table, verdict
from benchmarks.physics.stepping import REAL_TIME, SECOND, TURN, Load, rivals, targets_for
from termbounce.physics.simulation import Simulation

SETTLING = 16  # s more in which a pour comes to rest


def island(
    make: Load,
    seconds: int,
    lineup: Lineup,
    settling: int = 0,
    is_kept_awake: bool = False,
    **targets: float,
) -> Rows:
    """Timed in one run, and judged after every step of a second, so that looking costs no time."""
    scene = make()
    if scene.box or scene.bar:  # which another checkout may not have
        lineup = lineup._replace(checkouts=lineup.checkouts[:1])
    judge, timed, judged = Judge(Simulation(scene)), rivals(scene, lineup), rivals(scene, lineup)
    if is_kept_awake:
        for engine in (*timed.values(), *judged.values()):
            engine.keep_awake()
    times = milliseconds_by_turn(list(timed.values()), seconds * SECOND // TURN, TURN).mean(axis=1)
    goals = targets_for(lineup, **targets)
    for (name, engine), spent, goal in zip(judged.items(), times, goals, strict=True):
        ratio = times[0] / spent
        target = verdict(ratio, goal)
        if name == lineup.checkouts[0].name and not targets:
            target = verdict(spent, REAL_TIME)
        error, stretch, overlap = worst_errors(engine, judge, seconds * SECOND)
        engine.run(settling * SECOND)
        at_the_end = judge.overlap(engine.state())
        yield name, spent, ratio, target, error, stretch, f"{overlap:.1%}", f"{at_the_end:.1%}"


def worst_errors(engine: Engine, judge: Judge, steps: int) -> tuple[float | str, float, float]:
    """In the energy, over the most kinetic energy; in a rod's length; and the overlap."""
    energies, kinetic, stretch, overlap = [], 0.0, 0.0, 0.0
    for _ in range(steps + 1):
        state = engine.state()
        energies.append(judge.energy(state) if judge.is_lossless else state.books)
        kinetic = max(kinetic, judge.kinetic(state))
        stretch, overlap = max(stretch, judge.stretch(state)), max(overlap, judge.overlap(state))
        engine.run(1)
    if None in energies:
        return "no ledger", stretch, overlap
    error = max(abs(each - energies[0]) for each in energies)
    # What stands still has no kinetic energy to be compared with.
    return error / kinetic if kinetic > error else f"{error:.1e} J", stretch, overlap


TABLES = (
    Table(
        "islands",
        (
            *("engine", "ms a step", "ours over it", "target"),
            *("energy error", "rod or hinge error", "worst overlap", "at the end"),
        ),
        {
            "pour, 200": partial(island, partial(loads.pour, 200), 4, settling=SETTLING, box2d=1.5),
            "pour, 2,000": partial(
                island, partial(loads.pour, 2_000), 4, settling=SETTLING, box2d=1
            ),
            "drum, 1,000": partial(island, partial(loads.drum, 1_000), 8, beside=0.5),
            "double pendulum": partial(island, partial(loads.chain, 2, 1.0), 60),
            "chain of 100 rods": partial(island, partial(loads.chain, 100, 0.1), 10),
            "truss of 200 rods": partial(island, partial(loads.truss, 200), 4),
            "net of rods, 20 by 20": partial(island, partial(loads.rod_net, 20), 4),
            "net of 1,000 springs": partial(island, partial(loads.net, 25, 20), 5),
            "300 attracting balls in rings": partial(island, partial(loads.rings, 300), 4),
            "200 attracting balls in a cluster": partial(island, partial(loads.cluster, 200), 5),
            "pyramid of 210 boxes": partial(
                island, partial(loads.pyramid, 20), 4, is_kept_awake=True, box2d=1.5
            ),
            "drum of 500 boxes": partial(island, partial(loads.drum_of_boxes, 500), 8, box2d=1.5),
            "chain of 100 hinged bars": partial(
                island, partial(loads.hinged_chain, 100, 0.2), 6, box2d=1.5
            ),
        },
    ),
)

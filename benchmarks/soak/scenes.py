"""Random scenes of every mechanism, played with random keys under the laws of the physics."""

import faulthandler
import time

from benchmarks.soak.outcome import Outcome
from termbounce.physics.simulation import STEP
from tests.physics.chance import play

COLUMNS = ("scenes' seeds", "impacts", "slowest seed", "its share of real time", "CPU s")
BATCH = 100  # scenes to a row
STEPS = 600
HANG = 600  # s for one scene, after which the process ends and says where it was


def run(seeds: range) -> Outcome:
    impacts, seconds, faults = 0, {}, []
    for seed in seeds:
        faulthandler.dump_traceback_later(HANG, exit=True)
        started = time.process_time()
        try:
            impacts += play(seed, STEPS).ledger.collisions
        except Exception as error:
            faults.append(f"seed {seed}: {error!r}")
        seconds[seed] = time.process_time() - started
    faulthandler.cancel_dump_traceback_later()
    slowest = max(seconds, key=seconds.get)
    share = seconds[slowest] / (1.5 * STEPS * STEP)  # the second half is played twice
    figures = f"{impacts:,}", str(slowest), f"{share:.0%}", f"{sum(seconds.values()):.0f}"
    return Outcome((f"{seeds[0]} to {seeds[-1]}", *figures), faults)

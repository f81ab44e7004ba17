"""`termbounce check`: whether each scene would run, and what in it would not do as expected."""

from termbounce.commands.endings import EXIT_BAD_INPUT, complain
from termbounce.commands.output import write_line
from termbounce.commands.setup import Setup
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import REPEATED_TABLES
from termbounce.text import path_text


def check(scenes: list[str], overrides: list[str]) -> int:
    status = 0
    for name in scenes:
        try:
            setup = Setup.read(name, overrides)
            simulation = setup.simulation()  # only placing a swarm shows that it fits
        except SceneError as error:
            is_named = len(scenes) == 1 or not overrides or error.line
            complain(error if is_named else f"{path_text(name)}: {error}")
            status = EXIT_BAD_INPUT
        else:
            write_line(f"{path_text(name)}: ok ({_contents(simulation)})")
            setup.warn(simulation.scene)
    return status


def _contents(simulation: Simulation) -> str:
    counts = {kind: len(getattr(simulation.scene, kind)) for kind in REPEATED_TABLES}
    in_swarms = sum(swarm.count for swarm in simulation.scene.swarm)
    counts |= {"ball": counts["ball"] + in_swarms, "swarm": 0}
    plurals = {kind: f"{kind}s" for kind in counts} | {"box": "boxes"}
    parts = [f"{n:,} {plurals[kind] if n > 1 else kind}" for kind, n in counts.items() if n]
    return ", ".join(parts) or "empty"

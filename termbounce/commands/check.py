"""`termbounce check`: whether each scene would run."""

from termbounce.commands.endings import EXIT_BAD_INPUT, complain
from termbounce.commands.output import write_line
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import errors_in, load, locate
from termbounce.text import path_text


def check(scenes: list[str]) -> int:
    status = 0
    for name in scenes:
        try:
            path = locate(name)
            with errors_in(path):
                simulation = Simulation(load(path))  # only placing a swarm shows that it fits
        except SceneError as error:
            complain(error)
            status = EXIT_BAD_INPUT
        else:
            write_line(f"{path_text(name)}: ok ({_contents(simulation)})")
    return status


def _contents(simulation: Simulation) -> str:
    scene = simulation.scene
    counts = {
        "ball": len(simulation.balls),
        "wall": len(scene.wall),
        "peg": len(scene.peg),
        "emitter": len(scene.emitter),
        "drain": len(scene.drain),
    }
    parts = [f"{count:,} {thing}{'s' * (count > 1)}" for thing, count in counts.items() if count]
    return ", ".join(parts) or "empty"

"""The scene that a command is given, with the changes that its options ask for."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from termbounce.commands.endings import complain
from termbounce.physics.simulation import Simulation
from termbounce.scene.advice import warnings
from termbounce.scene.errors import SceneError, shortened
from termbounce.scene.loading import load, locate, located
from termbounce.scene.overrides import Override, overridden, parse_override
from termbounce.scene.schema import Scene


class Setup(NamedTuple):
    path: Path
    scene: Scene  # as written
    overrides: tuple[Override, ...]

    @classmethod
    def read(cls, name: str, overrides: Sequence[str], seed: int | None = None) -> Self:
        path = locate(name)
        texts = [*overrides] if seed is None else [*overrides, f"world.seed={seed}"]
        return cls(path, load(path), tuple(map(parse_override, texts)))

    def simulation(self, variant: Sequence[Override] = ()) -> Simulation:
        """Raises `SceneError` if an override is no good, or a swarm does not fit."""
        overrides = (*self.overrides, *variant)
        scene = overridden(self.scene, overrides)
        try:
            return Simulation(scene)
        except SceneError as error:
            located(error, self.path)
            if overrides:
                error.source += f" with {shortened(', '.join(map(str, variant or overrides)))}"
            raise

    def warn(self, scene: Scene) -> None:
        """Point out the values that do nothing in the scene as it will run."""
        for warning in warnings(scene):
            complain(f"warning: {located(warning, self.path)}")

"""The params of a scene that have a range."""

from typing import NamedTuple

from termbounce.scene.schema import Scene


class Slider(NamedTuple):
    name: str
    value: float
    low: float
    high: float
    step: float
    unit: str


def sliders_of(scene: Scene) -> list[Slider]:
    return []

"""The names and colours of balls, each stored once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from termbounce.scene.schema import BodyTraits


class Label(NamedTuple):
    name: str
    color: str | None  # None for the palette's


class Labels(list[Label]):
    def __init__(self) -> None:
        self._numbers: dict[Label, int] = {}

    def numbers_for(self, traits: Sequence[BodyTraits]) -> list[int]:
        """Where in the list each one's label is, after adding those that are new."""
        labels = [Label(each.name, each.color) for each in traits]
        for label in labels:
            if self._numbers.setdefault(label, len(self)) == len(self):
                self.append(label)
        return [self._numbers[label] for label in labels]

    def copy(self) -> Self:
        twin = type(self)()
        twin.extend(self)
        twin._numbers |= self._numbers
        return twin

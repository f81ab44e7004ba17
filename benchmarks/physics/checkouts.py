"""Two versions of termbounce cannot share a process, so each checkout gets one of its own.

Nothing here may import termbounce: the new process reads this file before it knows which to use.
"""

import multiprocessing
import operator
import sys
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parents[2]


class Checkout(BaseManager):
    """`create(kind, *arguments)` makes an object in that process, and returns a proxy for it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(ctx=multiprocessing.get_context("spawn"))
        self.folder = folder.resolve()
        self.name = "termbounce" if self.folder == HERE else f"termbounce in {self.folder.name}"
        self.start(_import_from, (self.folder,))


Checkout.register("create", operator.call)


class Lineup(NamedTuple):
    """Who is measured."""

    checkouts: list[Checkout]  # this one comes first
    peers: list[str]


def _import_from(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    if "termbounce" in sys.modules:
        raise ImportError("termbounce was imported before its checkout was chosen")

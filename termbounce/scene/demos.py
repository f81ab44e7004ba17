"""The index of the demo scenes that are installed with termbounce."""

import os
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(str(files("termbounce.demo_scenes"))).resolve()
DEFAULT_DEMO = "welcome"


class Demo(NamedTuple):
    name: str
    title: str
    description: str
    path: Path


def demo_paths() -> dict[str, Path]:
    """Each demo's file by its name: the default first, then in alphabetical order."""
    paths = sorted(FOLDER.glob("*.toml"), key=lambda path: (path.stem != DEFAULT_DEMO, path.stem))
    return {path.stem: path for path in paths}


def demos() -> list[Demo]:
    """Every demo with its title and description, in the order of `demo_paths`."""
    return [_described(name, path) for name, path in demo_paths().items()]


def _described(name: str, path: Path) -> Demo:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    return Demo(name, data["title"], data["description"], path)


def is_demo(path: Path) -> bool:
    """Whether `path` lies among the installed demos, where nothing may be written."""
    real = Path(os.path.realpath(path))  # Path.resolve raises on a loop of links
    return real.is_relative_to(FOLDER)

"""The index of the demo scenes that are installed with termbounce."""

import os
import tomllib
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

# Not through importlib.resources, which is slow to import.
FOLDER = Path(import_module("termbounce.demo_scenes").__path__[0]).resolve()
DEFAULT_DEMO = "welcome"

# Demos are offered in this order.
TOPICS = {
    "Bouncing": ("welcome", "edges", "four-steps", "tunnelling", "friction", "projectile"),
    "Collisions": ("cradle", "billiards", "ballistic", "pi"),
    "Slopes and rolling": (
        "slopes",
        "incline",
        "rolling",
        "race",
        "brachistochrone",
        "loop",
        "coaster",
    ),
    "Standing and falling": ("ladder", "seesaw", "dominoes", "tower", "bridge", "cloth"),
    "Pendulums and springs": ("pendulum", "chaos", "springs", "resonance", "atwood"),
    "Orbits": ("orbits", "solar-system", "figure-eight"),
    "Crowds": ("gas", "piston", "galton", "fountain", "pile", "hourglass", "drum"),
    "Games": ("pinball", "breakout"),
}


class Demo(NamedTuple):
    name: str
    title: str
    description: str
    path: Path
    topic: str = ""


def demo_paths() -> dict[str, Path]:
    """Each demo's file by its name: topic by topic, the default first."""
    return {name: FOLDER / f"{name}.toml" for names in TOPICS.values() for name in names}


def demos() -> list[Demo]:
    """Every demo with its title and description, in the order of `demo_paths`."""
    return [_described(name, path) for name, path in demo_paths().items()]


def _described(name: str, path: Path) -> Demo:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    topic = next(topic for topic, names in TOPICS.items() if name in names)
    return Demo(name, data["title"], data["description"], path, topic)


def is_demo(path: Path) -> bool:
    """Whether `path` lies among the installed demos, where nothing may be written."""
    real = Path(os.path.realpath(path))  # Path.resolve raises on a loop of links
    return real.is_relative_to(FOLDER)

"""A second opinion: short, orderly scenes of rigid bodies, beside pymunk at a tiny step."""

from functools import partial
from typing import Any

import numpy as np

from benchmarks.physics.checkouts import Lineup
from benchmarks.physics.peers import Pymunk
from benchmarks.physics.report import Rows, Table, verdict
from benchmarks.physics.stepping import SECOND, started
from termbounce import load
from termbounce.physics.simulation import Simulation

SUBSTEPS = 2_000
AGREEMENT = 0.01  # m


def apart(
    tables: dict[str, Any], material: dict[str, float], seconds: float, lineup: Lineup
) -> Rows:
    """The most by which any point of any body differs, at any step."""
    bodies = {kind: [each | material for each in tables[kind]] for kind in tables.keys() & SHAPES}
    scene = load(tables | bodies)
    start = Simulation(scene)
    ours, theirs = started(scene, lineup.checkouts[0]), Pymunk(start, SUBSTEPS, slop=1e-5)
    worst = 0.0
    for _ in range(round(seconds * SECOND)):
        ours.run(1), theirs.run(1)
        one, other = ours.state(), theirs.state()
        turned = start.balls.radius * np.abs(one.angle - other.angle)
        worst = max(worst, (np.abs(one.position - other.position) + turned).max())
    travel = np.abs(one.position - start.balls.position).max()
    yield seconds, travel, worst, verdict(worst, AGREEMENT)


SHAPES = {"ball", "box", "bar", "polygon"}
SMOOTH, ROUGH = {"restitution": 1, "friction": 0}, {"restitution": 0, "friction": 0.5}
SCENES = {
    "a spinning box bounces": (
        {
            "box": [
                {
                    "position": [4, 2],
                    "size": [1.2, 0.6],
                    "rotation": 25,
                    "velocity": [2, 0],
                    "spin": 1,
                }
            ]
        },
        SMOOTH,
        1.5,
    ),
    "a bar meets a triangle": (
        {
            "world": {"gravity": [0, 0]},
            "bar": [
                {"points": [[6, 3.4], [6.3, 5]], "thickness": 0.1, "velocity": [3, 0], "mass": 1}
            ],
            "polygon": [{"points": [[8, 4.6], [9, 4], [9, 5.2]], "mass": 2}],
        },
        SMOOTH,
        1.5,
    ),
    "a box lands on a corner and falls flat": (
        {"box": [{"position": [4, 1.5], "size": [1.2, 0.6], "rotation": 30, "velocity": [2, 0]}]},
        ROUGH,
        1.5,
    ),
    "a ladder slips": (
        {"bar": [{"points": [[0.05, 2.05], [3.5, 0.05]], "thickness": 0.1, "mass": 5}]},
        ROUGH,
        1,
    ),
    "a box slides off a table": (
        {
            "wall": [{"points": [[1, 4], [5, 4]]}],
            "box": [{"position": [4, 4.2], "size": [1, 0.4], "velocity": [3.4, 0]}],
        },
        ROUGH,
        1.2,
    ),
    "two hinged bars swing": (
        {
            "bar": [
                {"name": "upper", "points": [[8, 6], [10, 6]], "mass": 2},
                {"name": "lower", "points": [[10, 6], [11, 7]], "mass": 1},
            ],
            "joint": [
                {"bodies": ["upper"], "position": [8, 6]},
                {"bodies": ["lower", "upper"], "position": [10, 6]},
            ],
        },
        SMOOTH,
        2,
    ),
}
TABLES = (
    Table(
        "opinion",
        ("seconds", "farthest moved, m", "most apart from pymunk, m", "target"),
        {name: partial(apart, *scene) for name, scene in SCENES.items()},
    ),
)

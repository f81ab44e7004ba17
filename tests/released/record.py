"""Writes starts.json from whichever termbounce is imported. It was run with version 1.0.0.

Recording again with later code would defeat its purpose; only add the scenes of a new release.
"""

import json
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import termbounce

HERE = Path(__file__).parent
SCENES = {path.stem: path for path in sorted((HERE / "scenes").glob("*.toml"))}
OTHER_SEED = 7
ORDERLY = {
    "brachistochrone",
    "cradle",
    "edges",
    "friction",
    "pi",
    "rolling",
    "slopes",
    "tunnelling",
}
COURSE_STEPS = 90


def summary(world):
    """Each ball has a weight of its own, so a change in any ball or in their order shows."""
    sample = world.sample()
    balls = sample.pop("balls")
    weights = 2 + np.cos([ball["id"] for ball in balls])
    columns = [[*b["position"], *b["velocity"], b["spin"], b["radius"], b["mass"]] for b in balls]
    return {
        "count": sample["count"],
        "names": list(dict.fromkeys(ball["name"] for ball in balls)),
        "drains": list(sample["drained"]),
        "figures": [*sample["gravity"], *(weights @ np.reshape(columns, (-1, 7))).tolist()],
    }


def start(name, seed=None):
    scene = termbounce.load(SCENES[name])
    if seed is not None:
        scene = replace(scene, world=replace(scene.world, seed=seed))
    return summary(termbounce.World(scene))


def course(name):
    scene = termbounce.load(SCENES[name])
    if name == "slopes":  # the changelog's upgrade step
        balls = tuple(replace(ball, rolling_resistance=0.01) for ball in scene.ball)
        scene = replace(scene, ball=balls)
    world = termbounce.World(scene)
    for _ in range(COURSE_STEPS):
        world.step()
    return world.positions.round(6).tolist()


if __name__ == "__main__":
    records = {name: start(name) for name in SCENES}
    for name, record in records.items():
        if (reseeded := start(name, OTHER_SEED)) != record:
            record["reseeded"] = reseeded["figures"]
        if name in ORDERLY:
            record["course"] = course(name)
    lines = (f"{json.dumps(name)}: {json.dumps(record)}" for name, record in records.items())
    (HERE / "starts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

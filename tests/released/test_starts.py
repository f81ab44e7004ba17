"""The scene files of version 1.0.0, frozen here, start and run as they did in it."""

import json
import math

import numpy as np
import pytest
from pytest import approx

from termbounce import load
from tests.released.record import HERE, ORDERLY, OTHER_SEED, SCENES, course, start

# A dense swarm lies on a lattice whose gap was 1e-7 m, and now goes by the radius.
TOLERANCES = {"hourglass": 1e-6}
RECORDS = json.loads((HERE / "starts.json").read_text())


def test_every_recorded_scene_is_still_here():
    assert SCENES.keys() == RECORDS.keys()


@pytest.mark.parametrize("name", RECORDS)
def test_a_scene_loads_to_the_same_start(name):
    record, now = RECORDS[name], start(name)
    if name == "brachistochrone":  # a ball typed a little into the curve's second segment
        way_out = complex(0.022989, 0.000512) / math.hypot(0.022989, 0.000512)
        move = (2 + math.cos(1)) * 0.35 * (1 - way_out.real) * way_out
        now["figures"][2] -= move.real
        now["figures"][3] -= move.imag
    assert now.pop("figures") == approx(
        record["figures"], rel=TOLERANCES.get(name, 1e-12), abs=1e-12
    )
    assert now.items() <= record.items()


@pytest.mark.parametrize("name", [name for name in RECORDS if "reseeded" in RECORDS[name]])
def test_another_seed_gives_the_same_other_start(name):
    assert start(name, OTHER_SEED)["figures"] == approx(
        RECORDS[name]["reseeded"], rel=TOLERANCES.get(name, 1e-12)
    )


@pytest.mark.parametrize("name", sorted(ORDERLY))
def test_an_orderly_scene_runs_the_same_course(name):
    """To a centimetre, since 1.0.0 was itself approximate where a ball lands or starts to roll."""
    assert np.array(course(name)) == approx(np.array(RECORDS[name]["course"]), abs=0.01)


@pytest.mark.parametrize("name", [name for name in RECORDS if not name.startswith("manual-")])
def test_a_demo_keeps_its_name(name):
    assert load(name).title

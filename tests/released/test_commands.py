"""The commands, options, JSON fields and CSV columns that version 1.0.0 documented."""

import json

import pytest
from pytest import approx

from termbounce.cli import main
from tests.released.record import SCENES
from tests.released.test_starts import RECORDS

RAMP = SCENES["manual-ramp"]
FIRST_SAMPLE = {
    "t": 0.0,
    "count": 1,
    "gravity": [0.0, -1.62],
    "kinetic": 0.0,
    "potential": 12.96,
    "energy": 12.96,
    "lost": 0.0,
    "added": 0.0,
    "momentum": [0.0, 0.0],
    "collisions": 0,
    "tunnelled": 0,
    "asleep": 0,
    "drained": {"cup": 0},
}
FIRST_BALL = {
    "id": 0,
    "name": "first",
    "position": [2.0, 8.0],
    "velocity": [0.0, 0.0],
    "spin": 0.0,
    "radius": 0.25,
    "mass": 1.0,
}


@pytest.fixture
def output(capsys):
    def lines(*words):
        assert main([str(word) for word in words]) == 0
        return capsys.readouterr().out.splitlines()

    return lines


def test_a_line_of_json_has_every_field(output):
    (sample,) = map(json.loads, output("run", RAMP, "--seconds", 0))
    (ball,) = sample["balls"]
    assert sample.items() >= FIRST_SAMPLE.items()
    assert ball.items() >= FIRST_BALL.items()


def test_the_columns_of_balls_are_exactly_the_same(output):
    assert output("run", RAMP, "--seconds", 0, "--format", "csv") == [
        "t,id,name,x,y,vx,vy,spin,radius,mass",
        "0.0,0,first,2.0,8.0,0.0,0.0,0.0,0.25,1.0",
    ]


@pytest.mark.parametrize("name", RECORDS)
def test_the_columns_of_totals_are_exactly_the_same(output, name):
    heading, _ = output("run", SCENES[name], "--seconds", 0, "--format", "CSV", "--no-balls")
    totals = "t,count,gravity_x,gravity_y,kinetic,potential,energy,lost,added,momentum_x,momentum_y"
    drains = (f"drained_{drain}" for drain in RECORDS[name]["drains"])
    assert heading == ",".join([totals, "collisions,tunnelled,asleep", *drains])


def test_the_table(output):
    assert output("run", RAMP, "--seconds", 1, "--every", 1, "--format", "table") == [
        "     t s id name       x m      y m   vx m/s   vy m/s    speed     spin",
        "   0.000  0 first    2.000    8.000    0.000    0.000    0.000    0.000",
        "   1.000  0 first    2.000    7.190    0.000   -1.620    1.620    0.000",
    ]


def test_run_samples_ten_seconds_ten_times_a_second(output):
    samples = list(map(json.loads, output("run", RAMP, "--no-balls")))
    assert [sample["t"] for sample in samples] == approx([n / 10 for n in range(101)])
    assert "balls" not in samples[0]


def test_the_options_of_run(output):
    options = "--seconds 0.05 --rate 100 --every 0.02 --format jsonl --realtime --seed 0"
    lines = output("run", SCENES["welcome"], *options.split())
    assert [json.loads(line)["t"] for line in lines] == [0, 0.02, 0.04, 0.05]
    assert output("run", SCENES["welcome"], "--seconds", 0, "--seed", 1) != lines[:1]


def test_scenes_lists_each_demo_with_its_name_first(output):
    listed = {line.split()[0] for line in output("scenes")}
    assert listed >= {name for name in SCENES if not name.startswith("manual-")}


def test_check_passes_every_file_and_fails_a_bad_one(output, tmp_path):
    assert sum(": ok" in line for line in output("check", *SCENES.values())) == len(SCENES)
    (bad := tmp_path / "bad.toml").write_text("[[ball]]\nraduis = 1\n")
    assert main(["check", str(bad)]) == main(["run", str(bad)]) == 2

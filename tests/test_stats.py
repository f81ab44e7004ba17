import json
import os
import subprocess
import sys
from queue import Queue

import pytest

from termbounce.physics.simulation import Simulation
from termbounce.samples import json_line
from termbounce.scene.loading import parse
from termbounce.stats import StatsWriter, stats_sample

PATIENCE = 60  # s; only a failing test waits this long


@pytest.fixture(scope="module")
def simulation():
    return Simulation(parse("[[swarm]]\ncount = 50\nradius = 0.1"))


@pytest.fixture
def faults():
    return Queue()


def write_lines(path, simulation, faults, count=3):
    writer = StatsWriter(path, faults.put)
    for _ in range(count):
        writer.write(simulation, paused=False)
    writer.close(PATIENCE)


@pytest.mark.parametrize(
    ("selected", "listed"),
    [(None, range(20)), (7, range(20)), (42, [*range(19), 42]), (999, range(20))],
)
def test_twenty_balls_are_listed_with_the_selected_one(simulation, selected, listed):
    state = json.loads(json_line(stats_sample(simulation, paused=True, selected=selected)))
    assert [ball["id"] for ball in state["balls"]] == list(listed)
    assert (state["count"], state["paused"]) == (50, True)
    assert state.get("selected") == (selected if selected in listed else None)


def test_an_empty_world_has_a_line_too():
    assert stats_sample(Simulation(parse("")), paused=False, selected=0).balls == []


def test_a_repeated_line_differs_only_in_its_time(tmp_path, simulation, faults):
    writer = StatsWriter(tmp_path / "stats", faults.put)
    writer.write(simulation, paused=False)
    writer.repeat(2.5)
    writer.close(PATIENCE)
    first, second = map(json.loads, (tmp_path / "stats").read_text().splitlines())
    assert (first["t"], second) == (0, first | {"t": 2.5})


def test_lines_are_appended_whole_even_after_half_a_line(tmp_path, simulation, faults):
    path = tmp_path / "stats"
    path.write_text('{"t": 0.')
    write_lines(path, simulation, faults)
    write_lines(path, simulation, faults)
    kept, *lines = path.read_text().splitlines()
    assert kept == '{"t": 0.'
    assert [json.loads(line)["count"] for line in lines] == [50] * 6
    assert faults.empty()


@pytest.mark.parametrize(
    ("target", "reason"),
    [("absent/stats", "no such file"), (".", "is a directory"), ("fifo", "nothing is reading")],
)
def test_a_bad_target_is_reported_once(tmp_path, simulation, faults, target, reason):
    os.mkfifo(tmp_path / "fifo")
    write_lines(tmp_path / target, simulation, faults)
    assert reason in faults.get_nowait()
    assert faults.empty()


def test_a_late_reader_gets_the_next_line(tmp_path, simulation, faults):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    writer = StatsWriter(path, faults.put)
    writer.write(simulation, paused=False)
    faults.get(timeout=PATIENCE)
    with os.fdopen(os.open(path, os.O_RDWR), "rb") as reader:
        writer.write(simulation, paused=True)
        assert json.loads(reader.readline())["paused"]  # flushed: the writer is still open
    writer.close()


def test_a_reader_that_stops_reading_holds_nothing_up(tmp_path, simulation, faults):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDWR), "rb"):
        writer = StatsWriter(path, faults.put)
        for _ in range(500):  # far more than a pipe holds
            writer.write(simulation, paused=False)
        writer.close(wait=0)
        assert "not taking any more" in faults.get_nowait()
    writer.close(PATIENCE)
    assert faults.empty()


def test_a_disk_that_fills_in_mid_line_is_left_with_whole_lines(tmp_path):
    program = """
import pathlib, resource
from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Scene
from termbounce.stats import StatsWriter

simulation, writer = Simulation(Scene()), StatsWriter(pathlib.Path("stats"), print)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
for _ in range(20):
    writer.write(simulation, paused=False)
writer.close(60)
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert said == "Stats are not reaching stats: file too large.\n"
    lines = (tmp_path / "stats").read_text().splitlines(keepends=True)
    assert lines
    assert all(line.endswith("\n") and json.loads(line) for line in lines)

import json
import os
import subprocess
import sys
import time
from queue import Queue

import pytest

from termbounce.options import UsageError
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


def lines_of(path):
    whole = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(line) for line in whole]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def write_lines(path, simulation, faults, count=3):
    writer = StatsWriter(path, faults.put)
    for _ in range(count):
        writer.write(simulation, "gas", paused=False)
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


def test_a_repeated_line_of_a_world_at_rest_is_what_a_new_one_would_be(tmp_path, faults):
    resting = Simulation(parse("[[ball]]\nposition = [8, 0.25]"))
    while not resting.is_still:
        resting.step()
    writer = StatsWriter(tmp_path / "stats", faults.put)
    writer.write(resting, "gas", paused=False)
    resting.wait(150)
    writer.repeat(resting)
    writer.write(resting, "gas", paused=False)
    writer.close(PATIENCE)
    first, repeated, new = lines_of(tmp_path / "stats")
    assert repeated["t"] == pytest.approx(first["t"] + 2.5)
    assert repeated == new | {"timestamp": repeated["timestamp"]}


def test_each_line_has_the_wall_clocks_time(tmp_path, simulation, faults):
    start = time.time()
    write_lines(tmp_path / "stats", simulation, faults)
    stamps = [line["timestamp"] for line in lines_of(tmp_path / "stats")]
    assert start - 0.001 <= stamps[0] <= stamps[1] <= stamps[2] <= time.time() + 0.001


@pytest.mark.parametrize("fate", ["renamed", "renamed and made anew", "deleted", "emptied"])
def test_lines_follow_the_name(tmp_path, simulation, faults, fate):
    path, rotated = tmp_path / "stats", tmp_path / "stats.1"
    writer = StatsWriter(path, faults.put)
    writer.write(simulation, "gas", paused=False, selected=1)
    wait_until(lambda: lines_of(path))
    if fate == "emptied":
        os.truncate(path, 0)
    elif fate == "deleted":
        path.unlink()
    else:
        path.rename(rotated)
        if fate != "renamed":
            path.touch()
    writer.write(simulation, "gas", paused=False, selected=2)
    writer.close(PATIENCE)
    assert lines_of(path)[-1]["selected"] == 2
    assert 2 not in [line["selected"] for line in lines_of(rotated)]
    assert faults.empty()


def test_with_no_new_line_the_file_is_kept_fresh_and_is_made_again(
    tmp_path, simulation, faults, monkeypatch
):
    monkeypatch.setattr("termbounce.stats.HEARTBEAT", 0.01)
    path = tmp_path / "stats"
    writer = StatsWriter(path, faults.put)
    writer.write(simulation, "gas", paused=True)
    lines = wait_until(lambda: lines_of(path))
    os.utime(path, (0, 0))
    wait_until(lambda: path.stat().st_mtime > 0)
    assert lines_of(path) == lines
    path.unlink()
    assert wait_until(lambda: lines_of(path)) == lines
    writer.close(PATIENCE)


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
    writer.write(simulation, "gas", paused=False)
    faults.get(timeout=PATIENCE)
    with os.fdopen(os.open(path, os.O_RDWR), "rb") as reader:
        writer.write(simulation, "gas", paused=True)
        # Flushed: the writer is still open. The line that was missed may come first.
        assert any(json.loads(reader.readline())["paused"] for _ in range(2))
    writer.close()


def test_a_reader_that_stops_reading_holds_nothing_up(tmp_path, simulation, faults):
    path = tmp_path / "fifo"
    os.mkfifo(path)
    with os.fdopen(os.open(path, os.O_RDWR), "rb"):
        writer = StatsWriter(path, faults.put)
        for _ in range(500):  # far more than a pipe holds
            writer.write(simulation, "gas", paused=False)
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
    writer.write(simulation, "gas", paused=False)
writer.close(60)
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert said == "Stats are not reaching stats: file too large.\n"
    lines = (tmp_path / "stats").read_text().splitlines(keepends=True)
    assert lines
    assert all(line.endswith("\n") and json.loads(line) for line in lines)


@pytest.mark.parametrize("content", ["[[ball]]\n", "t,id\r\n0,1\r\n", '{"t": 1}\n', "\n", "\0\xff"])
def test_a_file_that_holds_something_else_is_refused_and_left_alone(tmp_path, faults, content):
    path = tmp_path / "results"
    path.write_bytes(content.encode("latin-1"))
    with pytest.raises(UsageError, match="something other than samples"):
        StatsWriter(path, faults.put)
    assert path.read_bytes() == content.encode("latin-1")


def test_nor_is_one_written_to_that_takes_the_name_later(tmp_path, simulation, faults):
    path, table = tmp_path / "stats", tmp_path / "table"
    writer = StatsWriter(path, faults.put)
    table.write_text("t,id\n")
    table.replace(path)
    writer.write(simulation, "gas", paused=False)
    writer.close(PATIENCE)
    assert "something other than samples" in faults.get_nowait()
    assert path.read_text() == "t,id\n"


def test_a_second_writer_is_refused_until_the_first_has_gone(tmp_path, simulation, faults):
    path = tmp_path / "stats"
    first = StatsWriter(path, faults.put)
    with pytest.raises(UsageError, match="another termbounce"):
        StatsWriter(path, faults.put)
    first.close(PATIENCE)
    write_lines(path, simulation, faults, count=1)
    assert [line["scene"] for line in lines_of(path)] == ["gas"]

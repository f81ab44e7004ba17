import csv
import io
import json
import math
import multiprocessing
import os
import signal
import time
from itertools import product

import pytest
from pytest import approx

from termbounce.commands.workers import WorkerLostError, Workers
from tests.commands.terminal import PATIENCE, Terminal

SHOT = """
[world]
size = [50, 25]

[[ball]]
name = "e=0.8"
position = [1, 0.25]
speed = 20
"""


def test_range_against_angle_is_one_command(termbounce, scene_file):
    sweeps = "--sweep", "ball.1.speed=[10, 20]", "--sweep", "ball.1.angle=15:75:15"
    status, out, err = termbounce("run", scene_file(SHOT), *sweeps, "--events", "--until", "impact")
    assert (status, err) == (0, "")
    assert [(line["sweep"], line["position"][0]) for line in map(json.loads, out.splitlines())] == [
        (
            {"ball.1.speed": speed, "ball.1.angle": angle},
            approx(1 + speed**2 * math.sin(math.radians(2 * angle)) / 9.81, abs=1e-8),
        )
        for speed, angle in product((10, 20), (15, 30, 45, 60, 75))
    ]


def test_each_run_is_what_set_gives(termbounce):
    command = "run", "gas", "--seconds", 0.2, "--format", "csv"
    swept = termbounce(*command, "--seed", 9, "--sweep", "world.seed=1:3:1").out.splitlines()
    alone = {seed: termbounce(*command, "--seed", seed).out.splitlines() for seed in (1, 2, 3)}
    assert swept[0] == f"world.seed,{alone[1][0]}"
    assert swept[1:] == [f"{seed},{row}" for seed, rows in alone.items() for row in rows[1:]]


def test_paths_and_values_of_any_kind_are_one_inert_cell_each(termbounce, scene_file):
    sweeps = 'ball."e=0.8".rolls=[false]', "world.gravity=[[0, -1]]", 'title=["=я"]'
    words = [word for sweep in sweeps for word in ("--sweep", sweep)]
    command = "run", scene_file(SHOT), "--seconds", 0, *words, "--format"
    text = termbounce(*command, "csv").out
    assert text.startswith("\ufeff")
    header, row = csv.reader(io.StringIO(text[1:]))
    assert header[:4] == ['ball."e=0.8".rolls', "world.gravity", "title", "t"]
    assert row[:4] == ["false", "[0,-1]", "'=я", "0.0"]
    heading, line = termbounce(*command, "table").out.splitlines()
    assert line.split()[:4] == ["false", "[0,-1]", "=я", "0.000"]
    assert len(heading) == len(line)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--sweep ball.1.restitution=0.5:1.5:0.5", "1.5 is out of range"),
        ("--sweep swarm.1.count=[1,9000]", "with swarm.1.count=9000"),
        ("--sweep ball.1.name=['a','b'] --until a", 'named "a"'),
        ("--sweep drain.1.name=['a','b'] --no-balls", "share their columns"),
        ("--sweep ball.1.mass=[]", "no values"),
        ("--sweep ball.1.mass=1:1e9:1", "too many"),
        ("--sweep ball.1.mas=[1]", "Did you mean ball.1.mass?"),
        ("--sweep ball.1.mass=[1] --realtime", "not allowed with"),
    ],
)
def test_a_bad_variant_is_refused_before_any_runs(termbounce, scene_file, options, phrase):
    path = scene_file(f"{SHOT}[[swarm]]\ncount = 1\n[[drain]]\nregion = [[8, 8], [9, 9]]")
    status, out, err = termbounce("run", path, "--format", "csv", *options.split())
    assert (status, out) == (2, "")
    assert phrase in err


def test_an_interval_that_a_later_run_cannot_keep_is_owned_up_to(termbounce, scene_file):
    words = "--sweep", "world.time_scale=[1, 90, 120]", "--seconds", 1, "--every", 1
    status, _, err = termbounce("run", scene_file(SHOT), *words)
    assert (status, err.count("\n")) == (0, 1)
    assert "time_scale=90: --every 1 is rounded to 1.5 s" in err
    assert "1 more" in err


def test_runs_that_never_reach_until_are_owned_up_to_once(termbounce, scene_file):
    words = "--sweep", "ball.1.angle=[10, 60, 90]", "--events", "--until", "impact", "--seconds", 1
    status, out, err = termbounce("run", scene_file(SHOT), *words)
    assert (status, out.count("\n"), err.count("\n")) == (0, 1, 1)
    assert "ball.1.angle=60" in err
    assert "1 more" in err


def test_a_sweep_works_where_processes_are_spawned(termbounce, monkeypatch):
    """As on macOS: all that a worker needs must survive pickling, and so must its refusal."""
    words = "run", "slopes", "--seconds", "1", "--format", "csv", "--sweep"
    sweeps = "ball.1.mass=[1,2]", "ball.1.mass=[1,-2]"
    usual = [termbounce(*words, sweep) for sweep in sweeps]
    assert [outcome.status for outcome in usual] == [0, 2]
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    assert [termbounce(*words, sweep) for sweep in sweeps] == usual


def slow_first(number, outbox):
    time.sleep(0.2 * (number == 0))
    for _ in range(400):
        outbox.put(b"%1000d\n" % number)


def test_output_keeps_its_order_when_later_jobs_end_first(monkeypatch):
    monkeypatch.setattr("termbounce.commands.workers.cores", lambda: 3)
    with Workers(slow_first, 20) as workers:
        lines = b"".join(workers.outputs()).splitlines()
    assert list(map(int, lines)) == [number for number in range(20) for _ in range(400)]


def die(number, _):
    os._exit(number)


def test_a_worker_that_dies_is_noticed():
    with Workers(die, 2) as workers, pytest.raises(WorkerLostError):
        list(workers.outputs())


ENDLESS = "run", "gas", "--seconds", "1e6", "--every", "1e6", "--sweep", "world.seed=1:4:1"


@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), 130),
        (lambda process: process.kill(), -signal.SIGKILL),
    ],
)
def test_no_worker_outlives_a_sweep(start, end, status):
    process = start(*ENDLESS, start_new_session=True)
    assert json.loads(process.stdout.readline())["sweep"] == {"world.seed": 1}
    end(process)
    # The workers share these pipes, which end only when the last of them has gone.
    assert process.communicate(timeout=PATIENCE) == (b"", b"")
    assert process.returncode == status


def test_a_sweep_shows_its_progress(start):
    with Terminal() as terminal:
        start(*ENDLESS, stderr=terminal.slave, env=terminal.environment)
        terminal.wait_for("0 of 4 runs done")


def process_id(_, outbox):
    outbox.put(b"%d\n" % os.getpid())


@pytest.mark.parametrize("jobs", [1, 3])
def test_jobs_says_how_many_processes_there_are(jobs):
    with Workers(process_id, 6, jobs) as workers:
        assert len(set(b"".join(workers.outputs()).split())) == jobs


def test_an_interrupt_while_the_workers_start_is_not_lost(monkeypatch):
    started = []

    class Interrupted(multiprocessing.get_context("fork").Process):
        def start(self):
            signal.raise_signal(signal.SIGINT)
            super().start()
            started.append(self)

    monkeypatch.setattr(multiprocessing, "Process", Interrupted)
    with pytest.raises(KeyboardInterrupt), Workers(process_id, 2, 2):
        pass
    assert [process.is_alive() for process in started] == [False]

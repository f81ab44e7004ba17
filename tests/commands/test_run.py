import csv
import io
import json
import os
import select
import signal
import time

import pandas as pd
import pytest
from pytest import approx

from termbounce.commands.table_format import figure
from tests.commands.terminal import PATIENCE, Terminal

DROP = """
[[ball]]
name = "first"
position = [3, 8]

[[drain]]
name = "left"
region = [[0, 0], [2, 0.5]]
"""
AWKWARD_NAMES = ["=1+1", " @x", "-2", 'a,"b"', "a;=1", "[/b]", "\x1b[2J\x9b", "a\nb", "Мяч 球"]


def balls_named(names):
    return "".join(
        f"[[ball]]\nname = {json.dumps(name)}\nposition = [{x}, 5]\n"
        for x, name in enumerate(names, start=1)
    )


def samples(outcome):
    assert (outcome.status, outcome.err) == (0, "")
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_a_sample_holds_free_fall(termbounce, scene_file):
    state = samples(termbounce("run", scene_file(DROP), "--seconds", 0.1))[-1]
    fall, speed = 9.81 * 0.1**2 / 2, 9.81 * 0.1
    ball = {"id": 0, "name": "first", "spin": 0, "radius": 0.25, "mass": 1}
    ball |= {"shape": "ball", "rotation": 0, "acceleration": [0, -9.81]}
    assert state == {
        "t": 0.1,
        "count": 1,
        "gravity": [0, -9.81],
        "kinetic": approx(speed**2 / 2),
        "potential": approx(9.81 * (8 - fall)),
        "energy": approx(9.81 * 8),
        "lost": 0,
        "added": 0,
        "momentum": approx([0, -speed]),
        "collisions": 0,
        "tunnelled": 0,
        "asleep": 0,
        "drained": {"left": 0},
        "center_of_mass": approx([3, 8 - fall]),
        "impulses": {"edges": 0},
        "links": [],
        "error": approx(0),
        "angular_momentum": approx(-3 * speed),
        "forces": {"edges": [0, 0]},
        "joints": [],
        "balls": [ball | {"position": approx([3, 8 - fall]), "velocity": approx([0, -speed])}],
    }


@pytest.mark.parametrize(
    ("options", "times", "remark"),
    [
        ("--seconds 0.35", [0, 0.1, 0.2, 0.3, 0.35], ""),
        ("--seconds 0", [0], ""),
        ("--seconds 0.001", [0, 1 / 60], ""),
        ("--seconds 0.03 --every 0.0166667", [0, 1 / 60, 2 / 60], ""),
        ("--seconds 0.2 --every 99", [0, 0.2], ""),
        ("--seconds 0.2 --every 0.001 --rate 10", [0, 0.1, 0.2], "0.001 is rounded to 0.1 s"),
        ("--seconds 0.6 --every 0.28 --rate 10", [0, 0.3, 0.6], "0.28 is rounded to 0.3 s"),
    ],
)
def test_samples_come_at_the_start_each_interval_and_the_end(
    termbounce, scene_file, options, times, remark
):
    status, out, err = termbounce("run", scene_file(DROP), *options.split())
    assert (status, [json.loads(line)["t"] for line in out.splitlines()]) == (0, times)
    assert err.partition(",")[0] == (remark and f"termbounce: --every {remark}")


def test_the_seed_alone_decides_the_bits(termbounce):
    def last_line(*options):
        return termbounce("run", "gas", "--seconds", 1, *options).out.splitlines()[-1]

    assert last_line("--every", 0.01) == last_line("--every", 0.7)
    assert last_line("--seed", 1) == last_line("--seed", 1) != last_line("--seed", 2)


def test_csv_has_the_same_numbers_as_jsonl(termbounce):
    command = "run", "slopes", "--seconds", 0.3
    text = termbounce(*command, "--format", "CSV").out
    assert text.startswith("t,id,name,x,y,vx,vy,spin,radius,mass\n")
    table = pd.read_csv(io.StringIO(text), keep_default_na=False)
    assert table.to_numpy().tolist() == [
        [state["t"], ball["id"], ball["name"], *ball["position"], *ball["velocity"]]
        + [ball[key] for key in ("spin", "radius", "mass")]
        for state in samples(termbounce(*command))
        for ball in state["balls"]
    ]


def test_totals_alone(termbounce, scene_file):
    command = "run", scene_file(DROP), "--seconds", 0.1, "--no-balls"
    assert "balls" not in samples(termbounce(*command))[0]
    header, _, last = termbounce(*command, "--format", "csv").out.splitlines()
    assert header == (
        "t,count,gravity_x,gravity_y,kinetic,potential,energy,lost,added,"
        "momentum_x,momentum_y,collisions,tunnelled,asleep,drained_left"
    )
    assert float(last.split(",")[10]) == approx(-0.981)


def test_csv_of_no_balls_is_a_header(termbounce, scene_file):
    assert termbounce("run", scene_file(""), "--format", "csv").out.count("\n") == 1


def test_names_in_csv_are_never_formulas_or_codes(termbounce, scene_file):
    path = scene_file(balls_named(AWKWARD_NAMES))
    text = termbounce("run", path, "--seconds", 0, "--format", "csv").out
    assert text.startswith("\ufefft,")  # which is how Excel knows UTF-8
    harmless = ["'=1+1", "' @x", "'-2", 'a,"b"', "a;'=1", "[/b]", r"\x1b[2J\x9b", "a b", "Мяч 球"]
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == harmless
    assert pd.read_csv(io.BytesIO(text.encode())).t.tolist() == [0] * len(harmless)


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula_however_the_csv_is_split(termbounce, scene_file, delimiter):
    path = scene_file(balls_named(["a;=1+1;b", "a; +1", 'a;"@x"', ";;-1", '"=1']))
    text = termbounce("run", path, "--seconds", 0, "--format", "csv").out
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_a_drains_name_in_csv_is_one_inert_heading(termbounce, scene_file):
    path = scene_file(DROP.replace('"left"', '"я;=1\\u001b"'))
    text = termbounce("run", path, "--seconds", 0, "--format", "csv", "--no-balls").out
    assert text.startswith("\ufeff")
    assert text.splitlines()[0].endswith(',"drained_я;\'=1\\x1b"')


def test_names_in_jsonl_are_exact_and_inert(termbounce, scene_file):
    outcome = termbounce("run", scene_file(balls_named(AWKWARD_NAMES)), "--seconds", 0)
    assert outcome.out.rstrip("\n").isprintable()
    assert [ball["name"] for ball in samples(outcome)[0]["balls"]] == AWKWARD_NAMES


def test_the_table_is_inert_and_fits_80_columns(termbounce, scene_file):
    path = scene_file(balls_named([*AWKWARD_NAMES, "a very long name indeed"]))
    for options in ((), ("--no-balls",)):
        lines = termbounce("run", path, "--seconds", 0.1, "--format", "table", *options).out
        assert all(line.isprintable() and len(line) <= 80 for line in lines.splitlines())
        assert ("[/b]" in lines) == (not options)


def test_the_table_shows_free_fall(termbounce, scene_file):
    lines = termbounce("run", scene_file(DROP), "--seconds", 0.1, "--format", "table").out
    assert " ".join(lines.split()[-9:]) == "0.100 0 first 3.000 7.951 0.000 -0.981 0.981 0.000"


@pytest.mark.parametrize("options", [(), ("--no-balls",)])
def test_the_table_tells_close_samples_apart(termbounce, scene_file, options):
    timing = "--seconds", 0.0004, "--rate", 10_000, "--every", 0.0002
    out = termbounce("run", scene_file(DROP), *timing, "--format", "table", *options).out
    assert [line.split()[0] for line in out.splitlines()[1:]] == ["0.0000", "0.0002", "0.0004"]


@pytest.mark.parametrize("value", [0, -1e-9, 999.9996, -12345.678, 9.9e7, -3e21, 1e300])
def test_a_figure_keeps_its_width(value):
    assert len(figure(value)) == 8
    assert float(figure(value)) == approx(value, rel=0.05, abs=0.001)


def test_realtime_takes_at_least_the_simulated_time(termbounce, scene_file):
    begun = time.monotonic()
    termbounce("run", scene_file(""), "--seconds", 0.3, "--realtime")
    assert time.monotonic() - begun >= 0.3


def test_an_ascii_locale_changes_nothing_in_the_data(start, scene_file):
    path = scene_file(balls_named(["Мяч"]), name="сцена.toml")
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    wanted = {"csv": "Мяч".encode(), "jsonl": "Мяч".encode(), "table": rb"\u041c"}
    for form, name in wanted.items():
        process = start("run", path, "--seconds", "0", "--format", form, env=locale)
        out, err = process.communicate(timeout=PATIENCE)
        assert (process.returncode, err) == (0, b"")
        assert name in out


def test_a_reader_that_leaves_ends_it_quietly(start):
    process = start("run", "slopes", "--seconds", "1e6")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_slow_reader_of_a_non_blocking_pipe_gets_everything(start, scene_file, unbuffered):
    path = scene_file("[[swarm]]\ncount = 2000\nradius = 0.02")  # a line is more than a pipeful
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    process = start("run", path, "--seconds", "0.01", stdout=writer, env=environment)
    os.close(writer)
    select.select([reader], [], [], PATIENCE)
    time.sleep(0.1)
    with os.fdopen(reader) as pipe:
        assert [len(json.loads(line)["balls"]) for line in pipe] == [2000, 2000]
    assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_is_one_line(start):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start("run", "slopes", stdout=full)
    assert process.wait(PATIENCE) == 1
    assert process.stderr.read().startswith(b"termbounce: cannot write the output: No space")


def test_a_long_run_shows_progress_and_ctrl_c_ends_it_quietly(start, tmp_path):
    output = tmp_path / "out.jsonl"
    with Terminal() as terminal, output.open("wb") as file:
        words = "run", "slopes", "--seconds", "1000", "--realtime"
        process = start(*words, stdout=file, stderr=terminal.slave, env=terminal.environment)
        terminal.wait_for("of 1,000.0 s")
        process.send_signal(signal.SIGINT)
        terminal.wait_until(lambda: not terminal.text.strip() and not terminal.screen.cursor.hidden)
        assert process.wait(PATIENCE) == 130
    assert json.loads(output.read_text().splitlines()[-1])["t"] > 0


def test_a_terminal_gets_a_table(start):
    with Terminal() as terminal:
        start("run", "slopes", "--seconds", "0", stdout=terminal.slave)
        terminal.wait_for("vx m/s")
        assert "{" not in terminal.text


def test_a_value_that_does_nothing_is_pointed_out_once(termbounce, scene_file):
    path = scene_file(
        "[[wall]]\npoints = [[1, 1], [2, 1]]\nmotion = { drive = 'swing', period = 2 }"
    )
    status, _, err = termbounce("run", path, "--seconds", 0, "--sweep", "world.seed=[1,2]")
    assert (status, err.count("\n")) == (0, 1)
    assert "never moves" in err
    assert not termbounce("run", path, "--seconds", 0, "--set", "wall.1.motion.turn=9").err

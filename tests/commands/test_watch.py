import os
import signal
import termios
import time

import pytest
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from termbounce.commands.following import Follower
from termbounce.commands.watch import LatestPanel
from termbounce.commands.watch_panel import Window, panel
from termbounce.samples import BallSample, Sample, json_line
from tests.commands.terminal import PATIENCE, Terminal


def state_at(t, count=3, name="ball", **changes):
    balls = [BallSample(i, name, (1, 2), (3, -4), 0.5, 0.25, 1) for i in range(count)]
    state = Sample(t, count, (0, -9.81), 1, 2, 3, 0, 0, (0, 0), 7, 0, 0, {name: 5}, balls=balls)
    return replace(state, **changes)


def line_at(t, **changes):
    return json_line(state_at(t, **changes))


def append(path, content):
    with path.open("ab") as file:
        file.write(content)


def time_seen(follower):
    follower.poll()
    return follower.latest and follower.latest.t


@pytest.fixture
def path(tmp_path):
    return tmp_path / "stats.jsonl"


def test_it_waits_for_the_file_and_starts_at_its_end(path):
    follower = Follower(path)
    assert time_seen(follower) is None
    assert "does not exist" in follower.trouble
    path.touch()
    os.truncate(path, 10**10)  # sparse, and far too long to read
    append(path, b"\n" + line_at(1) + line_at(2))
    assert time_seen(follower) == 2


def test_half_a_line_counts_once_it_is_whole(path):
    follower = Follower(path)
    append(path, line_at(1) + line_at(2)[:50])
    assert time_seen(follower) == 1
    append(path, line_at(2)[50:])
    assert time_seen(follower) == 2


def test_truncation_replacement_and_a_restart(path):
    follower = Follower(path)
    path.write_bytes(line_at(8) + line_at(9))
    assert time_seen(follower) == 9
    path.write_bytes(b"")
    assert time_seen(follower) == 9
    append(path, line_at(0.5))
    assert time_seen(follower) == 0.5
    path.unlink()
    assert time_seen(follower) == 0.5
    append(path, line_at(3)[:50] + b"\n" + line_at(0.25))
    assert time_seen(follower) == 0.25


def test_long_lines_and_foreign_ones(path):
    follower = Follower(path)
    append(path, b'\xff\n[]\n{"t": "x"}\n{"a":' + b"[" * 100_000 + b"\n")
    assert time_seen(follower) is None
    assert "not termbounce samples" in follower.trouble
    append(path, line_at(1, count=3000))
    assert time_seen(follower) == 1
    append(path, b"noise\n")
    assert time_seen(follower) == 1


def test_a_fifo_is_followed_without_waiting(path):
    os.mkfifo(path)
    follower = Follower(path)
    assert time_seen(follower) is None
    append(path, line_at(1) + line_at(2)[:50])
    assert time_seen(follower) == 1
    append(path, line_at(2)[50:])
    assert time_seen(follower) == 2
    follower.close()


def lines_of(renderable, width, height):
    console = Console(width=width, height=height, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    return capture.get().splitlines()


def drawn(state, width, height):
    return lines_of(panel(state, Text("LIVE"), width, height, Window()), width, height)


@pytest.mark.parametrize("size", [(80, 24), (200, 50), (40, 12), (26, 9), (20, 5), (3, 2)])
def test_the_panel_fits_any_pane(size):
    lines = drawn(state_at(1, count=100, name="球" * 30), *size)
    assert len(lines) <= size[1]
    assert max(map(cell_len, lines)) <= size[0]


def test_a_small_pane_keeps_the_selected_ball_and_its_velocity():
    lines = drawn(state_at(1, count=20, selected=19), 40, 12)
    assert lines[-2].split() == ["19", "ball", "3.000", "-4.000", "5.000"]
    assert lines[-1] == "and 17 more; up and down scroll"


def test_the_end_of_a_list_that_leaves_balls_out_does_not_offer_to_scroll():
    state, window = replace(state_at(1, count=20), count=57), Window()
    for key, ending in ("end", "more; up and down scroll"), ("home", "run --realtime lists all"):
        last = lines_of(panel(state, Text("LIVE"), 80, 16, window), 80, 16)[-1]
        assert last.endswith(ending)
        window.scroll(key)
    assert last.startswith("and 37 not in the file")


def test_names_are_shown_as_typed():
    text = "".join(drawn(state_at(1, name="[/b]\x1b[2J"), 80, 24))
    assert text.count(r"[/b]\x1b[2") == 4
    assert text.isprintable()


@pytest.mark.parametrize("ending", [b"q", b"\x1c", signal.SIGINT, signal.SIGQUIT, signal.SIGTERM])
def test_in_a_terminal_it_follows_and_then_restores_it(start, path, ending):
    with Terminal() as terminal:
        settings = termios.tcgetattr(terminal.slave)
        streams = dict.fromkeys(("stdin", "stdout"), terminal.slave)
        process = start("watch", path, env=terminal.environment, **streams)
        terminal.wait_for("Waiting for")
        append(path, line_at(12.5, paused=True))
        terminal.wait_until(lambda: "12.500 s" in terminal.text and "PAUSED" in terminal.text)
        append(path, line_at(0.5, count=100, scene="Gas"))
        terminal.wait_for("LIVE  Gas")
        os.write(terminal.master, b"\x1b[F")
        terminal.wait_for("99 ball")
        if isinstance(ending, bytes):
            os.write(terminal.master, ending)
        else:
            process.send_signal(ending)
        terminal.wait_until(lambda: b"\x1b[?1049l" in terminal.received)
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")
        assert termios.tcgetattr(terminal.slave) == settings


@pytest.mark.parametrize("skew", [0, -3600, 3600])
def test_life_is_told_by_changes_whatever_the_file_servers_clock_says(path, skew):
    clock = [0.0]
    latest = LatestPanel(Follower(path, lambda: clock[0]))
    append(path, line_at(1, paused=True))

    def state_after(seconds, is_touched):
        clock[0] += seconds
        if is_touched:
            os.utime(path, (time.time() + skew + clock[0],) * 2)
        return latest.draw(80, 24).renderables[0].plain.split("  ")[0]

    assert state_after(0, True) == ("CHECKING" if skew else "PAUSED")
    assert [state_after(1, True) for _ in range(4)] == ["PAUSED"] * 4
    assert state_after(3, False) == "NO NEW SAMPLES"
    assert state_after(1, True) == "PAUSED"


def test_scrolling_reaches_every_ball_and_stops_at_the_ends(path):
    append(path, line_at(1, count=50, selected=49))
    latest = LatestPanel(Follower(path))

    def ids_after(*keys):
        for key in keys:
            latest.press(key)
        rows = map(str.split, lines_of(latest.draw(80, 24), 80, 24))
        return [int(row[0]) for row in rows if row[1:2] == ["ball"] and row[0].isdigit()]

    room = len(ids_after())
    assert ids_after("up", "down") == list(range(1, room + 1))
    assert ids_after("pagedown") == list(range(room + 1, 2 * room + 1))
    assert ids_after("end", "down") == list(range(50 - room, 50))
    assert ids_after("home")[0] == 0


def test_the_events_of_a_run_are_followed_newest_first(termbounce, scene_file, path):
    scene = scene_file("[[ball]]\nposition = [3, 5.155]\nrestitution = 0.5")  # it falls for 1 s
    path.write_text(termbounce("run", scene, "--events", "--seconds", 2.2).out)
    lines = lines_of(LatestPanel(Follower(path)).draw(80, 24), 80, 24)
    assert [line.split()[:2] for line in lines[2:4]] == [
        ["2.000000", "impact"],
        ["1.000000", "impact"],
    ]


@pytest.mark.parametrize("name", ["stats.jsonl", "numbers"])
def test_opening_a_stats_file_as_a_scene_suggests_watch(termbounce, tmp_path, name):
    append(tmp_path / name, line_at(1))
    status, _, err = termbounce(tmp_path / name)
    assert status == 2
    assert f"termbounce watch {tmp_path / name}" in err


def test_into_a_pipe_it_prints_plain_panels(start, path):
    append(path, line_at(12.5, paused=True))
    process = start("watch", path)
    assert process.stdout.readline().startswith(b"PAUSED")
    assert b"12.500 s" in process.stdout.readline()

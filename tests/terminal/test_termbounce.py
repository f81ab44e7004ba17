"""The real command, in a real pty."""

import json
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from termbounce.scene.loading import load
from tests.terminal.harness import TERMBOUNCE, braille_count

DROP = "world = {size = [160, 90]}\nball = [{position = [80, 89], radius = 1}]"


def canvas(terminal):
    return [re.sub("[^\u2801-\u28ff]", " ", line) for line in terminal.text.splitlines()]


def velocities(terminal):
    """The sidebar's vx, vy and speed, by ball id."""
    rows = re.findall(r"[►●] (\d+)((?: +-?\d+\.\d+){3}) *$", terminal.text, re.MULTILINE)
    return {int(ball): [float(number) for number in numbers.split()] for ball, numbers in rows}


def last_sample(path):
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return json.loads(lines[-1]) if lines else {}


def colors_used(terminal):
    """The parameters of every SGR code so far."""
    return set(re.findall(r"\x1b\[([\d;]*)m", terminal.decoded))


def test_a_first_visit(termbounce, tmp_path):
    stats = tmp_path / "stats.jsonl"
    terminal = termbounce("--stats", str(stats), size=(100, 40))
    terminal.wait_for(lambda: re.search(r"Balls +10\b", terminal.text))
    for _ in range(3):
        before = canvas(terminal)
        terminal.wait_for(lambda before=before: canvas(terminal) != before)
    assert braille_count(terminal.text) > 100
    assert {1002, 1006, 1049} <= terminal.screen.private_modes
    assert 1003 not in terminal.screen.private_modes  # motion with no button down

    terminal.send("b")
    terminal.wait_for(lambda: re.search(r"Balls +11\b", terminal.text))

    terminal.send(" ")
    terminal.wait_for(lambda: "PAUSED" in terminal.text and last_sample(stats).get("paused"))
    terminal.wait_for_silence(1.2)  # longer than the sidebar's figures take to change
    expected = {
        ball["id"]: pytest.approx([*ball["velocity"], abs(complex(*ball["velocity"]))], abs=0.0051)
        for ball in last_sample(stats)["balls"]
    }
    terminal.wait_for(lambda: velocities(terminal) == expected)
    assert len(expected) == 11

    terminal.send("q")
    assert terminal.wait_for_exit() == 0
    assert terminal.left_behind() == []
    assert (
        terminal.text.strip() == 'Your play is kept: in termbounce, press ctrl+p and type "reopen".'
    )


def test_a_ball_falls_more_slowly_on_the_moon(termbounce, tmp_path):
    (tmp_path / "drop.toml").write_text(DROP)
    terminal = termbounce(str(tmp_path / "drop.toml"), "--paused")
    terminal.send("." * 12)  # 0.2 s
    terminal.wait_for(lambda: velocities(terminal) == {0: [0, -1.96, 1.96]})
    terminal.send("g" + "." * 12)
    terminal.wait_for_text("Moon")
    terminal.wait_for(lambda: velocities(terminal) == {0: [0, -2.29, 2.29]})  # 0.2 (9.81 + 1.62)


def test_at_rest_the_stats_keep_time_and_the_screen_is_silent(termbounce, tmp_path):
    scene, stats = tmp_path / "still.toml", tmp_path / "stats.jsonl"
    scene.write_text("ball = [{position = [8, 0.25]}]")
    terminal = termbounce(str(scene), "--stats", str(stats))
    terminal.wait_for_text("AT REST")
    terminal.wait_for_silence(1.2)  # longer than the sidebar's figures take to change
    sent, later = len(terminal.output), last_sample(stats)["t"] + 0.3
    terminal.wait_for(lambda: last_sample(stats)["t"] > later)
    assert len(terminal.output) == sent
    assert not last_sample(stats)["paused"]
    terminal.send("e")
    terminal.wait_for(lambda: last_sample(stats)["paused"])


def test_a_burst_of_keys_goes_through_screens_and_dialogs_in_order(termbounce, tmp_path):
    terminal = termbounce("--paused", environment={"XDG_STATE_HOME": str(tmp_path)})
    open_a_demo, place_a_ball = "oedges\r", "ewnb\r3, 4\t5, 6\r"
    drag_a_wall = "\x1b[<0;50;8M\x1b[<32;55;9M\x1b[<0;60;10m"
    terminal.send(f"{open_a_demo}gr{place_a_ball}{drag_a_wall}s{tmp_path}/typed\reg")
    terminal.wait_for(lambda: "Moon" in terminal.text and "typed.toml" in terminal.screen.line(0))
    saved = load(tmp_path / "typed.toml")
    assert [(ball.position, ball.velocity) for ball in saved.ball] == [((3, 4), (5, 6))]
    assert len(saved.wall) == 1
    terminal.send("reb\x03")  # quitting must not overtake the edit
    terminal.wait_for_text("Unsaved edits")
    terminal.send("\x1b")
    terminal.wait_for_text("Unsaved edits", present=False)
    terminal.send("qd")
    assert terminal.wait_for_exit() == 0


def test_dropped_frames_dialogs_and_resizes_leave_what_a_full_redraw_gives(termbounce):
    terminal = termbounce("--bandwidth", "200")
    terminal.send("tvB?")
    terminal.wait_for_text("─ Keys")
    terminal.resize(100, 30)
    terminal.send("\x1b")
    terminal.wait_for_text("─ Keys", present=False)
    terminal.send("p ")
    terminal.wait_for_text("PAUSED")
    terminal.wait_for_text("kB/s", present=False)
    terminal.wait_for_silence(0.5)
    before = terminal.screen.looks()
    terminal.screen.reset()
    terminal.send("\x0c")
    terminal.wait_for(lambda: terminal.screen.looks() == before)


def test_any_size_works_and_the_sidebar_gives_way_first(start):
    terminal = start(*TERMBOUNCE, "--paused", size=(1, 1))
    terminal.wait_for(lambda: braille_count(terminal.text))
    for columns, rows in [(20, 5), (500, 200)]:
        terminal.resize(columns, rows)
        terminal.wait_for(lambda rows=rows: braille_count(terminal.screen.line(rows - 2)))
        if columns == 20:
            assert "Gravity" not in terminal.text
    terminal.send("q")
    assert terminal.wait_for_exit() == 0


def test_awkward_names_and_old_mouse_reports_are_harmless(termbounce, tmp_path):
    scene = tmp_path / "names.toml"
    scene.write_text(
        'title = "[/] [b + \\u001b]0;x\\u0007"\nball = [{position = [1, 1], name = "[/"}]'
    )
    terminal = termbounce(str(scene), "--paused")
    terminal.wait_for(lambda: "[/] [b + " in terminal.text and "► [/" in terminal.text)
    terminal.send(b"\x1b[M \x80$g")
    terminal.wait_for_text("Moon")
    assert "PAUSED" in terminal.text  # the report's first byte is a space
    assert b"\x1b]" not in terminal.output
    assert b"\x07" not in terminal.output


@pytest.mark.parametrize(
    ("environment", "encoding", "codes"),
    [
        ({"LANG": "C", "COLORTERM": None}, "ascii", r"[017]|[34]9|[34]8;5;\d+"),
        ({"TERM": "linux"}, "cp437", r"[017]|[34]9|[349][0-7]"),
        ({"NO_COLOR": "1"}, "utf-8", r"[0-9]"),
    ],
)
def test_plainer_terminals_get_only_what_they_can_show(termbounce, environment, encoding, codes):
    terminal = termbounce(environment=environment)
    terminal.send("o")
    terminal.wait_for_text("tunnelling")
    in_every_console_font = str.maketrans("", "", "←↑→↓►•")
    terminal.decoded.translate(in_every_console_font if encoding == "cp437" else {}).encode(
        encoding
    )
    allowed = re.compile(f"({codes})(;({codes}))*")
    assert [used for used in colors_used(terminal) if not allowed.fullmatch(used)] == []
    assert "?" not in terminal.text.replace("? help", "")


@pytest.mark.parametrize("line", ["{} < /dev/null", "{} > /dev/null", "TERM=dumb {}"])
def test_without_a_usable_terminal_it_says_what_to_do(start, line):
    terminal = start("sh", "-c", line.format(shlex.join(TERMBOUNCE)), size=(200, 10))
    assert terminal.wait_for_exit() == 2
    assert "ssh -t" in terminal.text
    assert "termbounce run" in terminal.text
    assert b"\x1b" not in terminal.output


def test_sigterm_restores_the_terminal(termbounce):
    terminal = termbounce()
    terminal.process.terminate()
    assert terminal.wait_for_exit() == 128 + signal.SIGTERM
    assert terminal.left_behind() == []


def test_a_hang_up_ends_it(termbounce):
    terminal = termbounce()
    terminal.hang_up()
    assert terminal.wait_for_exit() == 128 + signal.SIGHUP


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_it_lives_through_tmux_detach_and_attach(start, tmp_path_factory):
    tmux = ["tmux", "-f", "/dev/null", "-S", str(tmp_path_factory.mktemp("t") / "s")]
    try:
        first = start(*tmux, "new-session", shlex.join(TERMBOUNCE))
        first.wait_for_text("Earth")
        first.send("\x02d")
        assert first.wait_for_exit() == 0
        second = start(*tmux, "attach", size=(100, 30))
        second.send("g")
        second.wait_for(lambda: "Moon" in second.text and "quit" in second.screen.line(28))
        before = canvas(second)
        second.wait_for(lambda: canvas(second) != before)
        second.send("q")
        assert second.wait_for_exit() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True, check=False)


@pytest.mark.skipif(not shutil.which("asciinema"), reason="needs asciinema")
def test_a_recording_plays_back_with_no_stray_answers(start, tmp_path):
    cast, settings = str(tmp_path / "a.cast"), {"ASCIINEMA_CONFIG_HOME": str(tmp_path)}
    recorder = start("asciinema", "rec", "-qc", shlex.join(TERMBOUNCE), cast, environment=settings)
    recorder.wait_for_text("Earth")
    recorder.send("g")
    recorder.wait_for_text("Moon")
    recorder.send("q")
    assert recorder.wait_for_exit() == 0

    player = start("asciinema", "play", "-i", "0.1", cast, environment=settings, answers=False)
    assert player.wait_for_exit() == 0
    assert b"\x1b[?1049h" in player.output
    assert braille_count(player.decoded) > 100
    assert not player.screen.answers
    assert player.left_behind() == []

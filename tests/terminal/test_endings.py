"""However the app, `watch` or a progress bar ends or pauses, the terminal is left as it was."""

import shlex
import signal

import pytest

from tests.terminal.harness import TERMBOUNCE, braille_count

ANIMATE, INTERRUPT, SUSPEND, QUIT = "\x01", "\x03", "\x1a", "\x1c"


def wait_for_prompt(shell):
    shell.wait_for(lambda: shell.screen.line(shell.screen.cursor.y).rstrip().endswith("prompt>"))


@pytest.mark.parametrize("key", ["q", INTERRUPT])
def test_quitting_collects_the_answers_still_on_their_way(sample, tmp_path, key):
    terminal = sample()
    terminal.wait_for_silence(0.1)
    terminal.is_answering = False
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: terminal.screen.answers)
    terminal.send(key)
    terminal.wait_for(lambda: 1049 not in terminal.screen.private_modes)
    terminal.run_for(0.3)
    assert terminal.process.poll() is None
    terminal.is_answering = True
    assert terminal.wait_for_exit() == 0
    assert terminal.left_behind() == []
    assert terminal.text.strip() == ""
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_keeps_work_and_restores_the_terminal(sample, tmp_path, number):
    terminal = sample()
    terminal.send(ANIMATE)
    terminal.process.send_signal(number)
    assert terminal.wait_for_exit() == 128 + number
    assert terminal.left_behind() == []
    assert (tmp_path / "kept").read_text() == "kept\n"


def test_a_dropped_connection_ends_the_app_though_sighup_never_comes(
    start, sample_command, tmp_path
):
    # The shell, as the session's leader, takes the signal and does not pass it on.
    terminal = start("sh", "-c", f"trap '' HUP; {shlex.join(sample_command)}; exit $?")
    terminal.wait_for_text("ready")
    terminal.hang_up()
    assert terminal.wait_for_exit() == 128 + signal.SIGHUP
    assert (tmp_path / "kept").read_text() == "kept\n"


def test_a_crash_keeps_work_restores_the_terminal_and_is_shown(sample, tmp_path):
    terminal = sample()
    terminal.send("x")
    assert terminal.wait_for_exit() == 1
    assert terminal.left_behind() == []
    assert "ZeroDivisionError" in terminal.text
    assert (tmp_path / "kept").exists()


@pytest.fixture
def suspended(shell, sample_command):
    """A shell with the app stopped in it, started by a wrapper as `make run` would start it."""
    shell.send(shlex.join(["sh", "-c", f"{shlex.join(sample_command)}; true"]) + "\n")
    shell.wait_for_text("ready")
    shell.send(ANIMATE + SUSPEND)
    shell.wait_for_text("Stopped")
    return shell


def test_ctrl_z_suspends_and_fg_resumes(suspended):
    assert suspended.left_behind() == []
    assert "^[" not in suspended.text
    suspended.resize(70, 20)
    suspended.send("fg\n")
    suspended.wait_for(lambda: suspended.screen.line(19).startswith("ready"))
    suspended.send("a")
    suspended.wait_for_text("keys: a.")
    suspended.send("q")
    wait_for_prompt(suspended)
    assert suspended.left_behind() == []


def test_a_suspended_app_can_be_killed(suspended, tmp_path):
    suspended.send("kill %1\n")
    suspended.wait_for((tmp_path / "kept").exists)
    assert suspended.left_behind() == []


@pytest.mark.parametrize("program", ["app", "watch"])
def test_with_no_alternate_screen_the_prompt_comes_on_a_clean_one(shell, sample_command, program):
    command, sign = {
        "app": (sample_command, "ready"),
        "watch": ((*TERMBOUNCE, "watch", "absent.jsonl"), "Waiting for"),
    }[program]
    shell.screen.has_alternate = False
    for line, key in [(shlex.join(command), SUSPEND), ("fg", "q")]:
        shell.send(line + "\n")
        shell.wait_for_text(sign)
        shell.send(key)
        wait_for_prompt(shell)
        assert sign not in shell.text
        assert braille_count(shell.text) == 0
        assert shell.left_behind() == []
    assert shell.screen.line(0).rstrip() == shell.text.strip() == "prompt>"


@pytest.mark.parametrize("key", [INTERRUPT, QUIT])
def test_a_progress_bar_is_put_away_on_a_stop_and_at_any_end(shell, key):
    run = shlex.join([*TERMBOUNCE, "run", "slopes", "--seconds", "1000", "--realtime"])
    bar = "of 1,000.0 s"
    for line, pressed in [(f"ulimit -c 0; {run} > /dev/null", SUSPEND), ("fg", key)]:
        shell.send(line + "\n")
        shell.wait_for_text(bar)
        shell.send(pressed)
        wait_for_prompt(shell)
        assert bar not in shell.text
        assert shell.left_behind() == []
        if pressed == SUSPEND:
            shell.send("bg\n")
            shell.run_for(0.6)  # two redraws
            assert bar not in shell.text

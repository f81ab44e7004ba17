"""However the app ends or pauses, the terminal is left as it was."""

import shlex
import signal

import pytest

ANIMATE = "\x01"


@pytest.mark.parametrize("key", ["q", "\x03"])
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
def suspended(start, sample_command):
    """A shell with the app stopped in it, started by a wrapper as `make run` would start it."""
    terminal = start("bash", "--norc", "--noediting", "-bi", environment={"PS1": "prompt> "})
    terminal.wait_for_text("prompt>")
    terminal.send(shlex.join(["sh", "-c", f"{shlex.join(sample_command)}; true"]) + "\n")
    terminal.wait_for_text("ready")
    terminal.send(ANIMATE + "\x1a")
    terminal.wait_for_text("Stopped")
    return terminal


def test_ctrl_z_suspends_and_fg_resumes(suspended):
    assert suspended.left_behind() == []
    assert "^[" not in suspended.text
    suspended.resize(70, 20)
    suspended.send("fg\n")
    suspended.wait_for(lambda: suspended.screen.line(19).startswith("ready"))
    suspended.send("a")
    suspended.wait_for_text("keys: a.")
    suspended.send("q")
    suspended.wait_for(lambda: suspended.text.rstrip().endswith("prompt>"))
    assert suspended.left_behind() == []


def test_a_suspended_app_can_be_killed(suspended, tmp_path):
    suspended.send("kill %1\n")
    suspended.wait_for((tmp_path / "kept").exists)
    assert suspended.left_behind() == []

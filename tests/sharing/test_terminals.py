"""Hosts and guests as processes, in real terminals."""

import json
import shlex
import signal
import subprocess

from termbounce.cli import main
from tests.terminal.harness import TERMBOUNCE, Terminal, braille_count


def test_a_guest_plays_in_the_hosts_world_until_the_host_dies(path):
    sharing = "--share", str(path), "--guests", "play"
    with Terminal([*TERMBOUNCE, "slopes", *sharing]) as host:
        host.wait_for_text("no guests")
        with Terminal([*TERMBOUNCE, "join", str(path)]) as guest:
            guest.wait_for_text("1 guest")
            guest.send("g")
            host.wait_for_text("Moon")
            host.send(" ")
            for terminal in host, guest:
                terminal.wait_for_text("PAUSED")

            def look_alike():
                host.pump(0)
                return guest.screen.looks()[:-1] == host.screen.looks()[:-1]  # but for the keys

            guest.wait_for(look_alike)
            guest.send("g")
            guest.wait_for_text("The host has paused")
            guest.send("oe\x13\x1a")  # open, edit, save and suspend
            guest.wait_for_text("cannot suspend")
            assert "Only the host" in guest.text
            host.process.kill()
            assert guest.wait_for_exit() == 1
            assert guest.text.strip() == f"termbounce: {path}: the host has gone."
            assert guest.left_behind() == []


def test_guests_are_told_while_the_host_is_suspended(path):
    with Terminal(["sh", "-i"]) as host:
        host.send(f"{shlex.join([*TERMBOUNCE, 'gas', '--share', str(path)])}\r")
        host.wait_for_text("no guests")
        with Terminal([*TERMBOUNCE, "join", str(path)]) as guest:
            guest.wait_for_text("1 guest")
            host.send("\x1a")
            host.wait_for_text("Stopped")
            guest.wait_for_text("WAITING FOR THE HOST")
            host.send("fg\r")
            host.wait_for_text("1 guest")
            guest.wait_for_text("WAITING FOR THE HOST", present=False)
            host.send("q")
            guest.wait_for(lambda: host.pump(0) >= 0 and guest.process.poll() is not None)


def test_a_served_world_outlives_its_terminal_and_its_guests(path):
    stats, home = path.with_name("stats.jsonl"), path.with_name("home")
    home.mkdir()
    command = [*TERMBOUNCE, "serve", "slopes", path, "--stats", stats, "--seed", "3"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as served:
        try:
            assert b"termbounce join" in served.stderr.readline()
            served.send_signal(signal.SIGHUP)
            environment = {"HOME": str(home), "XDG_STATE_HOME": None}
            with Terminal([*TERMBOUNCE, "join", str(path)], (120, 40), environment) as guest:
                guest.wait_for(lambda: braille_count(guest.text))
                guest.send("b")
                guest.wait_for_text("Guests only watch")
                guest.send("q")
                assert (guest.wait_for_exit(), guest.left_behind()) == (0, [])
        finally:
            served.terminate()
        assert (served.wait(), served.stderr.read()) == (0, b"")
    assert not path.exists() and not list(home.iterdir())
    assert json.loads(stats.read_text().splitlines()[-1])["t"] > 0


def test_a_missing_socket_gets_one_line(path):
    ended = subprocess.run([*TERMBOUNCE, "join", path], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (
        1,
        f"termbounce: {path}: no world is shared there.\n",
    )


def test_serve_leaves_a_file_of_that_name_alone(path, capsys, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    path.write_text("mine")
    assert main(["serve", "slopes", str(path)]) == 2
    assert "not a socket" in capsys.readouterr().err
    assert path.read_text() == "mine"

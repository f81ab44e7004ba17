"""The manual's restricted key, through a real sshd that opens no port."""

import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.ssh.openssh import IS_INSTALLED, OpenSSH, SlowLink
from tests.terminal.harness import ROOT, TERMBOUNCE, Terminal, braille_count

LINK = SlowLink(100_000, 0)


@pytest.mark.skipif(not IS_INSTALLED, reason="needs OpenSSH")
def test_the_key_gives_a_view_and_no_shell(path):
    openssh, mark = OpenSSH(path.parent), path.with_name("mark")
    openssh.restrict([*TERMBOUNCE, "join", str(path)])
    recipe = re.compile(r'^restrict,pty,command=".*termbounce join \S+" ssh-ed25519', re.MULTILINE)
    for text in ROOT / "docs/ssh.md", Path(path.parent, "authorized_keys"):
        assert recipe.search(text.read_text())
    command = [*TERMBOUNCE, "serve", "slopes", path, "--guests", "play"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as served:
        try:
            served.stderr.readline()
            with Terminal([*openssh.client(LINK, "-t"), f"touch {mark}"]) as guest:
                guest.wait_for(lambda: braille_count(guest.text))
                guest.send("g\x1c\x1a")  # ctrl+\ and ctrl+z
                guest.wait_for_text("cannot suspend")
                guest.wait_for_text("Moon")
                guest.send(f"q\rtouch {mark}\r")
                assert guest.wait_for_exit() == 0
            with Terminal([*openssh.client(LINK, "-T"), f"touch {mark}"]) as guest:
                assert guest.wait_for_exit() == 2
                assert "ssh -t" in guest.text
        finally:
            served.terminate()
    assert not mark.exists()

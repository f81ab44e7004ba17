"""A login through real OpenSSH, with no port and with keys that last for one run."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.terminal.harness import ENVIRONMENT, ROOT, Terminal

PROMPT = "prompt>"
SERVER = shutil.which("sshd") or shutil.which("sshd", path="/usr/sbin")
IS_INSTALLED = bool(SERVER and shutil.which("ssh"))
PRIVILEGE_SEPARATION_FOLDER = Path("/run/sshd")


@dataclass(frozen=True)
class SlowLink:
    kilobits: float
    round_trip: float  # s

    def __str__(self) -> str:
        return f"{self.kilobits:g} kbit/s, {1000 * self.round_trip:g} ms"


class OpenSSH:
    def __init__(self, folder: Path) -> None:
        if not IS_INSTALLED:
            sys.exit("This benchmark needs OpenSSH's client and server (Debian: openssh-server).")
        if os.geteuid() == 0:
            PRIVILEGE_SEPARATION_FOLDER.mkdir(0o755, exist_ok=True)  # as sshd's service would
        for key in ("host", "user"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )
        shutil.copy(folder / "user.pub", folder / "authorized_keys")
        (folder / "known_hosts").write_text(f"benchmark {(folder / 'host.pub').read_text()}")
        (folder / "sshd_config").write_text(
            f'HostKey "{folder}/host"\nAuthorizedKeysFile "{folder}/authorized_keys"\n'
            "StrictModes no\nUsePAM no\nPasswordAuthentication no\n"
        )
        self._folder = folder
        self._server = [
            str(SERVER),
            "-i",
            "-f",
            f"{folder}/sshd_config",
            "-E",
            f"{folder}/sshd.log",
        ]

    def restrict(self, command: Sequence[str]) -> None:
        """From now on the key runs only this command, as docs/ssh.md has it for guests."""
        forced = shlex.join(command).replace('"', '\\"')
        key = (self._folder / "user.pub").read_text()
        (self._folder / "authorized_keys").write_text(f'restrict,pty,command="{forced}" {key}')

    def client(self, link: SlowLink, *options: str) -> list[str]:
        """The command line of a login, to which a remote command may be added."""
        relay = [sys.executable, str(Path(__file__).with_name("relay.py"))]
        settings = {
            "ProxyCommand": shlex.join(
                [*relay, str(link.kilobits), str(link.round_trip), *self._server]
            ),
            "IdentityFile": f'"{self._folder}/user"',
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "UserKnownHostsFile": f'"{self._folder}/known_hosts"',
            "BatchMode": "yes",
        }
        stated = (f"-o{key}={value}" for key, value in settings.items())
        return ["ssh", "-F", "none", *stated, *options, "benchmark"]

    @contextmanager
    def run(
        self, command: Sequence[str], link: SlowLink, size: tuple[int, int], compress: bool
    ) -> Iterator[Terminal]:
        """Log in and start a command, which a shell's prompt follows."""
        variables = {**ENVIRONMENT, "XDG_STATE_HOME": str(self._folder), "HISTFILE": ""}
        env = ["env", *(f"{name}={value}" for name, value in variables.items())]
        shell = [*env, f"PS1={PROMPT}", "bash", "--norc", "--noediting", "-i"]
        script = f"cd {shlex.quote(str(ROOT))}; {shlex.join([*env, *command])}; {shlex.join(shell)}"
        with Terminal([*self.client(link, "-tC" if compress else "-t"), script], size) as terminal:
            yield terminal

import subprocess
import sys
from typing import NamedTuple

import pytest

from termbounce.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def termbounce(capsys):
    """Runs a command line in this process."""

    def call(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as ending:
            status = ending.code
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def start():
    """Starts a command line as a process, which is ended with the test."""
    processes = []

    def call(*words, **options):
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        command = [sys.executable, "-m", "termbounce", *words]
        processes.append(subprocess.Popen(command, **streams | options))
        return processes[-1]

    yield call
    for process in processes:
        with process:
            process.kill()


@pytest.fixture
def scene_file(tmp_path):
    def write(text, name="scene.toml"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write

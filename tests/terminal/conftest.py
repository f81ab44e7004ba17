import sys
from contextlib import ExitStack

import pytest

from tests.terminal.harness import TERMBOUNCE, Terminal


@pytest.fixture
def start():
    """Starts commands in terminals that close with the test."""
    with ExitStack() as stack:
        yield lambda *command, **options: stack.enter_context(Terminal(command, **options))


@pytest.fixture
def shell(start):
    """bash with job control, which reports a job's end or stop at once."""
    terminal = start("bash", "--norc", "--noediting", "-bi", environment={"PS1": "prompt> "})
    terminal.wait_for_text("prompt>")
    return terminal


@pytest.fixture
def sample_command(tmp_path):
    return sys.executable, "-m", "tests.terminal.sample_app", str(tmp_path)


@pytest.fixture
def sample(start, sample_command):
    """Starts the sample app and waits for its first screen."""

    def started(*arguments, **options):
        terminal = start(*sample_command, *arguments, **options)
        terminal.wait_for_text("ready")
        return terminal

    return started


@pytest.fixture
def termbounce(start):
    """Starts the real app and waits for its first screen."""

    def started(*arguments, **options):
        terminal = start(*TERMBOUNCE, *arguments, **options)
        terminal.wait_for(lambda: "Earth" in terminal.text and "quit" in terminal.text.lower())
        return terminal

    return started

import dataclasses
import re
from pathlib import Path

from termbounce.options import AppOptions
from termbounce.sandbox.history import MEMORY_CAP, PAST_STEPS
from termbounce.terminal.app import LinkedApp
from termbounce.ui.actions import ACTIONS

KEY_LABELS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "comma": ",", "f1": "F1"}
KEY_LABELS |= {"slash": "/", "|": "\\|"}
FLAGS = {"overrides": "set", "with_balls": "no-balls"}
PAGE = (Path(__file__).parents[2] / "docs" / "keys.md").read_text(encoding="utf-8")


def first_column(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (.*?) \| ", section, re.MULTILINE)
    return set(re.findall(r"`(.+?)`", " ".join(cells)))


def test_the_page_lists_exactly_the_keys_that_are_bound():
    bound = [key for action in ACTIONS.values() for key in action.keys.split(",") if key]
    assert len(bound) == len(set(bound))
    bound += [binding.key for binding in LinkedApp.BINDINGS]
    labels = {"+".join(KEY_LABELS.get(part, part) for part in key.split("+")) for key in bound}
    assert first_column("Keys") == labels


def test_the_page_lists_exactly_the_apps_options():
    names = {FLAGS.get(field.name, field.name) for field in dataclasses.fields(AppOptions)}
    listed = {option.split()[0] for option in first_column("Options")}
    assert listed == {f"--{name.replace('_', '-')}" for name in names}


def test_the_page_states_the_reach_and_the_cap_of_rewind():
    assert f"the last {PAST_STEPS // 60} seconds" in PAGE
    assert f"at most {MEMORY_CAP // 2**20} MiB" in PAGE

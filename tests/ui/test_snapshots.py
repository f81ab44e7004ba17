"""The main screens. After a change that is meant: pytest tests/ui --snapshot-update."""

from pathlib import Path

import pytest

from termbounce.options import AppOptions
from termbounce.scene.demos import Demo
from termbounce.scene.loading import parse
from termbounce.ui.app import TermbounceApp
from tests.sandbox.scenes import THROW
from tests.ui.explainer.impacts import SCENES

DEMOS = [
    Demo("first", "First", "A short line.", Path("first.toml")),
    Demo("second", "Second", "A line that is too long for the list, " * 3, Path("second.toml")),
]
HALF_A_SECOND = 30  # steps, before either ball meets anything


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        pytest.param((80, 24), [], id="start"),
        pytest.param((80, 24), ["p"], id="plots"),
        pytest.param((140, 40), ["p", "v", "*"], id="wide-light"),
        pytest.param((40, 10), ["g"], id="small"),
        pytest.param((80, 24), ["question_mark"], id="help"),
        pytest.param((80, 24), ["question_mark", "tab"], id="more-help"),
        pytest.param((80, 24), ["o", "down"], id="picker"),
    ],
)
def test_screen(snap_compare, monkeypatch, tmp_path, size, keys):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("termbounce.ui.picker.demos", lambda: DEMOS)
    monkeypatch.chdir(tmp_path)
    app = TermbounceApp(THROW, options=AppOptions(paused=True))
    for _ in range(HALF_A_SECOND):
        app.sandbox.travel(1)
    assert snap_compare(app, terminal_size=size, press=keys)


@pytest.mark.parametrize(("name", "stage"), [("wall", "3"), ("pair", "2")])
def test_explainer(snap_compare, monkeypatch, name, stage):
    monkeypatch.delenv("NO_COLOR", raising=False)
    app = TermbounceApp(parse(SCENES[name]), options=AppOptions(paused=True))
    assert snap_compare(app, terminal_size=(80, 24), press=["full_stop", "y", stage])

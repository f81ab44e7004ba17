"""The editor's main screens. After a change that is meant: pytest tests/ui --snapshot-update."""

import pytest

from tests.ui.editor.driving import RAMP, app_for

EVERYTHING = """
[[peg]]
position = [11, 3]
radius = 0.4

[[emitter]]
position = [13, 8]

[[swarm]]
count = 20
radius = 0.1
region = [[6, 6], [11, 8]]

[[drain]]
region = [[12, 0], [16, 1.5]]
"""
MECHANISMS = """
ball = [
  { position = [5, 6], name = "bob" },
  { position = [7, 5], name = "light" },
  { position = [9, 6], name = "heavy", radius = 0.4 },
  { position = [13, 5], name = "weight" },
]
link = [
  { ends = [[2, 8], "bob"] },
  { kind = "string", ends = ["light", "heavy"], over = [[7, 8], [9, 8]] },
  { kind = "spring", ends = [[13, 9], "weight"] },
]
wall = [{ points = [[9, 2], [12, 1]], motion = { drive = "flip", period = 0.1, turn = 50 } }]
arc = [{ position = [4, 3], radius = 2.5, angles = [180, 360] }]
box = [{ position = [10.5, 3.5], size = [1.5, 1], rotation = 20 }]
bar = [{ points = [[1, 5], [4, 4]], name = "lever" }]
joint = [{ bodies = ["lever"] }]
gate = [{ points = [[14, 0], [14, 2]] }]
"""


@pytest.mark.parametrize(
    "keys",
    [
        pytest.param(["tab", "m", "down", "down"], id="carrying"),
        pytest.param([*"TTTTTTT", "I", "I"], id="zoomed"),
    ],
)
def test_mechanisms(snap_compare, monkeypatch, path, keys):
    monkeypatch.delenv("NO_COLOR", raising=False)
    path.write_text(MECHANISMS)
    assert snap_compare(app_for(path), terminal_size=(80, 24), press=["e", *keys])


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        pytest.param((80, 24), ["w", "right", "right", "right", "down"], id="drawing"),
        pytest.param((140, 36), ["tab", "tab"], id="wide"),
        pytest.param((80, 24), ["tab", "enter", "x", "down"], id="form"),
        pytest.param((80, 24), ["question_mark"], id="help"),
    ],
)
def test_editor(snap_compare, monkeypatch, path, size, keys):
    monkeypatch.delenv("NO_COLOR", raising=False)
    path.write_text(RAMP + EVERYTHING)
    assert snap_compare(app_for(path), terminal_size=size, press=["e", *keys])

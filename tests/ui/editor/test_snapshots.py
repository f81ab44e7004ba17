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

import pytest

from tests.ui.editor.driving import RAMP


@pytest.fixture
def path(tmp_path, monkeypatch):
    """A small scene in the current folder, whose changes are noticed quickly."""
    monkeypatch.setattr("termbounce.ui.editor.reloader.POLL_INTERVAL", 0.02)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ramp.toml").write_text(RAMP)
    return tmp_path / "ramp.toml"

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest


@pytest.fixture
def path():
    """For a socket, whose path must be shorter than pytest's own may be."""
    with TemporaryDirectory() as folder:
        yield Path(folder, "world.sock")

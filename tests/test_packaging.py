"""What works in a checkout also works from a wheel, and the tests run on what users run."""

import os
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from termbounce.compiled import FOLDERS, is_compiled

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
FILES = [
    path
    for folder in SETTINGS["package-dir"].values()
    for path in (ROOT / folder).rglob("[!.]*")
    if path.is_file() and "__pycache__" not in path.parts and path.suffix not in (".so", ".pyd")
]


def hot_modules():
    for folder in FOLDERS:
        for path in (ROOT / "termbounce" / folder).rglob("[!_]*.py"):
            yield import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))


def test_every_folder_can_be_found_as_a_package():
    assert {path.parent for path in FILES if not path.with_name("__init__.py").exists()} == set()


def test_every_data_file_is_shipped():
    patterns = ["*.py", *SETTINGS["package-data"]["*"]]
    assert [path for path in FILES if not any(map(path.match, patterns))] == []


def test_make_watches_every_compiled_folder():
    watched = " ".join(f"termbounce/{folder}" for folder in FOLDERS)
    assert f"find {watched} -name" in (ROOT / "Makefile").read_text()


def test_every_hot_module_is_as_compiled_as_we_say():
    assert [m for m in hot_modules() if m.__file__.endswith(".py") == is_compiled()] == []


@pytest.mark.skipif(os.environ.get("TERMBOUNCE_COMPILE") != "required", reason="may run plain")
def test_the_hot_modules_are_compiled_where_that_is_required():
    assert [module for module in hot_modules() if module.__file__.endswith(".py")] == []

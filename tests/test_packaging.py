"""What an editable install finds by itself, a wheel has only if `pyproject.toml` lists it."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def files_by_package():
    for package, folder in SETTINGS["package-dir"].items():
        for path in (ROOT / folder).rglob("[!.]*"):
            if path.is_file() and "__pycache__" not in path.parts:
                yield ".".join([package, *path.parent.relative_to(ROOT / folder).parts]), path


def test_every_package_is_listed():
    assert {package for package, _ in files_by_package()} == set(SETTINGS["packages"])


def test_every_data_file_is_shipped():
    patterns = ["*.py", *SETTINGS["package-data"]["*"]]
    assert [path for _, path in files_by_package() if not any(map(path.match, patterns))] == []

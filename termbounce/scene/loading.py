"""From a demo's name or a path to a scene."""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from termbounce.scene import limits
from termbounce.scene.demos import demo_paths
from termbounce.scene.errors import SceneError, nearest
from termbounce.scene.outline import line_of
from termbounce.scene.schema import Scene
from termbounce.scene.syntax import ENCODING_CURE, read_toml
from termbounce.scene.validation import scene_from_data
from termbounce.text import path_text

BYTE_ORDER_MARK = "\ufeff"
NEIGHBOURS_COMPARED = 2_000  # files of a folder that a misspelt name is compared with


def load(name_or_path: str | os.PathLike[str] | Mapping[str, Any]) -> Scene:
    """Read a scene file, the demo of that name, or a mapping shaped like a scene file.

    Raises `SceneError` if it is no good.
    """
    if isinstance(name_or_path, Mapping):
        return scene_from_data(name_or_path)
    path = locate(name_or_path)
    return parse(read_text(path), path_text(path))


def loads(text: str) -> Scene:
    """Read the text of a scene file. Raises `SceneError` if it is no good."""
    if not isinstance(text, str):
        raise TypeError(f"loads takes a scene file's text, not {type(text).__name__}")
    _check_size(len(text))
    return parse(text)


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    """The file that a user means. A file of theirs comes before a demo of the same name."""
    typed = os.fspath(name_or_path)
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 - Path's own raises for an unknown ~user
    demo = demo_paths().get(typed.casefold())
    if demo and not os.path.isfile(path):  # noqa: PTH113 - Path's own raises where access is denied
        return demo
    try:
        os.stat(path if typed else "")  # noqa: PTH116 - to Path, "" is the current folder
    except (FileNotFoundError, NotADirectoryError, ValueError):
        cure = _near_miss(path) or "`termbounce scenes` lists the demos."
        raise SceneError("no such file or demo", source=path_text(typed), cure=cure) from None
    except OSError as error:
        raise _unreadable(path, error) from None
    return path


def _near_miss(path: Path) -> str:
    by_stem = {name: name for name in demo_paths()}
    with suppress(OSError, ValueError):
        neighbours = islice(path.parent.iterdir(), NEIGHBOURS_COMPARED)
        by_stem |= {file.stem: path_text(file) for file in neighbours if _is_toml(file)}
    meant = nearest(path.stem, by_stem)
    return f'Did you mean "{by_stem[meant]}"?' if meant else ""


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_text(path: Path) -> str:
    """A scene file's text exactly, with its line ends and any byte order mark."""
    try:
        _check_readable(path)
        return path.read_bytes().decode("utf-8")
    except OSError as error:
        raise _unreadable(path, error) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = "this is not UTF-8 text"
        raise SceneError(problem, source=path_text(path), line=line, cure=ENCODING_CURE) from None


def _check_readable(path: Path) -> None:
    """Refuse what is too large, and a pipe or a device, which may never begin or never end."""
    status, source = path.stat(), path_text(path)
    if not stat.S_ISREG(status.st_mode):
        found = "a directory" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
        cure = "Name a .toml file or a demo."
        raise SceneError(f"this is {found}, not a scene file", source=source, cure=cure)
    _check_size(status.st_size, source)


def _check_size(size: int, source: str = "") -> None:
    if size > limits.MAX_FILE_SIZE:
        cure = f"The limit is {limits.MAX_FILE_SIZE // 10**6} MB; one [[swarm]] makes many balls."
        raise SceneError("the file is too large", source=source, cure=cure)


def _unreadable(path: Path, error: OSError) -> SceneError:
    problem = f"cannot be read ({error.strerror})"
    return SceneError(problem, source=path_text(path), cure="Check its path and permissions.")


def parse(text: str, source: str = "") -> Scene:
    """The scene that `text` describes. `source` names it in errors."""
    text = text.removeprefix(BYTE_ORDER_MARK)
    try:
        return scene_from_data(read_toml(text))
    except SceneError as error:
        error.source = source
        error.line = error.line or line_of(error.keys, text)
        raise


@contextmanager
def errors_in(path: Path) -> Iterator[None]:
    """Name the file and line in a `SceneError` that only shows when its scene is built."""
    try:
        yield
    except SceneError as error:
        located(error, path)
        raise


def located(error: SceneError, path: Path) -> SceneError:
    """The error or warning, with the file and line of its keys, unless it has a source."""
    if not error.source:
        error.source = path_text(path)
        with suppress(SceneError):
            error.line = line_of(error.keys, read_text(path).removeprefix(BYTE_ORDER_MARK))
    return error

"""Scene files as people write and save them."""

import os
import tomllib
from types import MappingProxyType

import numpy as np
import pytest

from termbounce.scene import limits
from termbounce.scene.demos import demo_paths, demos, is_demo
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load, loads, locate, parse, read_text
from termbounce.scene.schema import Ball, Scene, Swarm, WorldSettings

CLEAN = """\
format = 1
title = "Наклон 斜面"

[world]
edges = "wrap"

[[ball]]
position = [3.0, 8.0]
method = "discrete"

[[swarm]]
count = 20
region = [[0.0, 4.0], [16.0, 9.0]]
"""
MEANING = Scene(
    title="Наклон 斜面",
    world=WorldSettings(edges="wrap"),
    ball=(Ball(position=(3.0, 8.0), method="discrete"),),
    swarm=(Swarm(count=20, region=((0.0, 4.0), (16.0, 9.0))),),
)
SPELLINGS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte order mark": "\ufeff" + CLEAN,
    "integers for floats": CLEAN.replace(".0", ""),
    "floats for integers": CLEAN.replace("20", "2e1").replace("= 1\n", "= 1.0\n"),
    "other case in choices": CLEAN.replace("wrap", "Wrap").replace("discrete", "DISCRETE"),
    "other corners": CLEAN.replace("[[0.0, 4.0], [16.0, 9.0]]", "[[16, 4], [0, 9]]"),
    "region past the edge": CLEAN.replace("[16.0, 9.0]", "[20, 10]"),
    "tabs and comments": CLEAN.replace(" = ", "\t=\t").replace("\n", " # it's [[[[[[[[[\n"),
    "no last line end": CLEAN.rstrip(),
}


def refusal(name_or_path):
    with pytest.raises(SceneError) as caught:
        load(name_or_path)
    return str(caught.value)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_mean_the_same(tmp_path, spelling):
    path = tmp_path / "сцена.TOML"
    path.write_bytes(SPELLINGS[spelling].encode())
    assert load(path) == MEANING
    assert read_text(path) == SPELLINGS[spelling]


def test_text_and_mappings_mean_what_the_file_does():
    data = tomllib.loads(CLEAN)
    assert loads("\ufeff" + CLEAN) == load(data) == load(MappingProxyType(data)) == MEANING
    assert data == tomllib.loads(CLEAN)


def test_a_mapping_may_hold_numpy_values():
    points = np.array([[0, 1], [2, 3]])
    motion = {"drive": "Swing", "period": np.float32(2), "shift": (np.int64(1), 0)}
    wall = {"points": points, "hits": np.float64(2), "closed": np.True_, "motion": motion}
    plain = "points = [[0, 1], [2, 3]]\nhits = 2\nclosed = true\n"
    plain += "motion = { drive = 'swing', period = 2, shift = [1, 0] }"
    assert load({"wall": [wall]}) == loads(f"[[wall]]\n{plain}")
    assert load({"wall": [wall | {"points": list(points)}]}) == loads(f"[[wall]]\n{plain}")


def test_what_only_a_mapping_can_hold_is_refused():
    endless = []
    endless += [endless, endless]
    assert "unknown key" in refusal({1: 2})
    assert "not a number" in refusal({"ball": [{"position": endless}]})
    assert "not a number" in refusal({"ball": [{"position": [1j, object()]}]})
    assert "lone surrogate" in refusal({"ball": [{"position": [1, 1], "name": "a\ud800"}]})
    assert "not one of" in refusal({"world": {"edges": "\ud800"}})
    assert "unknown key" in refusal({"world": {"\ud800": 1}})


def test_links_within_their_bounds_are_accepted():
    bob = {"position": [1, 1], "name": "bob"}
    for keys in (
        {"length": 5.04},
        {"kind": "string", "length": 9},
        {"kind": "spring", "length": 1, "stiffness": 4e8, "damping": 2e4},
    ):
        scene = load({"ball": [bob], "link": [{"ends": ["bob", [4, 5]], **keys}]})
        assert scene.link[0].length == keys["length"]


def test_an_empty_file_is_an_empty_scene():
    assert parse("") == Scene()


def test_a_repeated_wall_point_is_accepted():
    assert len(parse("[[wall]]\npoints = [[1, 1], [1, 1], [2, 2]]").wall) == 1


def test_a_demo_is_found_in_any_case():
    assert locate("SLOPES") == demo_paths()["slopes"]
    assert is_demo(locate("slopes"))


def test_a_file_hides_the_demo_of_its_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slopes").write_text('title = "mine"')
    (tmp_path / "welcome").mkdir()
    assert load("slopes").title == "mine"
    assert not is_demo(locate("slopes"))
    assert is_demo(locate("welcome"))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "a.toml").write_text('title = "home"')
    assert load("~/a.toml").title == "home"


def test_the_index_starts_with_the_default_and_describes_every_demo():
    assert demos()[0].name == "welcome"
    assert all(demo.title and demo.description for demo in demos())


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("slpoes", 'Did you mean "slopes"?'),
        ("slopes.toml", 'Did you mean "slopes"?'),
        ("ramp", 'Did you mean "Ramp.toml"?'),
        ("rmap.toml", 'Did you mean "Ramp.toml"?'),
        ("lab/dorp.toml", 'Did you mean "lab/drop.toml"?'),
        ("zzz.toml", "termbounce scenes"),
        ("", "termbounce scenes"),
        ("a\0b", "termbounce scenes"),
        ("Ramp.toml/x", "termbounce scenes"),
    ],
)
def test_a_missing_file_gets_the_nearest_name(tmp_path, monkeypatch, typed, cure):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lab").mkdir()
    (tmp_path / "Ramp.toml").touch()
    (tmp_path / "lab/drop.toml").touch()
    assert "no such file or demo" in refusal(typed)
    assert cure in refusal(typed)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-16"),
        'title = "a"'.encode("utf-16-le"),
        "\r\n# a".encode("utf-16-be"),
        'title = "Gefälle"'.encode("cp1252"),
        b"\x89PNG\r\n\x1a\n\0\0",
    ],
)
def test_other_encodings_are_named(tmp_path, content):
    path = tmp_path / "a.toml"
    path.write_bytes(content)
    assert refusal(path).startswith(str(path))
    assert "UTF-16, another encoding or binary" in refusal(path)


def test_what_is_not_a_file_is_refused_without_reading_it(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    assert "a directory" in refusal(tmp_path)
    assert "a pipe or a device" in refusal(tmp_path / "pipe")
    assert "a pipe or a device" in refusal("/dev/zero")
    assert "cannot be read" in refusal(tmp_path / "loop")
    assert "cannot be read" in refusal("x" * 5000)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "a.toml"
    path.touch()
    os.truncate(path, limits.MAX_FILE_SIZE + 1)
    assert "too large. The limit is 50 MB" in refusal(path)

"""The keys, options and stored edits of version 1.0.0, tried on the app in a real terminal."""

import cmath
import json
import math
import tomllib

import pytest
from pytest import approx
from textual.keys import key_to_character

from termbounce import load
from tests.released.record import HERE, SCENES
from tests.terminal.harness import TERMBOUNCE, Terminal, braille_count
from tests.ui.driving import in_event_loop, playing, until

DROP = str(SCENES["manual-lesson"])  # a ball that falls 5 m, and lands after 1.0096 s
PLAYING_KEYS = """b B tab shift+tab x c left right up down g f minus underscore plus = m
    space comma . j l J L k < > r t v p P s i a d ctrl+l o e ctrl+s ctrl+p ? f1 ctrl+z q ctrl+c"""
EDITING_KEYS = """w b p i d B enter space m M c a x delete backspace u y U f tab shift+tab T . comma
    escape e g s ctrl+s S n o L ? f1 q left right up down"""
LEFT, RIGHT, UP, DOWN, BACK_TAB = "\x1b[D", "\x1b[C", "\x1b[A", "\x1b[B", "\x1b[Z"


@pytest.fixture
def stats(tmp_path):
    return tmp_path / "stats.jsonl"


@pytest.fixture
def terminal(stats):
    options = "--paused --seed 3 --fps 20 --glyphs braille --bandwidth 10000 --cell-aspect 2.1"
    with Terminal([*TERMBOUNCE, DROP, "--stats", str(stats), *options.split()]) as terminal:
        terminal.wait_for_text("PAUSED")
        yield terminal


def newest(stats):
    lines = stats.read_text().split("\n")[:-1] if stats.exists() else []
    return json.loads(lines[-1]) if lines else {}


def pulling(strength, tilt=0):
    gravity = cmath.rect(strength, math.radians(tilt - 90))
    return approx([gravity.real, gravity.imag], abs=1e-9)


@in_event_loop
async def test_every_key_is_still_bound():
    def unbound(keys):
        bound = {name for key in app.active_bindings for name in (key, key_to_character(key))}
        return set(keys.split()) - bound

    async with playing() as (app, pilot):
        assert unbound(PLAYING_KEYS) == set()
        playground = app.screen
        await pilot.press("e")
        await until(lambda: app.screen is not playground)
        assert unbound(EDITING_KEYS) == set()


def test_the_keys_that_change_the_world_and_its_time(terminal, stats):
    for keys, field, value in [
        (".", "t", approx(1 / 60)),
        ("l", "t", approx(61 / 60)),
        (",", "t", 1),
        ("j", "t", 0),
        ("ll", "t", 2),
        ("k", "t", approx(1.0096, abs=1 / 60)),
        ("J", "t", 0),
        ("b", "count", 2),
        (BACK_TAB, "selected", 0),
        ("\t", "selected", 1),
        ("B", "count", 52),
        ("x", "count", 51),
        ("c", "count", 0),
        (UP, "gravity", pulling(10.81)),
        (DOWN, "gravity", pulling(9.81)),
        (RIGHT, "gravity", pulling(9.81, 15)),
        (LEFT, "gravity", pulling(9.81)),
        ("g", "gravity", pulling(1.62)),
        ("r", "count", 1),
    ]:
        terminal.send(keys)
        terminal.wait_for(lambda: newest(stats).get(field) == value)  # noqa: B023
    terminal.send("q")
    assert terminal.wait_for_exit() == 0


def test_the_keys_that_show_on_the_screen(terminal, stats):
    for keys, text, is_shown in [
        ("f", "constant", True),
        ("m", "discrete", True),
        ("+", "0.8", True),
        ("--", "0.6", True),
        (">", "×2", True),
        ("<", "×2", False),
        ("|", "Gravity", False),
        ("|", "Gravity", True),
        (" ", "PAUSED", False),
    ]:
        terminal.send(keys)
        terminal.wait_for_text(text, is_shown)
    terminal.wait_for(lambda: newest(stats)["paused"] is False)
    terminal.send("@")
    terminal.wait_for(lambda: braille_count(terminal.text) == 0)


def test_watch_reads_a_line_that_the_release_wrote(stats):
    stats.write_bytes((HERE / "stats.jsonl").read_bytes())
    with Terminal([*TERMBOUNCE, "watch", str(stats)]) as terminal:
        terminal.wait_for_text("first")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_the_editors_keys_build_a_scene(tmp_path):
    (path := tmp_path / "empty.toml").write_text('title = "Empty"\n')
    with Terminal([*TERMBOUNCE, str(path), "--paused"]) as terminal:
        terminal.wait_for_text("PAUSED")
        terminal.send("e")
        terminal.wait_for_text("EDIT")
        terminal.send(f"w{RIGHT * 4}\r{UP * 2}b{UP * 2}p{UP * 2}ixuy{LEFT * 8}d{LEFT}{DOWN}\rs")
        terminal.wait_for_text("Saved")
    scene = load(path)
    (x, y), end = scene.wall[0].points
    assert end == (x + 2, y)
    assert (scene.ball[0].position, scene.peg[0].position) == ((x + 2, y + 1), (x + 2, y + 2))
    assert (len(scene.emitter), len(scene.drain)) == (0, 1)


def test_unsaved_edits_that_the_release_kept_are_recovered_whole(tmp_path):
    (path := tmp_path / "ramp.toml").write_bytes(SCENES["manual-ramp"].read_bytes())
    kept = tmp_path / "state" / "termbounce" / "unsaved" / "1-1.json"
    kept.parent.mkdir(parents=True)
    kept.write_text((HERE / "unsaved.json").read_text().replace("/FOLDER", str(tmp_path)))
    with Terminal([*TERMBOUNCE, "--paused"]) as terminal:
        for prompt, key in ("Restore", "r"), ("EDIT", "s"), ("Saved", "q"):
            terminal.wait_for_text(prompt)
            terminal.send(key)
        assert terminal.wait_for_exit() == 0
    text = path.read_text("utf-8")
    assert "# the Moon" in text
    assert tomllib.loads(text) == {
        "format": 1,
        "title": "Rampe für Zoë",
        "description": "A ball rolls down a ramp and drops into a cup.",
        "world": {"gravity": [0, -1.62], "seed": 5},
        "wall": [{"points": [[1, 6], [8, 3], [10, 3]]}],
        "ball": [{"name": "first", "position": [2, 8], "restitution": 0.6, "color": "orange1"}],
        "peg": [{"position": [4, 2]}],
        "swarm": [{"count": 3, "region": [[10, 5], [14, 8]]}],
        "emitter": [{"position": [12, 4], "limit": 2}],
    }
    assert not kept.exists()

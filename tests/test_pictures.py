import errno
import io
import math
import os
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from PIL import Image, ImageSequence
from pytest import approx

from termbounce import World, loads
from termbounce.cli import main

AWKWARD = r"$\frac{$ <b>&"
EVERYTHING = f"""
title = '{AWKWARD}'
ball = [
    {{ name = 'a {AWKWARD}', position = [4, 6], color = "white" }},
    {{ name = "b", position = [8, 5] }},
    {{ name = "c", position = [11, 5], spin = 3 }},
]
link = [
    {{ ends = ["b", [8, 8]], kind = "spring" }},
    {{ ends = ["c", [13, 7]], kind = "string", over = [[12, 8]] }},
]
wall = [
    {{ points = [[3, 5.5], [5, 5.5]], hits = 1, one_way = true }},
    {{ points = [[1, 1], [3, 1]], motion = {{ drive = "steady", turn = 90, period = 1 }} }},
]
arc = [{{ position = [8, 3], radius = 2, angles = [180, 360] }}]
peg = [{{ position = [14, 2] }}]
gate = [{{ points = [[3, 3], [5, 3]], name = 'g {AWKWARD}' }}]
drain = [{{ region = [[14, 0], [16, 1]], name = 'd {AWKWARD}' }}]
emitter = [{{ position = [15, 8] }}]
"""
GLIDER = """
world = { size = [8, 4], gravity = [0, 0] }
ball = [{ position = [1, 2], velocity = [2, 0], radius = 0.4, color = "#0000ff" }]
"""


@pytest.fixture
def picture(tmp_path, capsys):
    def make(scene, name, *options):
        (tmp_path / "scene.toml").write_text(scene, encoding="utf-8")
        status = main(
            ["picture", str(tmp_path / "scene.toml"), "-o", str(tmp_path / name), *options]
        )
        out, err = capsys.readouterr()
        assert out == ""
        return (tmp_path / name).read_bytes() if status == 0 else (status, err)

    return make


def blue_spans(image):
    """The first and last column of each blue disc, from the left."""
    red, _, blue = np.moveaxis(np.asarray(image.convert("RGB"), int), 2, 0)
    is_disc = (blue - red > 15).sum(axis=0) > 0.02 * image.height  # and not only its thin path
    return np.flatnonzero(np.diff(is_disc)).reshape(-1, 2)


def test_a_strobe_has_a_flash_for_each_interval_and_is_to_scale(picture):
    data = picture(GLIDER, "out.PNG", "--seconds", "2.9", "--every", "0.71")
    spans = blue_spans(Image.open(io.BytesIO(data)))
    diameter = np.diff(spans).mean()
    assert np.diff(spans.mean(axis=1)) / diameter == approx([2 * 0.71 / 0.8] * 4, rel=0.03)


def test_an_animation_loops_in_real_time(picture):
    gif = Image.open(io.BytesIO(picture(GLIDER, "out.gif", "--seconds", "1")))
    frames = [(each.info["duration"], blue_spans(each)) for each in ImageSequence.Iterator(gif)]
    assert (len(frames), gif.info["loop"]) == (31, 0)
    assert sum(delay for delay, _ in frames[:30]) == 1000
    (first,), (last,) = frames[0][1], frames[30][1]
    assert (last.mean() - first.mean()) / np.ptp(first) == approx(2 / 0.8, rel=0.05)


def test_names_stay_text_and_a_picture_is_always_the_same(picture):
    data = picture(EVERYTHING, "out.svg", "--seconds", "0.5")
    texts = {each.text for each in ElementTree.fromstring(data).iterfind(".//{*}text")}
    assert {AWKWARD, *(f"{start} {AWKWARD}" for start in "agd"), "x (m)", "y (m)"} <= texts
    assert picture(EVERYTHING, "again.svg", "--seconds", "0.5") == data


@pytest.mark.parametrize("scene", [EVERYTHING, "world = { size = [0.01, 900] }"])
@pytest.mark.parametrize(("name", "start"), [("out.pdf", b"%PDF"), ("out.gif", b"GIF89a")])
def test_any_scene_can_be_drawn(picture, scene, name, start):
    assert picture(scene, name, "--seconds", "0.4", "--every", "0.2").startswith(start)


def test_a_strobe_can_end_at_an_event(picture):
    assert b"to 3.3 s" in picture(GLIDER, "out.svg", "--until", "impact")


@pytest.mark.parametrize(
    ("name", "options", "phrase"),
    [
        ("out.gif", ["--seconds", "1e6"], "frames are too many"),
        ("out.svg", ["--seconds", "2", "--every", "0.001"], "flashes are too many"),
        ("no/out.svg", [], "a folder that exists"),
    ],
)
def test_a_refusal_writes_nothing(picture, tmp_path, name, options, phrase):
    status, err = picture(GLIDER, name, *options)
    assert status == 2
    assert phrase in err
    assert not (tmp_path / name).exists()


def test_a_failed_write_keeps_the_old_picture(picture, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "out.svg").write_text("the old picture")
    monkeypatch.setattr(os, "fsync", fail)
    status, err = picture(GLIDER, "out.svg", "--seconds", "0")
    assert status == 1 and "No space left" in err
    assert (tmp_path / "out.svg").read_text() == "the old picture"


@pytest.mark.parametrize("name", ["out.svg", "out.gif"])
def test_a_law_that_fails_keeps_the_old_picture(picture, tmp_path, name):
    (tmp_path / name).write_text("the old picture")
    status, err = picture("ball = [{ position = [8, 8], force = ['sqrt(0.1 - t)', 0] }]", name)
    assert status == 2 and '"sqrt(0.1 - t)" has no value at t = 0.1' in err
    assert (tmp_path / name).read_text() == "the old picture"


def test_a_notebooks_backend_is_not_needed(tmp_path):
    command = [sys.executable, "-m", "termbounce", "picture", "pendulum", "--seconds", "0"]
    environment = os.environ | {"MPLBACKEND": "inline_of_another_interpreter"}
    subprocess.run([*command, "-o", tmp_path / "out.svg"], env=environment, check=True)
    assert (tmp_path / "out.svg").read_bytes().startswith(b"<?xml")


def test_a_letter_that_the_font_lacks_is_pointed_out(tmp_path, capsys):
    (tmp_path / "scene.toml").write_text('title = "月"', encoding="utf-8")
    main(["picture", str(tmp_path / "scene.toml"), "-o", str(tmp_path / "a.pdf"), "--seconds", "0"])
    assert "the font lacks" in capsys.readouterr().err


def test_plot_draws_things_where_they_are_now():
    world = World(loads(EVERYTHING))
    world.step(0.2)
    ax = Figure().add_subplot()
    assert world.plot(ax) is ax
    centres = np.concatenate([each.get_offsets() for each in ax.collections])
    assert all(place in centres.tolist() for place in world.positions.tolist())
    corners = np.concatenate(
        [path.vertices for each in ax.collections for path in each.get_paths()]
    )
    turned_end = 1 + 2 * math.cos(math.radians(18)), 1 + 2 * math.sin(math.radians(18))
    for point in (turned_end, (8, 1), (12, 8), (5, 3)):  # and the arc's foot, a pulley, the gate
        assert np.hypot(*(corners - point).T).min() < 1e-9


def test_a_box_is_drawn_by_its_corners_and_its_hinge_is_marked():
    text = "box = [{position = [8, 4], size = [4, 2], rotation = 90, name = 'a'}]\n"
    ax = World(loads(text + "joint = [{bodies = ['a'], position = [8, 5]}]")).plot(
        Figure().add_subplot()
    )
    (outlines,) = (each for each in ax.collections if isinstance(each, PolyCollection))
    corners = {tuple(corner) for corner in outlines.get_paths()[0].vertices.round(9).tolist()}
    assert corners == {(7, 2), (9, 2), (9, 6), (7, 6)}
    assert [line.get_xydata().tolist() for line in ax.lines if line.get_marker() == "o"] == [
        [[8, 5]]
    ]


def test_axes_and_times_take_units_that_fit(picture):
    scene = "world = {size = [2e-8, 2e-8], gravity = [0, 0], time_scale = 1e-11}"
    svg = picture(scene, "out.svg").decode()
    assert "x (nm)" in svg and ">20<" in svg and "every 1 ps, to 20 ps" in svg


def test_a_gate_shows_its_last_time_and_speed():
    scene = "ball = [{ position = [3, 8] }]\ngate = [{ points = [[2, 3], [4, 3]] }]"
    world = World(loads(scene))

    def labels():
        return [text.get_text() for text in world.plot(Figure().add_subplot()).texts]

    assert labels() == ["gate1"]
    world.run(until="gate")
    assert labels() == [f"gate1\n{(2 * 5 / 9.81) ** 0.5:.4g} s\n{(2 * 5 * 9.81) ** 0.5:.4g} m/s"]


def test_the_names_of_neighbours_do_not_cover_each_other():
    world = World()
    for x in 7.5, 8, 8.5:
        world.add_ball((x, 4), name=f"the ball at {x}")
    ax = world.plot(Figure().add_subplot())
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1, 1, 1]  # each only itself


def test_a_world_shows_itself_in_a_notebook():
    assert len(blue_spans(Image.open(io.BytesIO(World(loads(GLIDER))._repr_png_())))) == 1


def test_without_matplotlib_the_error_says_how_to_get_it(picture, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    status, err = picture(GLIDER, "out.svg")
    assert status == 2
    command = shlex.split(err.split("`")[1])
    assert sys.executable in command and command[-1] == "matplotlib"
    with pytest.raises(ImportError, match="pip install"):
        World().plot()
    assert World()._repr_png_() is None


def test_the_library_loads_neither_matplotlib_nor_textual():
    program = "import sys, termbounce; termbounce.World()"
    program += "; print({'matplotlib', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"set()\n"

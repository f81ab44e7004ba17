import contextlib
import io
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import termbounce as package
from termbounce.cli import COMMANDS, parse_arguments
from termbounce.options import AppOptions
from termbounce.render.glyphs import GLYPH_SETS
from termbounce.scene.demos import demo_paths

CROWDED = "[[swarm]]\ncount = 5000\nradius = 0.5\n"


@pytest.mark.parametrize(
    ("is_compiled", "rest"),
    [(True, "(compiled)\n"), (False, "(not compiled, and so slower: install a C compiler")],
)
def test_version_says_whether_the_core_is_compiled(termbounce, monkeypatch, is_compiled, rest):
    monkeypatch.setattr("termbounce.compiled.is_compiled", lambda: is_compiled)
    status, out, err = termbounce("--version")
    assert (status, out.count("\n"), err) == (0, 1, "")
    assert out.startswith(f"termbounce {package.__version__} {rest}")


def test_help_names_every_command_and_each_has_its_own(termbounce):
    overview = termbounce("--help").out
    for command in COMMANDS:
        assert f"\n  {command} " in overview
        assert termbounce(command, "--help").out.startswith(f"usage: termbounce {command}")


def test_help_loads_none_of_the_heavy_libraries():
    program = "import sys, termbounce.cli; print({'numpy', 'rich', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"set()\n"


def test_scenes_lists_a_demo_a_line(termbounce):
    assert [line.split()[0] for line in termbounce("scenes").out.splitlines()] == list(demo_paths())


def test_check_goes_on_after_a_bad_file(termbounce, scene_file):
    bad = scene_file("[world]\ngravity = 9.81", "bad.toml")
    good = scene_file("[[swarm]]\ncount = 2\n[[peg]]\nposition = [1, 1]", "good.toml")
    status, out, err = termbounce("check", bad, good)
    assert (status, out) == (2, f"{good}: ok (2 balls, 1 peg)\n")
    assert err.startswith(f"termbounce: {bad}, line 2: [world] gravity")
    assert termbounce("check", good).status == 0


def test_check_warns_of_a_friction_that_does_nothing(termbounce, scene_file):
    path = scene_file(
        "ball = [{position = [2, 8], friction = 0}]\n\n[[peg]]\nposition = [1, 1]\nfriction = 0.8"
    )
    status, out, err = termbounce("check", path)
    assert (status, out) == (0, f"{path}: ok (1 ball, 1 peg)\n")
    assert err.startswith(f"termbounce: warning: {path}, line 5: [[peg]] number 1, friction: 0.8 ")
    assert termbounce("check", path, "--set", "ball.1.friction=0.8") == (0, out, "")


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_swarm_that_cannot_fit_is_named_with_its_file(termbounce, scene_file, command):
    path = scene_file(CROWDED)
    status, out, err = termbounce(command, path)
    assert (status, out) == (2, "")
    assert err.startswith(f"termbounce: {path}, line ")
    assert "[[swarm]] number 1" in err


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        ("--fps 0", "from 0.1 to 240"),
        ("--fps -5", "--fps"),
        ("--fps nan", "--fps"),
        ("--bandwidth 0", "--bandwidth"),
        ("--cell-aspect inf", "--cell-aspect"),
        ("--seed -1", "whole number"),
        ("--seed 1.5", "whole number"),
        ("--glyphs dots", "braille"),
        ("--stats ramp.TOML", "is a scene"),
        ("--stats s --stats-every 0", "--stats-every"),
        ("--stats-every 5", "--stats FILE"),
        ("--no-balls", "--stats FILE"),
        ("--tour slopes", "no SCENE"),
        ("--pasued", 'Did you mean "--paused"?'),
        ("scenez", 'Did you mean "scenes"?'),
        ("welcom", 'Did you mean "welcome"?'),
        ("slopes welcome", "welcome is not expected"),
        ("help", 'Did you mean "--help"?'),
        ("--seed 1 run slopes", "The command comes first"),
        ("slopes --seconds 3", "an option of `termbounce run SCENE`"),
        ("run slopes --fps 3", "an option of `termbounce SCENE`"),
        ("run", "SCENE"),
        ("run slopes --every 0", "--every"),
        ("run slopes --every 0,1", "decimal point"),
        ("run slopes --rate -60", "--rate"),
        ("run slopes --rate 1e9", "to 100,000"),
        ("run slopes --seconds -1", "--seconds"),
        ("run slopes --second=1", 'Did you mean "--seconds"?'),
        ("run slopes --\x1b[2J", r"--\x1b[2J"),
        ("check", "SCENE"),
        ("watch .", "a directory"),
    ],
)
def test_bad_usage_exits_2_with_the_cure(termbounce, words, phrase):
    status, out, err = termbounce(*words.split())
    assert (status, out) == (2, "")
    assert phrase in err


def test_the_app_gets_its_options(termbounce, monkeypatch):
    launches = []
    monkeypatch.setattr(
        "termbounce.ui.launch.launch", lambda *given, **_: launches.append(given) or 0
    )
    termbounce()
    words = "--stats s --fps 9 --paused --seed 4 --glyphs ASCII --bandwidth 56 --cell-aspect 1.8"
    termbounce(*words.split(), "--stats-every", 2, "--no-balls", "--set", "world.seed=1", "slopes")
    chosen = AppOptions(
        overrides=("world.seed=1",),
        stats_every=2,
        with_balls=False,
        stats=Path("s"),
        fps=9,
        paused=True,
        seed=4,
        glyphs="ascii",
        bandwidth=56,
        cell_aspect=1.8,
    )
    assert [(path.stem, options) for _, path, options in launches] == [
        ("welcome", AppOptions()),
        ("slopes", chosen),
    ]


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
def test_every_glyph_set_can_be_chosen(glyphs):
    assert parse_arguments(["--glyphs", glyphs])[1].glyphs == glyphs


OPTIONS = ["--fps", "--seed", "--bandwidth", "--cell-aspect", "--stats", "--glyphs", "--paused"]
OPTIONS += ["--seconds", "--every", "--rate", "--format", "--no-balls", "--"]
values = st.floats().map(str) | st.integers().map(str) | st.text(max_size=6)


@settings(max_examples=200)
@given(
    st.sampled_from([[], ["run", "slopes"], ["watch"], ["check"]]),
    st.lists(st.tuples(st.sampled_from(OPTIONS), values), max_size=2),
)
def test_any_options_give_sound_numbers_or_a_usage_error(command, options):
    words = [*command, *(word for option in options for word in option)]
    try:
        with contextlib.redirect_stderr(io.StringIO()) as message:
            _, arguments = parse_arguments(words)
    except SystemExit as ending:
        assert ending.code in (0, 2)
        assert "\x1b" not in message.getvalue()
    else:
        late = "seconds", "every", "rate"  # their ranges wait for the scene's time_scale
        given = (value for name, value in vars(arguments).items() if name not in late)
        numbers = [value for value in given if isinstance(value, float)]
        assert all(0 <= number <= 1e7 for number in numbers)


@pytest.mark.parametrize("words", [[], ["slopes"], ["watch", "stats.jsonl"]])
def test_windows_is_told_what_to_use_instead(termbounce, monkeypatch, words):
    monkeypatch.setattr(sys, "platform", "win32")
    status, out, err = termbounce(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "WSL" in err

"""The manual's examples run as printed, and its tables agree with the code."""

import contextlib
import re
import shlex
import tomllib
from pathlib import Path

import msgspec
import pytest

from termbounce import World, load
from termbounce.cli import main, parse_arguments
from termbounce.samples import Sample
from termbounce.scene import limits
from termbounce.scene.schema import REPEATED_TABLES, Ball, Scene, WorldSettings

DOCS = Path(__file__).parent.parent / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def table_under(heading, name):
    """The cells of the first table after a heading, a list for each row."""
    section = page(name).split(f"## {heading}\n")[1]
    rows = re.search(r"(\|.*\n)+", section)[0].splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def output_of(command, capsys):
    words, _, target = command.partition(" > ")
    main(shlex.split(words)[1:])
    out, err = capsys.readouterr()
    if target:
        Path(target).write_text(out)
    return err if target else out + err


@pytest.mark.parametrize("name", ["scenes.md", "samples.md", "python.md", "lesson.md"])
def test_the_examples_print_what_the_page_shows(name, tmp_path, capsys):
    """A TOML block that starts with a file's name is saved for the blocks after it."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    assert blocks
    with contextlib.chdir(tmp_path):
        for language, text in blocks:
            if language == "toml":
                named = re.match(r"# (\S+)\n", text)
                Path(named[1] if named else "example.toml").write_text(text)
                if not named:
                    World(load("example.toml")).step()
            elif language == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                    assert output_of(command, capsys) == shown
            elif language == "python":
                exec(text, {})
            elif language == "text":
                assert capsys.readouterr().out == text


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("The top of the file", Scene),
        ("`[world]`", WorldSettings),
        *((f"`[[{name}]]`", kind) for name, kind in REPEATED_TABLES.items()),
    ],
)
def test_every_scene_key_is_listed_with_its_default(heading, kind):
    listed = {key.strip("`"): default for key, default, _ in table_under(heading, "scenes.md")}
    fields = {field.name: field for field in msgspec.structs.fields(kind)}
    elsewhere = {"world", *REPEATED_TABLES}
    if heading in ("`[[swarm]]`", "`[[emitter]]`"):
        elsewhere = set(Ball.__struct_fields__)
    assert listed.keys() == fields.keys() - elsewhere
    for key, default in listed.items():
        assert (default == "required") == fields[key].required
        if literal := re.fullmatch("`([^`]*)`", default):
            value = tomllib.loads(f"value = {literal[1]}")["value"]
            assert msgspec.convert(value, fields[key].type) == fields[key].default
        else:
            assert fields[key].default in (None, "", msgspec.NODEFAULT)


def test_the_table_of_limits():
    def number(cell):
        return None if not cell else float(cell.replace(",", ""))

    listed = [(number(low), number(high)) for _, low, high in table_under("Limits", "scenes.md")]
    assert listed == [
        (None, limits.MAX_FILE_SIZE),
        (None, limits.MAX_NESTING),
        (None, limits.MAX_BALLS),
        (None, limits.MAX_SEGMENTS),
        (None, limits.MAX_SOURCES),
        (None, limits.MAX_NAME_LENGTH),
        (None, limits.MAX_DESCRIPTION_LENGTH),
        (limits.MIN_WORLD_SIZE, limits.MAX_WORLD_SIZE),
        (-limits.MAX_WORLD_SIZE, limits.MAX_WORLD_SIZE),
        (limits.MIN_RADIUS, limits.MAX_RADIUS),
        (limits.MIN_MASS, limits.MAX_MASS),
        (None, limits.MAX_SPEED),
        (None, limits.MAX_SPIN),
        (None, limits.MAX_ACCELERATION),
        (0, limits.MAX_DAMPING),
        (0, limits.MAX_FRICTION),
        (limits.MIN_EMITTER_RATE, limits.MAX_EMITTER_RATE),
        (0, float(limits.MAX_WHOLE_NUMBER)),
        (limits.MIN_STEP_RATE, limits.MAX_STEP_RATE),
        (0, limits.MAX_DURATION),
        (1 / limits.MAX_STEP_RATE, limits.MAX_DURATION),
        (limits.MIN_FRAME_RATE, limits.MAX_FRAME_RATE),
        (limits.MIN_BANDWIDTH, limits.MAX_BANDWIDTH),
        (limits.MIN_CELL_ASPECT, limits.MAX_CELL_ASPECT),
    ]


def test_the_options_of_run_are_listed_with_their_defaults():
    rows = table_under("`termbounce run SCENE`", "samples.md")
    defaults = vars(parse_arguments(["run", "slopes"])[1])
    assert len(rows) == len(defaults) - len(["scene"])
    for option, default, _ in rows[:3]:
        assert defaults[option.split()[0].strip("`-")] == float(default.strip("`"))


def test_every_key_of_a_sample_is_listed():
    listed = [key.strip("`") for key, _ in table_under("JSON Lines", "samples.md")]
    assert listed == list(Sample.__struct_fields__)


def test_every_member_of_world_is_listed():
    rows = table_under("`World(scene=None)`", "python.md")
    listed = {re.match(r"`(\w+)", member)[1] for member, _ in rows}
    assert listed == {name for name in dir(World) if not name.startswith("_")}

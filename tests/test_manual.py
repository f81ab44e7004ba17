"""The manual's examples run as printed, and its tables agree with the code."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest

from termbounce import World, loads
from termbounce.cli import main, parse_arguments
from termbounce.experiments.events import EventSample
from termbounce.experiments.schedule import Schedule
from termbounce.samples import Sample

DOCS = Path(__file__).parent.parent / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def table_under(heading, name):
    """The cells of the first table after a heading, a list for each row."""
    section = page(name).split(f"## {heading}\n")[1]
    rows = re.search(r"(\|.*\n)+", section)[0].splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def names_under(heading, name):
    return re.findall(r"`(\w+)", " ".join(row[0] for row in table_under(heading, name)))


def output_of(command, capsys):
    words, _, target = command.partition(" > ")
    main(shlex.split(words)[1:])
    out, err = capsys.readouterr()
    if target:
        Path(target).write_text(out)
    return err if target else out + err


@pytest.mark.parametrize("name", ["scenes.md", "samples.md", "python.md", "lesson.md"])
def test_the_examples_print_what_the_page_shows(name, tmp_path, capsys):
    """A block that starts with a file's name is saved for the blocks after it."""
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    assert blocks
    with contextlib.chdir(tmp_path):
        for language, text in blocks:
            if named := re.match(r"# (\S+)\n", text):
                Path(named[1]).write_text(text, encoding="utf-8")
            elif language == "toml":
                World(loads(text)).step()
            elif language == "console":
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                    assert output_of(command, capsys) == shown
            elif language == "python":
                exec(text, {})
            elif language == "text":
                assert capsys.readouterr().out == text


def test_the_options_of_run_are_listed_with_their_defaults():
    rows = table_under("`termbounce run SCENE`", "samples.md")
    defaults = vars(parse_arguments(["run", "slopes"])[1])
    assert len(rows) == len(defaults) - len(["scene"])
    usual = Schedule.asked(1, None, None, None)
    listed = [float(default.strip("`")) for _, default, _ in rows[:3]]
    assert listed == pytest.approx([usual.seconds, usual.every, 1 / usual.dt])


@pytest.mark.parametrize(("heading", "record"), [("JSON Lines", Sample), ("Events", EventSample)])
def test_every_key_of_a_line_is_listed(heading, record):
    assert names_under(heading, "samples.md") == list(record.__struct_encode_fields__)


def test_every_member_of_world_is_listed():
    listed = names_under("`World(scene=None, *, events=False)`", "python.md")
    assert set(listed) == {name for name in dir(World) if not name.startswith("_")}

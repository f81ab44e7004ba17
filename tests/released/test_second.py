"""The scenes and unsaved edits of the second release, and the examples of both.

The files in `second/` were written by that release's code, and are never made again.
"""

import contextlib
import curses
import json
import re
import shlex
import tomllib
from pathlib import Path
from unittest.mock import Mock

import pytest
from pytest import approx

from termbounce import World, load, loads
from termbounce.cli import main
from termbounce.editing import recovery
from termbounce.editing.writing import checked_text
from tests.released.record import HERE, summary

STARTS = json.loads((HERE / "second/starts.json").read_text())
FIGURE = re.compile(r"\d+\.\d{3,}")
PAGES = {
    f"{path.stem} {name}": text
    for path in sorted((HERE / "examples").iterdir())
    for name, text in re.findall(
        r"^## (\S+)\n(.*?)(?=^## |\Z)", path.read_text("utf-8"), re.S | re.M
    )
}


@pytest.mark.parametrize("name", STARTS)
def test_a_scene_loads_to_the_same_start_and_runs(name):
    world, record = World(load(HERE / f"second/{name}.toml")), STARTS[name]
    now, sample = summary(world), world.sample(balls=False)
    assert now.pop("figures") == approx(record["figures"], rel=1e-5, abs=1e-9)  # as set down
    assert now.items() <= record.items()
    assert list(sample["impulses"]) == record["surfaces"]
    links = [[link["name"], approx(link["length"])] for link in sample["links"]]
    assert links == record["links"]
    world.step()


def test_unsaved_edits_of_every_kind_are_recovered_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    text = (HERE / "second/unsaved.json").read_text().replace("/FOLDER", str(tmp_path))
    record, path = json.loads(text), tmp_path / "clock.toml"
    path.write_text(record["text_on_disk"])
    recovery.folder().mkdir(parents=True)
    (recovery.folder() / "1-1.json").write_text(text)
    (kept,) = recovery.kept()
    document = kept.document
    document.save(path, document.draft, checked_text(document.draft).text)
    draft, saved = record["draft"], path.read_text("utf-8")
    tables = {
        kind: [row["values"] for row in rows] for kind, rows in draft["things"].items() if rows
    }
    assert tomllib.loads(saved) == {
        **draft["heading"], "world": draft["world"], "view": draft["view"], **tables
    }  # fmt: skip
    assert "# the weight" in saved


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run_and_print_what_they_did(page, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(curses, "wrapper", lambda game: game(Mock(getch=lambda: -1)))
    monkeypatch.setattr(curses, "napms", lambda _: None)
    with contextlib.chdir(tmp_path):
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.S | re.M):
            if named := re.match(r"# (\S+\.toml)\n", text):
                Path(named[1]).write_text(text, encoding="utf-8")
            elif language == "toml":
                World(loads(text)).step()
            elif language == "python":
                capsys.readouterr()
                exec(text, {})
            elif language == "text":
                assert capsys.readouterr().out == text
            else:
                for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                    check_command(command, shown, capsys)


def check_command(command, shown, capsys):
    words, _, target = command.partition(" > ")
    capsys.readouterr()
    status, (out, err) = main(shlex.split(words)[1:]), capsys.readouterr()
    assert status == (2 if shown.startswith("termbounce:") else 0), err
    if target:
        Path(target).write_text(out)
    elif shown.startswith("{"):  # later releases add keys
        then, now = json.loads(shown), json.loads(out)
        assert then.pop("balls")[0].items() <= now["balls"][0].items()
        assert then.items() <= now.items()
    elif not status:  # to the last digit, or to the 1e-5 within which a release knew a swing's time
        assert FIGURE.sub("", out) == FIGURE.sub("", shown)
        for now, then in zip(FIGURE.findall(out), FIGURE.findall(shown), strict=True):
            last_digit = 10 ** -len(then.partition(".")[2])
            assert float(now) == approx(float(then), abs=1.5 * last_digit, rel=1e-5)

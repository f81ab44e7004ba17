"""Fails when a release of Textual drops a private name that termbounce relies on."""

import ast
import inspect
from pathlib import Path

import pytest
from textual.app import App
from textual.geometry import Region

import termbounce
from termbounce.terminal import internals


@pytest.mark.parametrize("name", ["_display", "_handle_exception", "_set_pointer_shape"])
def test_overridden_methods_are_still_textuals(name):
    ours, theirs = (getattr(owner, name) for owner in (internals.InterceptedApp, App))
    assert list(inspect.signature(ours).parameters) == list(inspect.signature(theirs).parameters)


def test_attributes_that_are_read_still_exist():
    assert App()._batch_count == 0
    assert {"strips", "region"} <= set(vars(internals.LayoutUpdate([], Region())))
    assert {"chops", "spans", "chop_ends"} <= set(vars(internals.ChopsUpdate([], [], [])))
    parser = internals.XTermParser()
    assert [event.key for event in [*parser.feed("\x1b[A"), *parser.tick()]] == ["up"]


def test_no_other_module_imports_a_private_part_of_textual():
    importers = {
        path.name
        for path in Path(termbounce.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("textual")
        if "._" in node.module or any(alias.name.startswith("_") for alias in node.names)
    }
    assert importers == {"internals.py"}

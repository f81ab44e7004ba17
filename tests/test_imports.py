"""Imports point one way."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from termbounce.compiled import FOLDERS

PACKAGE = Path(__file__).parent.parent / "termbounce"

# A part may import those in the layers below its own.
LAYERS = [
    {"__main__"},
    {"cli"},
    {"commands", "__init__", "widgets"},
    {"ui", "world"},
    {"sharing"},
    {"terminal", "editing", "sandbox", "stats", "experiments", "pictures"},
    {"render", "samples", "moment", "options"},
    {"physics"},
    {"scene"},
    {"text", "files", "compiled"},
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
PLAIN_SCENE_DATA = {
    f"termbounce.scene.{name}" for name in ("schema", "limits", "errors", "geometry", "kinds")
}
USES_TEXTUAL = {"ui", "terminal", "widgets"}
FOR_COMPILED_CODE = {"librt", "mypy_extensions", *sys.stdlib_module_names}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


NAMES_BY_FILE = {path: list(imports_of(path)) for path in PACKAGE.rglob("*.py")}
IMPORTS = [(part_of(path), name) for path, names in NAMES_BY_FILE.items() for name in names]


@pytest.mark.parametrize("part", sorted(DEPTH))
def test_a_part_imports_only_from_lower_layers(part):
    used = {name.split(".")[1] for by, name in IMPORTS if by == part and "termbounce." in name}
    others = (used & DEPTH.keys()) - {part}
    assert {other for other in others if DEPTH[other] <= DEPTH[part]} == set()


def test_every_part_has_a_layer():
    assert {part_of(path) for path in NAMES_BY_FILE} <= DEPTH.keys()


@pytest.mark.parametrize("folder", FOLDERS)
def test_compiled_code_imports_nothing_of_ours_from_outside_its_folder(folder):
    """The compiler sees one folder at a time, and would treat the rest as slow, untyped Python."""
    own = module_of(PACKAGE / folder) + "."
    for path in (PACKAGE / folder).rglob("*.py"):
        for name in NAMES_BY_FILE[path]:
            assert name.startswith(own) or name.split(".")[0] in FOR_COMPILED_CODE, path


def test_only_the_interface_and_the_link_know_of_textual():
    assert {part for part, name in IMPORTS if name.startswith("textual")} == USES_TEXTUAL


def test_the_physics_needs_only_numpy_and_the_scenes_plain_data():
    for name in (name for part, name in IMPORTS if part == "physics"):
        if name.startswith("termbounce.scene"):
            assert ".".join(name.split(".")[:3]) in PLAIN_SCENE_DATA
        else:
            assert name.split(".")[0] in {"termbounce", "numpy", "msgspec", *FOR_COMPILED_CODE}


def test_private_names_of_textual_are_imported_only_by_the_link():
    private = {part for part, name in IMPORTS if name.startswith("textual") and "._" in name}
    assert private <= {"terminal"}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and for type checking count too."""
    names = {module_of(path): names for path, names in NAMES_BY_FILE.items()}

    def home_of(name):
        return name if name in names else name.rpartition(".")[0]

    graph = {module: set(map(home_of, used)) & names.keys() for module, used in names.items()}
    assert set(TopologicalSorter(graph).static_order()) == names.keys()


def test_the_core_is_reached_only_through_the_physics():
    assert {part for part, name in IMPORTS if name.startswith("termbounce.physics.core")} <= {
        "physics"
    }

"""Compiles the hot loops with mypyc. The project's metadata is in pyproject.toml.

TERMBOUNCE_COMPILE says what to do: `auto` (the default) leaves the same files to run as plain
Python if the C build fails, `required` lets that fail the install, and `never` does not try.
A type error always fails it.
"""

import os
import runpy
import sys
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

COMPILED = runpy.run_path("termbounce/compiled.py")
FOLDERS = [Path("termbounce", folder) for folder in COMPILED["FOLDERS"]]
MODE = os.environ.get("TERMBOUNCE_COMPILE") or "auto"

# A library is built from its own folder alone, so it needs no dependency installed, and no
# constant from another file can be left stale inside it.
MYPY_OPTIONS = ["--config-file=", "--follow-imports=skip", "--ignore-missing-imports"]
GCC_OPTIONS = [
    "-ffp-contract=off",  # a fused multiply-add rounds once where Python rounds twice
    "-fno-math-errno",  # lets sqrt be one instruction
    "-fno-semantic-interposition",  # lets one function of a library be inlined in another
    "--param=max-inline-insns-auto=120",  # error checks make a one-line function look large
    "-Wno-error",  # a newer compiler's warning is no reason to run slowly
]


def library(folder: Path) -> list[Extension]:
    """One library for the folder, so that its modules call and inline each other directly."""
    from mypyc.build import mypycify

    sources = sorted(str(path) for path in folder.rglob("*.py") if path.stem != "__init__")
    if not sources:
        return []
    name = ".".join([*folder.parts, COMPILED["LIBRARY"]])
    built = mypycify([*MYPY_OPTIONS, *sources], opt_level="3", debug_level="0", group_name=name)
    for extension in built:
        if "-O3" in extension.extra_compile_args:  # Microsoft's compiler has other options
            extension.extra_compile_args = [*extension.extra_compile_args, *GCC_OPTIONS]
    return built


def extensions() -> list[Extension]:
    if MODE not in ("auto", "required", "never"):
        sys.exit(f"TERMBOUNCE_COMPILE is {MODE!r}, but must be auto, required or never")
    # pip asks for the metadata in runs of their own, which need no C.
    if MODE == "never" or {"egg_info", "dist_info", "sdist"} & set(sys.argv):
        return []
    return [extension for folder in FOLDERS for extension in library(folder)]


def binaries(root: str) -> set[Path]:
    paths = (path for folder in FOLDERS for path in (root / folder).rglob("*"))
    return {path for path in paths if path.suffix in (".so", ".pyd")}


class BuildAllOrNothing(build_ext):
    """Python imports a binary in preference to its source, so a stale or stray one must go."""

    def run(self) -> None:
        wanted = {Path(self.build_lib, self.get_ext_filename(e.name)) for e in self.extensions}
        in_place = binaries(".") if self.inplace else set()
        for path in in_place | (binaries(self.build_lib) - wanted):
            path.unlink()
        self.parallel = True
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            for path in binaries(self.build_lib):
                path.unlink()
            if MODE == "required":
                raise
            self.extensions.clear()
            self.warn(f"{error}\ntermbounce will run uncompiled: {COMPILED['cure']()}")


setup(
    packages=[*find_packages(include=["termbounce", "termbounce.*"]), "termbounce.demo_scenes"],
    ext_modules=extensions(),
    cmdclass={"build_ext": BuildAllOrNothing},
)

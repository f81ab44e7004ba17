PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
TOO_OLD := termbounce needs Python 3.11 or newer. Name one: make run PYTHON=python3.13

.PHONY: run test lint bench bench-ssh soak pictures

run: .venv/.app
	@$(BIN)/termbounce $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -q -n 2 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev
	$(BIN)/python -m benchmarks.physics $(ARGS)
	$(BIN)/python -m benchmarks.drawing

bench-ssh: .venv/.dev
	$(BIN)/python -m benchmarks.ssh $(ARGS)

soak: .venv/.dev
	$(BIN)/python -m benchmarks.soak $(ARGS)

pictures: .venv/.dev
	$(BIN)/python -m docs.make_pictures

# Keyed on pip: where venv support is missing, a failed attempt leaves a python behind.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("$(TOO_OLD)")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e '.[dev]'
	@touch $@ .venv/.app

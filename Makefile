PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
TOO_OLD := termbounce needs Python 3.11 or newer. Name one: make run PYTHON=python3.13

# Named after all that goes into the libraries, so that any edit, new file or deletion rebuilds them.
HOT_LOOPS := $(sort $(shell find termbounce/physics/core termbounce/render/loops -name '*.py' 2>/dev/null))
COMPILED := .venv/.compiled-$(TERMBOUNCE_COMPILE)$(firstword $(shell cksum setup.py $(HOT_LOOPS) | cksum))

.PHONY: run test lint compile bench bench-ssh soak pictures

run: $(COMPILED)
	@$(BIN)/termbounce $(ARGS)

test: .venv/.dev $(COMPILED)
	$(BIN)/pytest -q -n 2 $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

compile:
	@rm -f .venv/.compiled-*
	@$(MAKE) --no-print-directory $(COMPILED)

bench: .venv/.bench $(COMPILED)
	$(BIN)/python -m benchmarks.physics $(ARGS)
	$(if $(ARGS),,$(BIN)/python -m benchmarks.drawing)

bench-ssh: .venv/.dev $(COMPILED)
	$(BIN)/python -m benchmarks.ssh $(ARGS)

soak: .venv/.dev $(COMPILED)
	$(BIN)/python -m benchmarks.soak $(ARGS)

pictures: .venv/.dev $(COMPILED)
	$(BIN)/python -m docs.make_pictures

# Keyed on pip: where venv support is missing, a failed attempt leaves a python behind.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("$(TOO_OLD)")'
	$(PYTHON) -m venv .venv

# The libraries are built by the last rule, with the pinned mypy, and not once for each extra.
.venv/.app: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) mypy setuptools
	TERMBOUNCE_COMPILE=never $(INSTALL) --no-build-isolation -e .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.app
	TERMBOUNCE_COMPILE=never $(INSTALL) --no-build-isolation -e '.[$*]'
	@touch $@

$(COMPILED): .venv/.app
	@rm -f .venv/.compiled-*
	@echo 'Compiling the physics and the drawing. This takes a minute or two.' >&2
	@$(BIN)/python setup.py --quiet build_ext --inplace >&2
	@touch $@

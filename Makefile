PYTHON ?= python3
BIN := .venv/bin
# uv is a few times quicker than pip, and pip brings it.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: run install quick test lint wheel-check bench

run: install
	$(BIN)/fastbrain evolve --nodes 1000000
	@printf '\nTo get fastbrain on your PATH:  source %s/activate\n' '$(BIN)'

install: .venv/installed

quick: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4 -m "not slow"

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto --maxprocesses 4

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

wheel-check: .venv/installed-dev
	PATH="$(CURDIR)/$(BIN):$$PATH" bash .ci/check-installs

bench: install
	$(BIN)/python -m benchmarks.speed

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fastbrain needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q fastbrain
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

# Each target sets up what it needs in .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# Where Python is told to write no bytecode, each of the tests' many processes would compile afresh.
COMPILE := $(BIN)/python -m compileall -q autograder course solutions_pkg

.PHONY: demo study test colab lint audit benchmark

demo: .venv/installed
	$(BIN)/bayeslab demo

study: .venv/installed
	$(BIN)/bayeslab study

test: .venv/installed-dev
	$(COMPILE)
	$(BIN)/python -m pytest -q -n auto --dist loadgroup

# One-file notebooks on Colab's library versions. LESSON=02 runs only that one.
colab: .venv/installed-dev .venv/colab/installed
	COLAB_PYTHON=.venv/colab/bin/python $(BIN)/python -m pytest -q tests/colab -k "$(LESSON)"

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for checks in source/*/checks.py; do $(BIN)/mypy $$checks || exit 1; done
	$(BIN)/lint-imports
	$(BIN)/bayeslab build --check

audit: .venv/installed
	$(COMPILE)
	$(BIN)/bayeslab audit --seeds $(or $(SEEDS),200)

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bayeslab needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute or two."
	$(INSTALL) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) -e '.[dev]'
	touch $@

.venv/colab/installed: tests/colab/requirements.txt | $(BIN)/python
	$(BIN)/python -m venv --clear .venv/colab
	.venv/colab/bin/python -m pip install --quiet --disable-pip-version-check --no-deps -r $<
	touch $@

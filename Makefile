# Each target sets up what it needs in .venv. `make PYTHON=python3.13 test` picks the interpreter.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/.runtime
	$(BIN)/logicfit demo

test: .venv/.development
	$(BIN)/pytest -q -n auto tests backends/maxsat

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m compileall -q src backends compare
	touch $@

.venv/.development: pyproject.toml backends/maxsat/pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]' --editable backends/maxsat
	$(BIN)/python -m compileall -q src backends compare
	touch $@ .venv/.runtime

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run demo test long-tests lint crashes storms long-play released-tests

run: .venv/with-postgres
	$(BIN)/deathcup

demo: .venv/with-demo
	$(BIN)/deathcup demo $(ARGS)

test: .venv/with-dev
	$(BIN)/pytest -n auto --dist worksteal -m "not long" $(ARGS)

long-tests: .venv/with-dev
	$(BIN)/pytest -n auto --dist worksteal -m long $(ARGS)

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

crashes: .venv/with-dev
	$(BIN)/python -m tests.process.crashes $(ARGS)

storms: .venv/with-dev
	STORM_ROUNDS=20 STORM_SECONDS=8 $(BIN)/pytest tests/delivery/test_storm.py

long-play: .venv/with-dev
	$(BIN)/python -m tests.combat.long_play $(ARGS)

released-tests: .venv/with-dev
	$(BIN)/python -m tests.releases.rerun $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[$*]'
	touch $@

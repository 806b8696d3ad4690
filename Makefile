PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-postgres lint promises messages

run: .venv/installed
	@exec $(BIN)/abbacus serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.on_postgres -n 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint --check
	$(BIN)/mypy
	$(BIN)/lint-imports

promises: .venv/installed
	@if [ -f ../shared/released/check.py ]; then $(BIN)/python ../shared/released/check.py; \
	else echo "Skipped the check against earlier releases: ../shared is absent."; fi

messages: .venv/installed
	$(BIN)/abbacus makemessages --locale de --no-location --no-obsolete --no-wrap --ignore tests --ignore benchmarks
	$(BIN)/abbacus compilemessages --locale de --ignore .venv

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Abbacus needs Python 3.11 or newer: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing Abbacus into .venv. The first time takes a few minutes."
	$(if $(TORCH_INDEX),$(BIN)/pip install --quiet --index-url $(TORCH_INDEX) $(shell grep ^torch requirements.txt))
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	@touch $@

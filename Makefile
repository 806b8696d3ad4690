PYTHON ?= python3
BIN := .venv/bin
# Node is for checks only. Without it they are skipped, except in CI.
HAS_NODE = $(shell node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2>/dev/null && echo yes)
HAS_NPM = $(and $(HAS_NODE),$(shell command -v npm))
skip = @if [ "$$CI" = true ]; then echo "CI must run $(1)." >&2; exit 1; else echo "Skipped $(1)."; fi

.PHONY: run test test-postgres lint promises messages test-js lint-js

run: .venv/installed
	@exec $(BIN)/abbacus serve $(ARGS)

test: .venv/installed-dev test-js
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

test-postgres: .venv/installed-dev
	$(BIN)/python -m tests.on_postgres -n 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-js:
	$(if $(HAS_NODE),node --test tests/js/*/*.test.js,$(call skip,the JavaScript unit tests: they need Node 18 or newer))

lint-js: $(if $(HAS_NPM),node_modules/.package-lock.json)
	$(if $(HAS_NPM),npm run --silent lint,$(call skip,tsc and Biome: they need npm and Node 18 or newer))

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

promises: .venv/installed
	@if [ -f ../shared/released/check.py ]; then $(BIN)/python ../shared/released/check.py; \
	else echo "Skipped the check against earlier releases: ../shared is absent."; fi

messages: .venv/installed
	$(BIN)/abbacus makemessages --locale de --no-location --no-obsolete --no-wrap --ignore tests --ignore benchmarks --ignore node_modules
	$(BIN)/abbacus compilemessages --locale de --ignore .venv --ignore node_modules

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

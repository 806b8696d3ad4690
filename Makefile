PYTHON ?= python3
BIN := .venv/bin
# Node is for checks only. Without it they are skipped, except in CI.
HAS_NODE = $(shell node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)' 2>/dev/null && echo yes)
HAS_NPM = $(and $(HAS_NODE),$(shell command -v npm))
skip = @if [ "$$CI" = true ]; then echo "CI must run $(1)." >&2; exit 1; else echo "Skipped $(1)."; fi

.PHONY: run test install install-dev test-postgres lint promises messages test-js lint-js

run:
	@exec $(PYTHON) run.py $(ARGS)

test:
	$(PYTHON) run.py test $(ARGS)

install:
	@$(PYTHON) run.py install

# After `install`, so that parallel jobs never run two installations at once.
install-dev: install
	@$(PYTHON) run.py install --dev

test-postgres: install-dev
	$(BIN)/python -m tests.on_postgres -n 2 --dist loadfile $(ARGS)

lint: install-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-js:
	node --test tests/js/*/*.test.js

lint-js: $(if $(HAS_NPM),node_modules/.package-lock.json)
	$(if $(HAS_NPM),npm run --silent lint,$(call skip,tsc and Biome: they need npm and Node 18 or newer))

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

promises: install
	@if [ -f ../shared/released/check.py ]; then $(BIN)/python ../shared/released/check.py; \
	else echo "Skipped the check against earlier releases: ../shared is absent."; fi

messages: install
	$(BIN)/abbacus makemessages --locale de --no-location --no-obsolete --no-wrap --ignore tests --ignore benchmarks --ignore node_modules
	$(BIN)/abbacus compilemessages --locale de --ignore .venv --ignore node_modules

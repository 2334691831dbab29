PYTHON ?= python3
BIN := .venv/bin
BENCH := .venv-bench/bin

.PHONY: run test soak browser lint bench pin

run: .venv/run.done
	$(BIN)/formbook serve --demo $(OPTIONS)

test: .venv/dev.done browser
	$(BIN)/pytest -n auto
	bash tests/postgres.sh

# The load and crash tests at full size, on both databases.
soak: .venv/dev.done
	FORMBOOK_SOAK=full $(BIN)/pytest -s tests/site/soak
	FORMBOOK_SOAK=full bash tests/postgres.sh -s tests/site/soak

# Without a browser its tests skip and say why.
browser: .venv/dev.done
	@command -v chromium >/dev/null || $(BIN)/playwright install chromium \
		|| echo "No browser could be installed. Put chromium on PATH."

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv-bench/bench.done
	$(BENCH)/python -m benchmarks $(ONLY)

.venv/%.done: requirements/%.txt pyproject.toml
	$(install)

.venv-bench/%.done: requirements/%.txt pyproject.toml
	$(install)

define install
test -d $(@D) || $(PYTHON) -m venv $(@D)
$(@D)/bin/python -m pip install --quiet --requirement $< --editable .
touch $@
endef

# Renews the pinned versions. It needs uv.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pin:
	$(COMPILE) --upgrade --all-extras --group dev --output-file requirements/dev.txt
	$(COMPILE) --constraint requirements/dev.txt --output-file requirements/run.txt
	$(COMPILE) --constraint requirements/dev.txt --group bench --output-file requirements/bench.txt

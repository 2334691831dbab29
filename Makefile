PYTHON ?= python3
BIN := .venv/bin
BENCH := .venv-bench/bin

PARALLEL := -n auto
# Any Python that Django 6 runs on. uv looks for it on PATH, and otherwise downloads it.
NEWEST_PYTHON ?= >=3.12,<3.15

# Together these take minutes, so `make test` leaves them to `make test-slow`.
SLOW := tests/site/events/test_any_night.py tests/browser/test_running_events.py \
	tests/installation tests/limits tests/manual tests/site/soak \
	tests/site/caching/test_every_route.py tests/site/caching/test_processes.py \
	tests/site/backups/test_publish_again.py \
	tests/analysis/test_coverage.py tests/analysis/test_reproduce.py tests/analysis/test_tune.py \
	tests/browser/test_club_night.py \
	tests/browser/test_empty_pages.py tests/browser/test_lab.py tests/browser/test_looks.py \
	tests/engine/test_compiled_equals_plain.py tests/reading/test_sport_files.py \
	tests/site/backups/test_hosting.py tests/site/backups/test_ownership.py \
	tests/site/backups/test_processes.py tests/site/mail/test_processes.py tests/site/test_junk.py
# These depend most on the database, so `make test` repeats them on PostgreSQL.
DATABASE := tests/site/events/test_desk.py tests/site/events/test_players_and_data.py \
	tests/site/events/test_at_once.py tests/site/events/test_undoing.py \
	tests/site/chat/test_delivery.py \
	tests/site/caching/test_cache.py \
	tests/site/stored tests/site/officers/test_erasure.py \
	tests/site/test_amending.py tests/site/test_api_writes.py \
	tests/site/test_concurrency.py tests/site/test_importing.py tests/site/backups/test_backup.py \
	tests/site/officers/test_merging.py tests/site/officers/test_putting_right.py
# Between them these call every dependency.
OLDEST := tests/site/chat tests/site/sharing \
	tests/cli tests/engine tests/whole_history tests/analysis/test_cluster.py \
	tests/test_matchmaking.py tests/charts/test_notebook.py \
	tests/reading/test_frames.py tests/reading/test_names.py tests/reading/test_text_files.py \
	tests/reading/test_workbooks.py tests/reading/test_workbook_looks.py \
	tests/site/stored tests/site/mail/test_servers.py \
	tests/site/test_accounts.py tests/site/test_api_description.py tests/site/test_api_reads.py \
	tests/site/test_api_writes.py tests/site/test_commands.py tests/site/test_roles.py \
	tests/site/test_club_look.py
# These show the library and SQLite on a newer Python. The whole site follows on PostgreSQL.
NEWEST := tests/cli tests/whole_history tests/engine/test_checked_compilation.py \
	tests/test_docs.py tests/site/stored

# Each process that a test starts would otherwise compile what it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-oldest test-newest soak browser lint messages bench pin

run: .venv/run.done
	$(BIN)/formbook serve --demo $(OPTIONS)

test: .venv/dev.done browser
	$(BIN)/pytest $(PARALLEL) $(addprefix --ignore=, $(SLOW))
	bash tests/postgres.sh $(PARALLEL) $(DATABASE)

test-slow: .venv/dev.done browser
	$(BIN)/pytest $(PARALLEL) $(SLOW)

test-oldest: .venv-oldest/done
	.venv-oldest/bin/pytest $(PARALLEL) $(OLDEST)
	VENV=.venv-oldest bash tests/postgres.sh tests/site/stored

test-newest: .venv-newest/done
	.venv-newest/bin/pytest $(PARALLEL) $(NEWEST)
	VENV=.venv-newest bash tests/postgres.sh $(PARALLEL) tests/site

# The load and crash tests at full size, on both databases.
soak: .venv/dev.done
	FORMBOOK_SOAK=full $(BIN)/pytest -s tests/site/soak
	FORMBOOK_SOAK=full bash tests/postgres.sh -s tests/site/soak

# Without a browser its tests skip and say why.
browser: .venv/dev.done
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "No browser could be installed. Put chromium on PATH."

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/dev.done
	$(BIN)/python -m tools.catalogues

bench: .venv-bench/bench.done .venv-arena/done
	ARENA_PYTHON=.venv-arena/bin/python $(BENCH)/python -m benchmarks $(ONLY)

# Installing compiles the catalogues.
.venv/%.done: requirements/%.txt pyproject.toml $(wildcard src/formbook/site/locale/*/*/*.po)
	$(install)

.venv-bench/%.done: requirements/%.txt pyproject.toml
	$(install)

define install
test -d $(@D) || $(PYTHON) -m venv $(@D)
$(@D)/bin/python -m pip install --quiet --requirement $< --editable .
touch $@
endef

UV := $(BIN)/uv --quiet
COMPILE := $(UV) pip compile --python-version 3.11 --no-header --no-annotate pyproject.toml

# Each dependency is at its lower bound. The tools keep their pinned versions where they can.
.venv-oldest/done: .venv/dev.done
	$(UV) venv --clear --python 3.11 $(@D)
	$(COMPILE) --all-extras --resolution lowest-direct --output-file $(@D)/bounds.txt
	cp requirements/dev.txt $(@D)/dev.txt
	$(COMPILE) --all-extras --group dev --constraint $(@D)/bounds.txt --output-file $(@D)/dev.txt
	$(UV) pip install --python $(@D) --requirement $(@D)/dev.txt --editable .
	touch $@

.venv-arena/done: .venv/dev.done
	$(UV) venv --clear --python 3.11 $(@D)
	$(UV) pip install --python $(@D) --group bench-arena
	touch $@

.venv-newest/done: .venv/dev.done
	$(UV) venv --clear --python '$(NEWEST_PYTHON)' $(@D)
	$(UV) pip install --python $(@D) --requirement requirements/dev.txt --editable .
	touch $@

# Renews the pinned versions.
pin: .venv/dev.done
	$(COMPILE) --universal --upgrade --all-extras --group dev --output-file requirements/dev.txt
	$(COMPILE) --universal --constraint requirements/dev.txt --output-file requirements/run.txt
	$(COMPILE) --universal --constraint requirements/dev.txt --group bench \
		--output-file requirements/bench.txt

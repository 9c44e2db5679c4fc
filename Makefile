PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
EXTRAS ?= dev
COMMA := ,
INSTALLED := .venv/installed-$(subst $(COMMA),-,$(EXTRAS))
CONDA ?= $(firstword $(foreach client,micromamba mamba conda,$(shell command -v $(client))))

# The tests start hundreds of processes, and each would otherwise compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

# Makes the environment $(1) and installs $(2) into it. uv takes a sixth of pip's time, but does not read pip's settings,
# so pip takes over if it fails.
pip = $(1)/$(SCRIPTS)/python -m pip install --quiet --disable-pip-version-check
install = $(PYTHON) -m venv $(1) && $(pip) uv==0.13.15 && \
	{ $(1)/$(SCRIPTS)/uv pip install --quiet --python $(1) --constraint constraints.txt $(2) || \
	$(pip) --no-compile --constraint constraints.txt $(2); }

.PHONY: demo test test-slow test-windows lint docs seaweedfs constraints

.venv/installed: pyproject.toml constraints.txt
	$(call install,.venv,--editable .)
	touch $@

$(INSTALLED): pyproject.toml constraints.txt
	$(call install,.venv,--editable ".[$(EXTRAS)]")
	touch $@ .venv/installed

# Inspect is large, and only the slow tier and mypy need it.
.venv/inspect-installed: $(INSTALLED)
	$(call install,.venv,--editable ".[inspect]")
	touch $@

# Hugging Face's `datasets`, which a slow test loads an export with. It stays out of .venv, because pyarrow imports
# pandas wherever that is installed, and every command would wait for it.
.venv/datasets/installed: constraints.txt
	$(call install,.venv/datasets,datasets==5.2.0 pillow)
	touch $@

# Foundry's command-line tool and Khronos's glTF validator, which slow tests check exports with. Without npm those tests
# are skipped.
NODE_TOOLS := $(if $(shell command -v npm),.venv/node-tools/installed)

.venv/node-tools/installed:
	npm install --prefix .venv/node-tools --no-save --no-package-lock --no-audit --no-fund --ignore-scripts \
		@foundryvtt/foundryvtt-cli@3.0.3 gltf-validator@2.0.0-dev.3.10
	touch $@

demo: .venv/installed
	$(BIN)/lorelake run examples --lake lake
	@echo; echo "The dungeons found:"
	@$(BIN)/lorelake sql --lake lake "select title, d.name as dungeon, count(distinct level) as levels, count(*) as areas \
		from areas join dungeons d using (source_id, dungeon_id) join modules using (source_id) group by all order by all"
	@echo; echo "Where two readings disagree:"
	@$(BIN)/lorelake audit disputes --lake lake
	@echo; echo "Houses on each bank of the town's river:"
	@$(BIN)/lorelake sql --lake lake "select name, side, answer, instance_ids[:3] as first_witnesses \
		from side_counts join sources using (source_id) where target = 'house' order by all"
	@echo; $(BIN)/lorelake report --lake lake --out report
	@echo "For a key beside its pinned map, open report/books/the-salt-stair.html"

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -m "not slow"

# The tests that start Dagster's commands or UI, Dask, S3 or a browser, that kill runs, or that take seconds, as OCR does.
test-slow: .venv/inspect-installed .venv/datasets/installed $(NODE_TOOLS)
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -m slow

# Windows' own Python and wheels, under Wine. On Windows itself, run `pytest tests/windows`.
WINDOWS_FOLDER ?= .venv/windows

test-windows: $(WINDOWS_FOLDER)/installed
	.ci/windows/run $(WINDOWS_FOLDER)

$(WINDOWS_FOLDER)/installed: pyproject.toml constraints.txt .ci/windows/set-up .ci/windows/constraints.txt
	.ci/windows/set-up $(WINDOWS_FOLDER)
	touch $@

lint: .venv/inspect-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint sql

docs: $(INSTALLED)
	$(BIN)/python docs/build_tables.py

# The S3 server that tests/s3 starts. Without it they are skipped.
seaweedfs: .venv/seaweedfs/bin/weed

.venv/seaweedfs/bin/weed:
	$(if $(CONDA),,$(error SeaweedFS comes from conda-forge. Install micromamba, mamba or conda, or put `weed` on the PATH))
	$(CONDA) create --quiet --yes --prefix "$(CURDIR)/.venv/seaweedfs" --override-channels --channel conda-forge seaweedfs=4.18

# Pins what is installed now. Upgrade packages in .venv first, with every extra, then run this.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable --exclude uv > constraints.txt

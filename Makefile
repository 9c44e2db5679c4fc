PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
EXTRAS ?= dev
COMMA := ,
INSTALLED := .venv/installed-$(subst $(COMMA),-,$(EXTRAS))
CONDA ?= $(firstword $(foreach client,micromamba mamba conda,$(shell command -v $(client))))

# The tests start hundreds of processes, and each would otherwise compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs seaweedfs constraints

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/lorelake run examples --lake lake
	@echo; echo "The dungeons found:"
	@$(BIN)/lorelake sql --lake lake "select title, d.name as dungeon, count(distinct level) as levels, count(*) as areas \
		from areas join dungeons d using (source_id, dungeon_id) join modules using (source_id) group by all order by all"
	@echo; echo "Where two readings disagree:"
	@$(BIN)/lorelake audit disputes --lake lake
	@echo; echo "Houses on each bank of the town's river:"
	@$(BIN)/lorelake sql --lake lake "select name, side, answer, instance_ids[:3] as first_witnesses \
		from side_counts join sources using (source_id) where target = 'house' order by all"

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

lint: $(INSTALLED)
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

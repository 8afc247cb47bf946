PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0
SITE := import sysconfig; print(sysconfig.get_path("purelib"))

.PHONY: install demo loop test test-label-studio lint benchmark

install: .venv/installed

demo: .venv/installed
	$(BIN)/zsboost annotate examples/labels.yml examples/corpus.jsonl

loop: .venv/installed
	$(BIN)/python -m spacy project run all

test: .venv/installed-dev .venv-gliner/installed
	$(BIN)/python -m pytest -n 2 --dist loadfile
	.venv-gliner/bin/python -m pytest --disable-plugin-autoload -m gliner tests/test_gliner.py

# It needs Chromium on the PATH.
test-label-studio: .venv/installed-dev .venv-label-studio/installed
	$(BIN)/python -m pytest -m label_studio

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# DATA is the folder of evaluation sets that docs/benchmarks.md describes.
benchmark: .venv/installed-dev .venv-gliner/installed
	$(BIN)/python -m benchmarks.accuracy $(DATA)
	$(BIN)/python -m benchmarks.calibration $(DATA)
	$(BIN)/python -m benchmarks.relations $(DATA) fewrel conll04 conll04-end-to-end crossre
	$(BIN)/python -m benchmarks.relations $(DATA) fewrel conll04 conll04-end-to-end conll04-untyped --mode accurate
	$(BIN)/python -m benchmarks.categories $(DATA)
	for run in gains best spread times; do $(BIN)/python -m benchmarks.boosting $$run $(DATA) || exit; done
	for run in curve selection generalised student times; do $(BIN)/python -m benchmarks.loop $$run $(DATA) || exit; done
	for run in features growth kills; do $(BIN)/python -m benchmarks.scale $$run $(DATA) || exit; done
	$(BIN)/python -m benchmarks.speed $(DATA) .venv-gliner/bin/python
	$(BIN)/python -m benchmarks.speed_beside_nli $(DATA)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(TORCH) -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@

# GLiNER pins an older transformers, so it gets an environment that lies over the main one.
.venv-gliner/installed: .venv/installed-dev
	$(PYTHON) -m venv --clear .venv-gliner
	echo "import site; site.addsitedir('$$($(BIN)/python -c '$(SITE)')')" \
		> "$$(.venv-gliner/bin/python -c '$(SITE)')/main.pth"
	.venv-gliner/bin/python -m pip install --quiet -e '.[gliner]'
	touch $@

.venv-label-studio/installed:
	$(PYTHON) -m venv .venv-label-studio
	.venv-label-studio/bin/python -m pip install --quiet label-studio
	touch $@

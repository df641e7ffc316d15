PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint bench

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

demo: RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)
demo: $(INSTALLED)
	$(BIN)/python train.py experiment=ner-sample run_dir=$(RUN)
	@printf '\nThe test sentences, tagged:\n'
	@$(BIN)/python predict.py run=$(RUN) split=test
	@printf '\nTheir scores:\n'
	@$(BIN)/python evaluate.py run=$(RUN) split=test
	@printf '%s\n' '' 'Try next:' \
		'  source $(BIN)/activate' \
		'  python predict.py run=$(RUN) input=article.txt    # tag a text file of yours' \
		'  python train.py experiment=ner-collection5 run_dir=runs/ner    # the reference baseline' \
		'  python train.py --help'

test: $(INSTALLED)
	$(BIN)/python -m pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python benchmarks/ner_speed.py

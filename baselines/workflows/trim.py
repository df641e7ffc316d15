"""`trim`: a smaller encoder, for the languages that a task needs."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from baselines.config.composition import configure_alone
from baselines.config.config import Config
from baselines.config.overrides import Argument
from baselines.core.errors import UserError, unknown
from baselines.core.files.formats import names_json
from baselines.core.reading import read_lines
from baselines.core.records import read_json_records
from baselines.core.settings import as_list
from baselines.core.writing import require_new_folder, share_weights, staged
from baselines.corpora.named import named_in


def trim(*overrides: Argument, **keywords: object) -> dict[str, tuple[int, int]]:
    """Write a trimmed encoder. Gives its `tokens` and `parameters`, each before and after."""
    config = configure_alone("trim", overrides, keywords)
    if not (config["model"] and config["output"]):
        raise UserError(
            "Name a model and a new folder, as in: trim model=MODEL scripts=Cyrillic output=small"
        )
    if not (config["scripts"] or config["languages"] or config["corpus"]):
        raise UserError("Say what to keep, with scripts=, languages= or corpus=.")
    output = Path(config["output"])
    require_new_folder(output, "output")
    files = [corpus.fetch() for corpus in named_in(config["corpus"])] or config.sources("corpus")
    if not all(any(read_lines(file)) for file in files):
        raise UserError(f"{config['corpus']} has no text. Check that it is the right file.")

    from baselines.engine.models import (
        pretrained,  # only now, since it loads torch
        trimming,
    )

    scripts = as_list(config["scripts"])
    advice = "Name a Hub id or a model's folder with model=. A run keeps its model in the folder model."
    with staged(output) as draft, pretrained.advising(advice):
        sizes = trimming.trim(config["model"], config["revision"], scripts, _texts(config, files), draft)
        share_weights(draft, like=draft / "config.json")
    return sizes


def _texts(config: Config, files: Iterable[Path]) -> Iterator[str]:
    import wordfreq

    for language in as_list(config["languages"]):
        if language.lower() not in wordfreq.available_languages():
            raise unknown("language", language, wordfreq.available_languages())
        for word in wordfreq.top_n_list(language.lower(), config["words"]):
            yield f"{word} {word.capitalize()}"
    for file in files:
        if names_json(file):  # its letters may be \u escapes
            yield from (json.dumps(record, ensure_ascii=False) for _, record in read_json_records(file))
        else:
            yield from (line for _, line in read_lines(file))

"""What the shared tests need of word similarity. `tests/cases.py` says what each name is."""

import pytest

from baselines.similarity.pairs import Pair
from tests.similarity import world

SCORES = {"spelling": (0.5, 0.9), "sentence_encoder": (0.2, 0.9)}  # the tiny encoder knows only letters
# A word of a million letters mostly tests the table's reader, so one baseline takes it.
SLOW_ON_LONG_TEXT = {
    "enriched",
    "gensim",
    "navec",
    "nearest_senses",
    "sentence_encoder",
    "spelling",
    "supervised",
}


def settings(baseline, fixture):
    labelled, vectors = fixture("word_pairs"), f"baseline.vectors={fixture('word_pair_vectors')}"
    own = []
    if baseline == "navec":
        pytest.importorskip("navec")
        own = [f"baseline.vectors={world.write_navec(labelled.with_name('navec.tar'))}"]
    elif baseline == "nearest_senses":
        senses = {f"{word}#1": vector for word, vector in world.vectors().items()}
        own = [f"baseline.vectors={world.write_vectors(labelled.with_name('senses.txt'), senses)}"]
    elif baseline == "gensim":
        corpus = world.write_corpus(labelled.with_name("corpus.txt"))
        own = [f"corpus={corpus}", "baseline.size=8", "baseline.lemmas=false"]
    elif baseline in ("word_vectors", "enriched"):
        own = [
            vectors,
            *["baseline.wiktionary=false", "baseline.removed_components=0"] * (baseline == "enriched"),
        ]
    elif baseline in ("sentence_encoder", "supervised"):
        own = [f"baseline.model={fixture('bert')}", "baseline.language=null"]
        own += [vectors, "baseline.navec=null"] * (baseline == "supervised")
    return ["task=similarity", f"train_file={labelled}", *own], labelled


def odd_inputs(task, texts):
    """A table cannot hold an empty word."""
    words = [text.strip() or "кот" for text in texts]
    return [Pair(str(number), word, "кошка") for number, word in enumerate(words, start=1)]


def call_keywords(inputs):
    return {"word2": [pair.word2 for pair in inputs]}

"""Definitions of senses: looking them up, making stand-ins from labelled contexts, and clustering them."""

from collections.abc import Mapping
from functools import cached_property

from sklearn.feature_extraction.text import TfidfVectorizer

from baselines.core.files.source import Source
from baselines.core.interfaces import Examples
from baselines.corpora.text import normalize
from baselines.wsi.contexts import Context, Sense, by_word
from baselines.wsi.models.clustering import partitions, similarities
from baselines.wsi.models.dictionaries import wiktionary
from baselines.wsi.models.dictionaries.dictionary import read_glosses
from baselines.wsi.models.dictionaries.glosses import Glosses
from baselines.wsi.verbs.keywords import Clusters

KEYWORDS = 3
ALIKE = 0.5  # clusters of definitions with this mean cosine between them are one sense; not tuned


class Dictionary:
    """The user's table, or Wiktionary, or none."""

    def __init__(self, file: Source | None, is_wiktionary: bool) -> None:
        self._file, self._is_wiktionary = file, is_wiktionary

    @cached_property
    def entries(self) -> dict[str, Glosses]:
        return read_glosses(self._file) if self._file else {}

    @property
    def track(self) -> str:
        return "knowledge-rich" if self._is_wiktionary or self.entries else "knowledge-free"

    def glosses(self, word: str) -> Glosses:
        return wiktionary.glosses(word) if self._is_wiktionary else self.entries.get(normalize(word), {})


def keywords(train: Examples[Context, Sense]) -> dict[str, str]:
    """Give each labelled context the words that set its sense apart."""
    found: dict[str, str] = {}
    for group in by_word(context for context in train.inputs if context.id in train.gold).values():
        senses, labels = Clusters(group, train.gold), {train.gold[context.id] for context in group}
        words = {label: ", ".join(senses.keywords(label, KEYWORDS)) or label for label in labels}
        found |= {context.id: words[train.gold[context.id]] for context in group}
    return found


def clusters(definitions: Mapping[str, str], max_senses: int) -> dict[str, Sense]:
    """Compare by character n-grams. The texts are sorted, so that the order of the rows cannot matter."""
    if not definitions:
        return {}
    ids = sorted(definitions, key=definitions.__getitem__)
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)).fit_transform(map(definitions.get, ids))
    [labels] = partitions(cosines := similarities(vectors).round(9), "average", [max_senses])
    if labels.max() > 1 and cosines[labels[:, None] != labels].mean() >= ALIKE:
        return dict.fromkeys(ids, "1")
    return dict(zip(ids, map(str, labels), strict=True))

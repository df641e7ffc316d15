"""Choosing the sentences of a corpus that bring the most new names."""

from collections.abc import Iterable, Iterator

from baselines.core.files.sentenizer import sentenize
from baselines.corpora.text import WORD


def sentences_with_new_names(texts: Iterable[str], share: float) -> Iterator[str]:
    """Give each sentence in which at least this share of the words are names that no earlier one had.

    A name is a capitalised word that does not open its sentence.
    """
    seen: set[str] = set()
    for text in texts:
        for sentence in sentenize(text):
            words = WORD.findall(sentence.text)
            new = {word for word in words[1:] if word[0].isupper()} - seen
            if new and len(new) >= share * len(words):
                seen |= new
                yield sentence.text

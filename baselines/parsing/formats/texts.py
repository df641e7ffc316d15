"""Raw text: cutting it into sentences and words, and finding the words in it again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.offsets import Bounds
from baselines.corpora.conllu import sentences_of
from baselines.parsing.records import Passage, Trees, Word


def passage_of(id: str, text: str, segments: Any = None) -> Passage:
    """`segments` is a segmenter's answer: sentences that have `tokens`, each with a `start` and a `stop`."""
    try:
        bounds = (
            _by_razdel(text)
            if segments is None
            else [[(t.start, t.stop) for t in s.tokens] for s in segments]
        )
    except (AttributeError, TypeError):
        raise UserError(
            f"segmenter is {segments!r:.60}. Name the folder of a segmenter's run, or give a loaded one."
        ) from None
    kept = filter(None, ([(a, b) for a, b in tokens if text[a:b].strip()] for tokens in bounds))
    return replace(Passage.of(id, list(sentences_of(id, text, kept)), text), is_raw=segments is None)


def _by_razdel(text: str) -> Iterator[list[Bounds]]:
    import razdel  # only now, since a competition's scoring program runs without it

    start = 0
    for paragraph in re.split(r"(\n\s*\n)", text):  # razdel would join a headline to what follows
        for sentence in razdel.sentenize(paragraph) if paragraph.strip() else ():
            offset = start + sentence.start
            yield [(offset + token.start, offset + token.stop) for token in razdel.tokenize(sentence.text)]
        start += len(paragraph)


def located(passage: Passage, trees: Trees) -> Iterable[tuple[Word, ...]]:
    """Give each sentence's words with their offsets. A word that the text lacks has an empty range."""
    done = 0
    for forms, tree in zip(passage.words, trees, strict=True):
        words = []
        for number, (form, word) in enumerate(zip(forms, tree, strict=True), start=1):
            bounds = []
            for part in form.split():  # the text may have any white space where the form has a space
                start = passage.text.find(part, done)
                start, done = (done, done) if start < 0 else (start, start + len(part))
                bounds += [start, done]
            words.append(
                Word(number, form, word.upos, word.features, word.head, word.deprel, bounds[0], done)
            )
        yield tuple(words)

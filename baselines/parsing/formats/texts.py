"""Raw text: cutting it into sentences and words, and finding the words in it again."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from baselines.core.errors import UserError
from baselines.core.files.offsets import Bounds
from baselines.core.files.sentences import SENTENCES, TOKENS, Segment, SentenceText, segments_in
from baselines.corpora.conllu import sentences_of
from baselines.parsing.records import Passage, Trees, Word


def passage_of(id: str, text: str, fields: Mapping[str, Any]) -> Passage:
    """`fields` has the cells of the text's row, and under `segmenter` the answer of one."""
    segments: Sequence[Segment] | None
    if isinstance(text, SentenceText):
        segments = text.segments
    elif (answer := fields.get("segmenter")) is not None:
        segments = _of_segmenter(answer)
    else:
        segments = segments_in(fields, text, [TOKENS, SENTENCES])
    bounds = (s.tokens or _tokens(text, s) for s in (_sentences(text) if segments is None else segments))
    kept = filter(None, ([(a, b) for a, b in tokens if text[a:b].strip()] for tokens in bounds))
    passage = Passage.of(id, list(sentences_of(id, text, kept)), str(text))
    offset = text.offset if isinstance(text, SentenceText) else None
    return replace(passage, is_raw=not any(s.tokens for s in segments or ()), offset=offset)


def _of_segmenter(answer: Any) -> list[Segment]:
    try:
        tokens = ([(token.start, token.stop) for token in sentence.tokens] for sentence in answer)
        return [Segment(own[0][0], own[-1][1], own) for own in tokens if own]
    except (AttributeError, TypeError):
        raise UserError(
            f"segmenter is {answer!r:.60}. Name the folder of a segmenter's run, or give a loaded one."
        ) from None


def _sentences(text: str) -> Iterator[Segment]:
    from baselines.core.files.sentenizer import sentenize  # a competition's scoring program has no razdel

    start = 0
    for paragraph in re.split(r"(\n\s*\n)", text):  # razdel would join a headline to what follows
        for sentence in sentenize(paragraph) if paragraph.strip() else ():
            yield Segment(start + sentence.start, start + sentence.stop)
        start += len(paragraph)


def _tokens(text: str, sentence: Segment) -> list[Bounds]:
    from baselines.core.files.tokenizer import tokenize

    start, stop, _ = sentence
    return [(start + a, start + b) for a, b in tokenize(text[start:stop])]


def located(passage: Passage, trees: Trees) -> Iterable[tuple[Word, ...]]:
    """Give each sentence's words with their offsets. A word that the text lacks has an empty range."""
    done, offset = 0, passage.offset or 0
    for forms, tree in zip(passage.words, trees, strict=True):
        words = []
        for number, (form, word) in enumerate(zip(forms, tree, strict=True), start=1):
            bounds = []
            for part in form.split():  # the text may have any white space where the form has a space
                start = passage.text.find(part, done)
                start, done = (done, done) if start < 0 else (start, start + len(part))
                bounds += [start, done]
            place = offset + bounds[0], offset + done
            words.append(Word(number, form, word.upos, word.features, word.head, word.deprel, *place))
        yield tuple(words)

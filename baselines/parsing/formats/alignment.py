"""CoNLL 2018's alignment of a parse that has the inputs' characters, but words and sentences of its own."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from baselines.core.files.matching import squeezed
from baselines.core.files.offsets import Bounds
from baselines.corpora.conllu import Sentence
from baselines.parsing.records import ELSEWHERE, UNMATCHED, Aligned, Analysis, OwnParse, Passage, Tree, Trees

Pair = tuple[int, int]  # the index of a word of the gold, and of the system's


class _Word(NamedTuple):
    start: int  # of its token, among the file's characters with white space left out
    stop: int
    form: str
    is_part: bool  # of a multiword token
    sentence: int
    number: int  # in its sentence, from 0


class _Side:
    """Where the words, the tokens and the sentences of one file lie."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words, self.tokens, self.sentences = list[_Word](), list[Bounds](), list[Bounds]()
        self.firsts, stop = list[int](), 0  # the index of each sentence's first word
        for index, sentence in enumerate(sentences):
            self.firsts.append(len(self.words))
            by_first_word = {int(token.id.partition("-")[0]): token for token in sentence.tokens}
            is_part, start, opening = False, stop, stop
            for number, word in enumerate(sentence.words):
                if token := by_first_word.get(number + 1):
                    is_part, start, stop = not token.is_word, stop, stop + len(squeezed(token.form))
                    self.tokens.append((start, stop))
                form = word.form if is_part else squeezed(word.form)
                self.words.append(_Word(start, stop, form.lower(), is_part, index, number))
            self.sentences.append((opening, stop))


def characters(sentence: Sentence) -> str:
    return squeezed("".join(token.form for token in sentence.tokens))


def align(passages: Sequence[Passage], sentences: Sequence[Sentence], trees: Trees) -> dict[str, Trees]:
    """Whatever the system has of its own counts for the passage that it starts in."""
    gold, system = _Side([s for passage in passages for s in passage.sentences]), _Side(sentences)
    matched = {theirs: gold.words[ours] for ours, theirs in _pairs(gold.words, system.words)}
    moved = [[UNMATCHED] * len(forms) for passage in passages for forms in passage.words]
    sizes = (sum(map(len, map(characters, passage.sentences))) for passage in passages)
    ends, found = list(accumulate(sizes))[:-1], [OwnParse() for _ in passages]

    for index, word in enumerate(system.words):
        analysis = trees[word.sentence][word.number]
        if (place := matched.get(index)) is None:
            found[bisect_right(ends, word.start)].words.append((word.form, analysis))
        else:
            head = matched.get(system.firsts[word.sentence] + (analysis.head or 0) - 1)
            moved[place.sentence][place.number] = _with_head(analysis, place, head)
    for sentence, tree, (start, _) in zip(sentences, trees, system.sentences, strict=True):
        found[bisect_right(ends, start)].parses.append((sentence, tree))
    for unit, ours, theirs in (
        ("token", gold.tokens, system.tokens),
        ("sentence", gold.sentences, system.sentences),
    ):
        for side, spans in (("gold", ours), ("predicted", theirs), ("right", set(ours) & set(theirs))):
            for start, _ in spans:
                found[bisect_right(ends, start)].counts[f"{side}_{unit}s"] += 1

    remaining: Iterator[Tree] = map(tuple, moved)
    return {
        passage.id: Aligned([next(remaining) for _ in passage.words], own)
        for passage, own in zip(passages, found, strict=True)
    }


def _with_head(analysis: Analysis, place: _Word, head: _Word | None) -> Analysis:
    """Number the head as the gold's sentence does."""
    if not analysis.head:
        return analysis
    return analysis._replace(head=head.number + 1 if head and head.sentence == place.sentence else ELSEWHERE)


def _pairs(gold: Sequence[_Word], system: Sequence[_Word]) -> Iterator[Pair]:
    """Words pair up if they have the same characters. Around a multiword token, their forms decide."""
    g = s = 0
    while g < len(gold) and s < len(system):
        ours, theirs = gold[g], system[s]
        if ours.is_part or theirs.is_part:
            rows, columns = _stretch(gold, system, g, s)
            common = _common([gold[n].form for n in rows], [system[n].form for n in columns])
            yield from ((rows[row], columns[column]) for row, column in common)
            g, s = rows.stop, columns.stop
        elif (ours.start, ours.stop) == (theirs.start, theirs.stop):
            yield g, s
            g, s = g + 1, s + 1
        elif ours.start <= theirs.start:
            g += 1
        else:
            s += 1


def _stretch(gold: Sequence[_Word], system: Sequence[_Word], g: int, s: int) -> tuple[range, range]:
    """Give each side's words in the shortest stretch from here that cuts no multiword token."""
    opener = gold[g] if gold[g].is_part else system[s]
    stop = opener.stop

    def is_early(word: _Word) -> bool:
        return not word.is_part and word.start < opener.start

    def is_inside(words: Sequence[_Word], n: int) -> bool:
        return n < len(words) and (words[n].start < stop if words[n].is_part else words[n].stop <= stop)

    g, s = first_g, first_s = g + is_early(gold[g]), s + is_early(system[s])
    while is_inside(gold, g) or is_inside(system, s):
        if s == len(system) or (g < len(gold) and gold[g].start <= system[s].start):
            word, g = gold[g], g + 1
        else:
            word, s = system[s], s + 1
        stop = max(stop, word.stop) if word.is_part else stop
    return range(first_g, g), range(first_s, s)


def _common(gold: Sequence[str], system: Sequence[str]) -> Iterator[Pair]:
    """Give a longest common subsequence. If either word could be passed over, the gold's is."""
    longest = [[0] * (len(system) + 1) for _ in range(len(gold) + 1)]  # from each pair of places on
    for g in reversed(range(len(gold))):
        for s in reversed(range(len(system))):
            is_same = gold[g] == system[s]
            longest[g][s] = (
                longest[g + 1][s + 1] + 1 if is_same else max(longest[g + 1][s], longest[g][s + 1])
            )
    g = s = 0
    while longest[g][s]:
        if gold[g] == system[s]:
            yield g, s
            g, s = g + 1, s + 1
        elif longest[g + 1][s] == longest[g][s]:
            g += 1
        else:
            s += 1

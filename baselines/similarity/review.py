"""The pairs that a system ranks furthest from where the gold does."""

from collections.abc import Iterator, Mapping

from baselines.core.interfaces import Examples
from baselines.core.review import Line, Mistake, Piece
from baselines.similarity.metric import ranks, scored
from baselines.similarity.pairs import Pair, Score, by_first_word

MAX_PAIRS = 5


def review(examples: Examples[Pair, float], predictions: Mapping[str, Score]) -> Iterator[Mistake]:
    scores = scored(examples, predictions)
    ideal = sorted(examples.gold[id] for id in scores)
    lowest = {value: rank for rank, value in reversed(list(enumerate(ideal, start=1)))}
    highest = {value: rank for rank, value in enumerate(ideal, start=1)}
    shifts = {}  # how far each pair lies outside the ranks that its gold allows, as a share of all
    for id, rank in zip(scores, ranks(scores.values()), strict=True):
        allowed = min(max(rank, lowest[examples.gold[id]]), highest[examples.gold[id]])
        shifts[id] = (rank - allowed) / len(scores)
    for word, pairs in by_first_word(pair for pair in examples.inputs if pair.id in scores).items():
        if wrong := sorted((pair for pair in pairs if shifts[pair.id]), key=lambda p: -abs(shifts[p.id])):
            lines = [
                _line(pair, examples.gold[pair.id], predictions[pair.id], shifts[pair.id])
                for pair in wrong[:MAX_PAIRS]
            ]
            loss = sum(abs(shifts[pair.id]) for pair in wrong)
            yield Mistake(word, loss, f"{len(wrong)} of {len(pairs)} pairs are out of order", lines)


def in_words(score: Score) -> str:
    return "unknown" if score is None else f"{score:.3f}"


def _line(pair: Pair, gold: float, score: Score, shift: float) -> Line:
    marked = (
        Piece(pair.word2, "spurious", "too high") if shift > 0 else Piece(pair.word2, "missed", "too low")
    )
    return Line(f"gold {gold:g}, predicted {in_words(score)}", [Piece(f"{pair.word1}, "), marked])

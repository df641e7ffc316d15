"""A word's clusters against its senses."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from baselines.core.interfaces import Examples, Rows
from baselines.core.review import Line, Mistake, Piece, in_context
from baselines.wsi.contexts import Context, Sense, by_word, passage

MAX_CLUSTERS = 6
MAX_SENSES = 4


def review(
    examples: Examples[Context, Sense], predictions: Mapping[str, Sense], rows: Rows
) -> Iterator[Mistake]:
    for word, contexts in by_word(c for c in examples.inputs if c.id in examples.gold).items():
        if (row := rows[word])["ari"] == 1:
            continue
        lines: list[Line] = []
        for cluster, _ in Counter(predictions[c.id] for c in contexts).most_common(MAX_CLUSTERS):
            members = [context for context in contexts if predictions[context.id] == cluster]
            lines += _cluster(cluster, members, examples.gold)
        summary = "ARI {ari:.3f}; clusters: {clusters}, senses: {senses}, contexts: {contexts}"
        yield Mistake(word, (1 - row["ari"]) * row["contexts"], summary.format(**row), lines)


def _cluster(name: Sense, members: Sequence[Context], gold: Mapping[str, Sense]) -> Iterator[Line]:
    """Show a context of each sense in the cluster. All but the most frequent sense are marked as errors."""
    for rank, (sense, count) in enumerate(Counter(gold[c.id] for c in members).most_common(MAX_SENSES)):
        left, target, right = passage(next(context for context in members if gold[context.id] == sense))
        marked = [Piece(target, "spurious" if rank else "right", f"sense {sense}")]
        pieces = in_context(left + right, len(left), len(left), marked)
        yield Line(f"cluster {name}: {count} of {len(members)}", pieces)

"""New ids and a new order for inputs whose gold is withheld.

Both are hashes of what a participant is given anyway. So they tell nothing of the old ids, the old order or
the gold, and they stay the same when any of those is corrected.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from baselines.core.digests import digest
from baselines.core.errors import UserError
from baselines.core.ids import natural_order
from baselines.publishing.competition.references import counterparts
from baselines.workflows.support.bundles import content_id
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples


def anonymised(task: AnyTask, examples: AnyExamples, name: str) -> tuple[AnyExamples, dict[str, str]]:
    """Give the examples of this file as they may be handed out, and the old id of each."""
    try:
        own = task.shuffled(examples)
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
    return by_content(task, examples) if own is examples else (own, counterparts(own, examples))


def by_content(task: AnyTask, examples: AnyExamples) -> tuple[AnyExamples, dict[str, str]]:
    inputs, gold, originals, times = [], {}, {}, Counter[str]()
    for name, record in _in_new_order(task, examples.inputs):
        times[name] += 1
        id = name if times[name] == 1 else f"{name}-{times[name]}"
        renamed, answer = task.renamed(record, examples.gold.get(record.id), id)
        inputs.append(renamed)
        originals[id] = record.id
        if record.id in examples.gold:
            gold[id] = answer
    return replace(examples, inputs=inputs, gold=gold), originals


def _in_new_order(task: AnyTask, inputs: Sequence[Any]) -> list[tuple[str, Any]]:
    """Give each input with the id of its content. A unit stays together, and a document in order."""
    names = {record.id: content_id(task, record) for record in inputs}
    # Equal inputs may be sorted by their gold. The whole file's order, which no kit has, shuffles them.
    secret = digest(list(names.values()))
    ties = {id: digest([secret, place]) for place, id in enumerate(names)}

    def key(document: Sequence[Any]) -> tuple[Any, ...]:
        bare = [task.renamed(record, None, names[record.id])[0] for record in document]
        id = document[0].id
        kept = natural_order(id) if id.startswith(names[id]) else []  # it was renamed before, in a split
        return digest(list(map(task.unit, bare))), [record.id for record in bare], kept, ties[id]

    return [(names[r.id], r) for document in sorted(task.documents_in(inputs), key=key) for r in document]

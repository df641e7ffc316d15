"""How far annotators agree: by the task's own scores for each pair, and by kappa and alpha for labels."""

from collections import Counter
from collections.abc import Hashable, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from baselines.core.digests import content_of, digest
from baselines.core.errors import UserError
from baselines.core.ids import natural_order
from baselines.core.interfaces import Examples
from baselines.corpora.alpha import alpha
from baselines.workflows.support.data import AnyTask
from baselines.workflows.support.parts import AnyExamples

Judgements = dict[Hashable, Any]  # by item
Annotated = dict[Hashable, tuple[Any, Any]]  # an input and its gold, by a key that every file gives it


class PairAgreement(NamedTuple):
    first: str
    second: str
    items: int  # that both annotated
    scores: dict[str, float]
    differing: list[str]  # the first one's ids of the inputs on which they differ


class Agreement(NamedTuple):
    pairs: list[PairAgreement]
    means: dict[str, float]  # over the pairs
    alpha: float | None  # Krippendorff's, if the gold is labels or grades
    is_graded: bool


class Annotator:
    """Files may differ in their order, ids and coverage, so inputs are matched by their content."""

    def __init__(self, task: AnyTask, name: str, path: Path, examples: AnyExamples) -> None:
        self.name, self.path, self.rules = name, path, examples.rules
        self.inputs, self.judgements = Annotated(), Judgements()
        self.owners: dict[Hashable, str] = {}  # the id of each judged item's input
        seen: Counter[Hashable] = Counter()  # an input may be repeated
        for record in sorted(examples.inputs, key=lambda record: natural_order(record.id)):
            is_labelled = record.id in examples.gold
            judged = task.judgements_in(record, examples.gold[record.id]) if is_labelled else {}
            # An input that is one item is matched as that item is, so that all figures count the same ones.
            seen[content := digest(task.compared_text(record) if "" in judged else content_of(record))] += 1
            if is_labelled:
                self.inputs[content, seen[content]] = record, examples.gold[record.id]
                for item, label in judged.items():
                    seen[key := (task.compared_text(record), item)] += 1
                    self.judgements[key, seen[key]], self.owners[key, seen[key]] = label, record.id


def measure(task: AnyTask, annotators: list[Annotator]) -> Agreement:
    items: dict[Hashable, list[Any]] = {}
    for annotator in annotators:
        for item, label in annotator.judgements.items():
            items.setdefault(item, []).append(label)
    values = {label for labels in items.values() for label in labels}
    is_graded = len(values) > 2 and all(isinstance(value, float) for value in values)
    pairs = [_pair(task, *pair, is_graded=is_graded) for pair in combinations(annotators, 2)]
    if not (pairs := [pair for pair in pairs if pair.items]):
        raise UserError(
            "No two of the annotators' files have gold for the same input. Inputs are matched by their "
            "texts, so check that the files have the same texts, unchanged."
        )
    names = dict.fromkeys(name for pair in pairs for name in pair.scores)
    means = {name: fmean(pair.scores[name] for pair in pairs if name in pair.scores) for name in names}
    return Agreement(pairs, means, alpha(items.values(), sorted(values) if is_graded else None), is_graded)


def _pair(task: AnyTask, first: Annotator, second: Annotator, *, is_graded: bool) -> PairAgreement:
    keys = [key for key in first.inputs if key in second.inputs]
    inputs, theirs = [first.inputs[key][0] for key in keys], [second.inputs[key][1] for key in keys]
    answers = {record.id: gold for record, gold in zip(inputs, theirs, strict=True)}
    if len(first.inputs) == len(second.inputs) == 1 and not keys:
        # A format that holds one running text may space it by its gold. A reader of predictions aligns that.
        with suppress(UserError):
            inputs = [record for record, _ in first.inputs.values()]
            answers = task.read_predictions(second.path, inputs)
    ours = {record.id: gold for record, gold in first.inputs.values() if record.id in answers}
    scores = {}
    if ours and (is_graded or not first.judgements):
        scores = _metric_scores(task, Examples(inputs, ours, rules=first.rules), answers)
    if not (items := [item for item in first.judgements if item in second.judgements]):
        differing = [] if task.labels_are_per_unit else [id for id in ours if ours[id] != answers[id]]
        scores = scores or {"identical": 1 - len(differing) / (len(ours) or 1)}
        return PairAgreement(first.name, second.name, len(ours), scores, differing)
    labels = [(first.judgements[item], second.judgements[item]) for item in items]
    scores |= {} if is_graded else _kappa(labels)
    differing = [first.owners[item] for item, (a, b) in zip(items, labels, strict=True) if a != b]
    return PairAgreement(first.name, second.name, len(items), scores, list(dict.fromkeys(differing)))


def _metric_scores(task: AnyTask, examples: AnyExamples, answers: Mapping[str, Any]) -> dict[str, float]:
    """Score each annotator against the other, and take the mean, since a score need not be symmetric."""
    metric = getattr(type(task), "metric", task.metric)  # the task's own, and not one that loads models
    if not metric.scores_gold:
        return {}
    sides, turned = [], Examples(examples.inputs, answers, rules=examples.rules)
    for gold, predictions in ((examples, answers), (turned, examples.gold)):
        with suppress(UserError):  # one of the two may have marked nothing, and so cannot be the gold
            sides.append(metric.summarize(metric.statistics(gold, predictions).values()))
    names = task.agreement_scores or [metric.headline(scores) for scores in sides]
    found = {name: [scores[name] for scores in sides if name in scores] for name in names}
    return {name: fmean(values) for name, values in found.items() if values}


def _kappa(labels: list[tuple[Any, Any]]) -> dict[str, float]:
    """Give the observed agreement, and Cohen's kappa where it is defined."""
    observed = fmean(ours == theirs for ours, theirs in labels)
    first, second = map(Counter, zip(*labels, strict=True))
    chance = sum(count * second[label] for label, count in first.items()) / len(labels) ** 2
    return {"observed": observed} | (
        {"cohen_kappa": (observed - chance) / (1 - chance)} if chance < 1 else {}
    )

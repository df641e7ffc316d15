"""Naeval's morphology, UAS and LAS, and the scores of CoNLL 2018. For aligned words, each is an F1."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples, Rows, SummedMetric
from baselines.core.review import Breakdown
from baselines.corpora.conllu import EMPTY
from baselines.parsing.records import UNMATCHED, Aligned, Analysis, Passage, Trees, is_tree, own_trees

AGREEMENT = ("Case", "Gender", "Number")
NAEVAL_FEATURES = {
    **dict.fromkeys(["NOUN", "PRON", "DET"], AGREEMENT),
    "ADJ": (*AGREEMENT, "Degree"),
    "NUM": (*AGREEMENT, "Form"),
    "VERB": ("Gender", "Mood", "Number", "Tense", "VerbForm"),
    "ADV": ("Degree",),
}
NAEVAL_MERGES = {"PROPN": "NOUN", "Fut": "Pres"}
UNSCORED_ADVERBS = {"где", "как", "когда", "пока", "так"}
UNIVERSAL_FEATURES = {
    *("Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender", "Mood"),
    *("Number", "NumType", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex", "Tense"),
    *("VerbForm", "Voice"),
}
# Each score, with the count that it is a share of.
TOTALS = {
    "las": "labelled",
    "uas": "arcs",
    "morphology": "inflected",
    "upos": "tagged",
    "ufeats": "tagged",
    "conll_las": "labelled",
    "trees": "sentences",
}
UNITS = ("word", "token", "sentence")  # each gets an F1 if the system cut the text itself


class Attachment(SummedMetric[Passage, Trees]):
    """A row is a sentence. Besides its totals, it has keys like `deprel/obj/gold` for the report."""

    main = "las"
    scores_gold = True
    signature = "parsing|naeval+conll18|words:gold"

    def signature_of(self, examples: Examples[Passage, Trees]) -> str:
        words = (word for trees in examples.gold.values() for tree in trees for word in tree)
        has_bare_arcs = any(word.head is not None and word.deprel == EMPTY for word in words)
        return self.signature + "|las:labelled-arcs" * has_bare_arcs

    def signature_for(self, examples: Examples[Passage, Trees], predictions: Mapping[str, Trees]) -> str:
        is_aligned = any(isinstance(trees, Aligned) for trees in predictions.values())
        return self.signature_of(examples).replace("words:gold", "words:aligned", is_aligned)

    def statistics(self, examples: Examples[Passage, Trees], predictions: Mapping[str, Trees]) -> Rows:
        rows = {p.id: _row(p, examples.gold[p.id], predictions[p.id]) for p in examples.inputs}
        if not any(row.get("arcs") or row.get("tagged") for row in rows.values()):
            raise UserError("The gold has no tags or heads to score. Check that it is the labelled file.")
        return rows

    def terms(self, row: Mapping[str, float]) -> Mapping[str, float]:
        return {key: count for key, count in row.items() if "/" not in key}

    def from_totals(self, totals: Counter[str]) -> dict[str, float]:
        """Give only the scores that the gold supports: with no relations, there is no `las`."""
        sizes = totals + Counter(labelled=totals["arcs"] - totals["unlabelled"])
        scores = {name: totals[name] / sizes[total] for name, total in TOTALS.items() if sizes[total]}
        if not totals["gold_words"]:
            return scores
        for name in scores.keys() - {"trees"}:
            scores[name] = 2 * totals[name] / (sizes[TOTALS[name]] + totals[f"predicted_{TOTALS[name]}"])
        return scores | {
            f"{unit}_f1": 2
            * totals[f"right_{unit}s"]
            / (totals[f"gold_{unit}s"] + totals[f"predicted_{unit}s"])
            for unit in UNITS
        }

    def breakdowns(self, rows: Iterable[Mapping[str, float]]) -> Sequence[Breakdown]:
        totals: Counter[str] = Counter()
        for row in rows:
            totals.update(row)
        tables = [
            _breakdown(totals, "upos", "Scores by part of speech", "Tag"),
            _breakdown(totals, "deprel", "Scores by relation, where the head must be right too", "Relation"),
        ]
        return [table for table in tables if table.rows]


def same_morphology(form: str, gold: Analysis, predicted: Analysis) -> bool | None:
    """Compare two words as Naeval does. Give None for a word that it does not score."""
    tag = _merged(gold.upos)
    if tag not in NAEVAL_FEATURES or (tag == "ADV" and form.lower() in UNSCORED_ADVERBS):
        return None
    wanted, given = gold.features, predicted.features
    return tag == _merged(predicted.upos) and all(
        _merged(wanted[name]) == _merged(given.get(name, ""))
        for name in NAEVAL_FEATURES[tag]
        if name in wanted
    )


def _merged(value: str) -> str:
    return NAEVAL_MERGES.get(value, value)


def _row(passage: Passage, gold: Trees, predicted: Trees) -> dict[str, float]:
    row: Counter[str] = Counter()
    for forms, wanted, given in zip(passage.words, gold, predicted, strict=True):
        for form, ours, theirs in zip(forms, wanted, given, strict=True):
            if ours.upos != EMPTY:
                row.update(_tag_counts(form, ours, theirs))
            if ours.head is not None:
                row.update(_arc_counts(ours, theirs))
    if row["arcs"]:
        for tree in own_trees(predicted):
            row.update(sentences=1, trees=is_tree([word.head for word in tree]))
    if isinstance(predicted, Aligned):
        row.update(_system_counts(passage, gold, predicted, row))
    return {key: int(count) for key, count in row.items() if count}


def _system_counts(passage: Passage, gold: Trees, predicted: Aligned, row: Counter[str]) -> Counter[str]:
    """Count the system's words, for the precision. One that the gold lacks is wrong in all that is scored."""
    counts = predicted.own.counts.copy()
    for form, ours, theirs in zip(chain(*passage.words), chain(*gold), chain(*predicted), strict=True):
        counts.update(gold_words=1)
        if theirs != UNMATCHED:
            counts.update(
                right_words=1,
                predicted_words=1,
                predicted_tagged=ours.upos != EMPTY,
                predicted_inflected=same_morphology(form, ours, ours) is not None,
                predicted_arcs=ours.head is not None,
                predicted_labelled=ours.head is not None and ours.deprel != EMPTY,
            )
    has_tags, has_relations = row["tagged"] > 0, row["arcs"] > row["unlabelled"]
    for form, word in predicted.own.words:
        counts.update(
            {f"upos/{word.upos}/predicted": has_tags, f"deprel/{word.deprel}/predicted": has_relations},
            predicted_words=1,
            predicted_tagged=has_tags,
            predicted_inflected=has_tags and same_morphology(form, word, word) is not None,
            predicted_arcs=row["arcs"] > 0,
            predicted_labelled=has_relations,
        )
    return counts


def _tag_counts(form: str, gold: Analysis, predicted: Analysis) -> dict[str, int]:
    morphology, is_right = same_morphology(form, gold, predicted), gold.upos == predicted.upos
    differing = {name for name, _ in gold.features.items() ^ predicted.features.items()}
    return {
        "tagged": 1,
        "upos": is_right,
        "ufeats": predicted != UNMATCHED and not differing & UNIVERSAL_FEATURES,
        "inflected": morphology is not None,
        "morphology": bool(morphology),
        **_by_label("upos", gold.upos, predicted.upos, is_right),
    }


def _arc_counts(gold: Analysis, predicted: Analysis) -> dict[str, int]:
    is_attached = gold.head == predicted.head
    if gold.deprel == EMPTY:
        return {"arcs": 1, "uas": is_attached, "unlabelled": 1}
    is_right = is_attached and gold.deprel == predicted.deprel
    return {
        "arcs": 1,
        "uas": is_attached,
        "las": is_right,
        "conll_las": is_attached and gold.deprel.partition(":")[0] == predicted.deprel.partition(":")[0],
        **_by_label("deprel", gold.deprel, predicted.deprel, is_right),
    }


def _by_label(column: str, gold: str, predicted: str, is_right: bool) -> dict[str, int]:
    return {
        f"{column}/{gold}/gold": 1,
        f"{column}/{predicted}/predicted": 1,
        f"{column}/{gold}/right": is_right,
    }


def _breakdown(totals: Counter[str], column: str, title: str, heading: str) -> Breakdown:
    rows: list[list[str | int | float]] = []
    for key, gold in totals.most_common():
        if key.startswith(f"{column}/") and key.endswith("/gold"):
            label = key.removeprefix(f"{column}/").removesuffix("/gold")
            right, predicted = (totals[f"{column}/{label}/{side}"] for side in ("right", "predicted"))
            rows.append(
                [label, right / (predicted or 1), right / gold, 2 * right / (gold + predicted), round(gold)]
            )
    return Breakdown(title, [heading, "Precision", "Recall", "F1", "Support"], rows)

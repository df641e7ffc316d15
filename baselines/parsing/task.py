"""The parsing task: words in; parts of speech, features and a dependency tree out."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from baselines.core.errors import UserError, some
from baselines.core.files.columns import Tables
from baselines.core.files.formats import names_json, names_table
from baselines.core.interfaces import TABLE, Examples, Rows, StreamedTask
from baselines.core.review import Figure, Mistake
from baselines.corpora import conllu
from baselines.corpora.plain_texts import INPUTS
from baselines.parsing.formats import reading, texts
from baselines.parsing.formats.predictions import ROLES, read_predictions
from baselines.parsing.metric import Attachment
from baselines.parsing.records import Passage, Trees, Word, is_annotated, own_trees
from baselines.parsing.review import draw, review


class ParsingTask(StreamedTask[Passage, Trees]):
    metric = Attachment()
    inputs_name = "sentences"
    formats = ("conllu",)
    tables = Tables(ROLES, INPUTS)
    takes_sentences = True
    examples_suffix = "conllu"
    agreement_scores = ("las", "uas", "upos", "ufeats")
    submission_help = (
        "CoNLL-U: the sentences of the inputs, with the same words, and with the columns UPOS, FEATS, "
        "HEAD and DEPREL filled in."
    )

    def stream_inputs(self, path: Path) -> Iterable[Passage]:
        return reading.stream_passages(path)

    def read_examples(self, path: Path) -> Examples[Passage, Trees]:
        return reading.read_examples(path)

    def write_examples(self, path: Path, examples: Examples[Passage, Trees]) -> None:
        inputs = examples.inputs if examples.gold else map(reading.without_notes, examples.inputs)
        reading.write(path, ((passage, examples.gold.get(passage.id)) for passage in inputs))

    def renamed(self, record: Passage, gold: Trees | None, id: str) -> tuple[Passage, Trees | None]:
        return reading.renamed(record, id), gold

    def documents_in(self, inputs: Sequence[Passage]) -> Iterable[Sequence[Passage]]:
        return reading.documents_in(inputs)

    def describe_data(self, examples: Examples[Passage, Trees]) -> str:
        words = sum(len(forms) for passage in examples.inputs for forms in passage.words)
        return f"{words:,} words in {super().describe_data(examples)}"

    def labels_in(self, gold: Trees) -> list[str]:
        return [word.upos for tree in gold for word in tree if word.upos != conllu.EMPTY]

    def gold_class(self, gold: Trees) -> None:
        """No order of the sentences tells their trees."""

    def format_for(self, output: Path) -> str:
        if names_json(output):
            raise UserError(
                f"output={output} names a format that we do not write. End it in .conllu or .csv."
            )
        return TABLE if names_table(output) else "conllu"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Passage:
        return texts.passage_of(id, text, fields)

    def answer(self, record: Passage, prediction: Trees) -> list[tuple[Word, ...]] | tuple[Word, ...]:
        sentences = list(texts.located(record, prediction))
        return sentences if record.offset is None else next(iter(sentences), ())

    def answer_cells(self, record: Passage, prediction: Trees) -> dict[str, Any]:
        return {"conllu": self.show(record, prediction).strip()}

    def mismatches(self, examples: Examples[Passage, Trees], predictions: Mapping[str, Trees]) -> list[str]:
        predictions = {id: own_trees(trees) for id, trees in predictions.items()}
        if not any(is_annotated(tree) for trees in predictions.values() for tree in trees):
            return ["The predictions have no tags or heads. Check that this is the parser's output."]
        gold, predicted = (
            {t for trees in side.values() for t in self.labels_in(trees)}
            for side in (examples.gold, predictions)
        )
        if gold and predicted and not gold & predicted:
            return [
                f"The predicted tags are {some(sorted(predicted))}, and the gold's are {some(sorted(gold))}. "
                "Put tags of the gold's set in the fourth column."
            ]
        return []

    def read_predictions(self, path: Path, inputs: Sequence[Passage]) -> dict[str, Trees]:
        return read_predictions(path, inputs)

    def write_stream(self, path: Path, answers: Iterable[tuple[Passage, Trees]], format: str) -> None:
        reading.write(path, answers)

    def show(self, record: Passage, prediction: Trees) -> str:
        return "".join(map(conllu.to_text, reading.parsed(record, prediction))).removesuffix("\n")

    def draw(self, record: Passage, prediction: Trees) -> list[Figure]:
        return list(map(draw, record.words, prediction))

    def review(
        self, examples: Examples[Passage, Trees], predictions: Mapping[str, Trees], rows: Rows
    ) -> Iterable[Mistake]:
        return review(examples, predictions)

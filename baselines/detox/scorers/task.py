"""Training our own STA and FL scorers: two tasks that label the texts of a detoxification data set."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from baselines.core.errors import OnError, UserError, require_number
from baselines.core.files.columns import PREDICTION, Tables, prediction_names
from baselines.core.files.formats import format_of, names_table
from baselines.core.files.matching import Answer, Input, match
from baselines.core.interfaces import TABLE, Examples, Metric, Rows, Task
from baselines.core.review import Line, Mistake
from baselines.core.writing import write_jsonl
from baselines.detox.comments import Comments, one_line, texts_of
from baselines.detox.formats.reading import FORMATS, INPUT_ROLES, LINES, read_comments, tidy
from baselines.detox.scorers.corruption import Corrupter
from baselines.detox.scorers.texts import Text, Texts

ROLES = {**INPUT_ROLES, PREDICTION: prediction_names("probability")}


class Auc(Metric[Text, float]):
    """A row is a text. `auc_sources`, if it is given, is of the comments, and `auc` of the references."""

    main = "auc"
    scores_gold = True

    def __init__(self, signature: str, *, sources_apart: bool) -> None:
        self.signature, self._sources_apart = signature, sources_apart

    def statistics(self, examples: Texts, predictions: Mapping[str, float]) -> Rows:
        if not any(text.is_reference for text in examples.inputs):
            raise UserError("No comment has a reference, so there is no AUC. Add neutral_comment1.")
        return {
            t.id: {
                "label": examples.gold[t.id],
                "probability": predictions[t.id],
                "reference": t.is_reference,
            }
            for t in examples.inputs
        }

    def summarize(self, rows: Iterable[Mapping[str, float]]) -> dict[str, float]:
        from sklearn.metrics import roc_auc_score  # slow to import

        groups: dict[str, list[tuple[float, float]]] = {"auc": []}
        for row in rows:
            name = "auc_sources" if self._sources_apart and not row["reference"] else "auc"
            groups.setdefault(name, []).append((row["label"], row["probability"]))
        return {name: float(roc_auc_score(*zip(*group, strict=True))) for name, group in groups.items()}


class ScorerTask(Task[Text, float]):
    formats = ("jsonl",)
    tables = Tables(ROLES, first_number=0)  # with no formats, since a row of references gives several texts

    @abstractmethod
    def labelled(self, originals: Sequence[Text]) -> Iterator[tuple[Text, float]]:
        """Make labelled texts from comments and their references."""

    def unit(self, record: Text) -> str:
        return record.comment

    def labels_in(self, gold: float) -> list[int]:
        return [int(gold)]

    def from_dataset(self, examples: Comments) -> Texts:
        originals = []
        for comment in examples.inputs:
            originals.append(Text(comment.id, comment.text, comment.unit))
            for number, text in enumerate(texts_of(examples.gold.get(comment.id, ())), start=1):
                originals.append(
                    Text(f"{comment.id}/reference{number}", text, comment.unit, is_reference=True)
                )
        if not examples.gold:  # with no references, there is nothing to learn or to score
            return Examples(originals)
        labelled = list(self.labelled([original for original in originals if original.text.strip()]))
        return Examples([text for text, _ in labelled], {text.id: label for text, label in labelled})

    def joined(self, parts: Sequence[Texts]) -> Texts:
        whole = super().joined(parts)
        inputs = [replace(t, comment=f"{t.id.partition(':')[0]}:{t.comment}") for t in whole.inputs]
        return replace(whole, inputs=inputs)

    def format_for(self, output: Path) -> str:
        return TABLE if names_table(output) else "jsonl"

    def from_text(self, id: str, text: str, fields: Mapping[str, Any]) -> Text:
        return Text(id, tidy(text), id)

    def answer_cells(self, record: Text, prediction: float) -> dict[str, Any]:
        return {"probability": prediction}

    def read_examples(self, path: Path) -> Texts:
        return self.from_dataset(read_comments(path))

    def read_inputs(self, path: Path) -> Texts:
        return self.read_examples(path)

    def write_examples(self, path: Path, examples: Texts) -> None:
        """Only references can carry these tasks' gold, so each text is written as a bare comment."""
        write_jsonl(path, ({"id": text.id, "toxic_comment": text.text} for text in examples.inputs))

    def read_predictions(self, path: Path, inputs: Sequence[Text]) -> dict[str, float]:
        formats = [format for format in FORMATS if format is not LINES]

        def read(on_error: OnError) -> Iterator[Answer]:
            for row in format_of(path, formats).read(path, ROLES, [PREDICTION], on_error):
                value = row.get(PREDICTION)
                with suppress(ValueError):
                    value = value if row.is_json else float(row.text(PREDICTION).replace(",", "."))
                yield Answer.of(row, value, row.text("text") or None)

        def parse(_id: str, answer: Answer) -> float:
            require_number(f"{answer.where}: the probability", answer.value, 0, 1)
            return float(answer.value)

        return match(path, [Input(text.id, text.text) for text in inputs], read, parse)

    def write_predictions(
        self, path: Path, examples: Texts, predictions: Mapping[str, float], format: str
    ) -> None:
        write_jsonl(
            path, ({"id": t.id, "text": t.text, "probability": predictions[t.id]} for t in examples.inputs)
        )

    def show(self, record: Text, prediction: float) -> str:
        return f"{prediction:.3f}  {one_line(record.text)}"

    def review(self, examples: Texts, predictions: Mapping[str, float], rows: Rows) -> Iterable[Mistake]:
        for text in examples.inputs:
            label, probability = examples.gold[text.id], predictions[text.id]
            if (loss := abs(label - probability)) > 0.5:
                summary = f"label {label:.0f}, probability {probability:.2f}"
                yield Mistake(text.id, loss, summary, [Line.plain("text", text.text)])


class Style(ScorerTask):
    """Label 1 is toxic, as in the organisers' STA model."""

    metric = Auc("detox_sta|auc", sources_apart=False)

    def labelled(self, originals: Sequence[Text]) -> Iterator[tuple[Text, float]]:
        return ((text, float(not text.is_reference)) for text in originals)


class Fluency(ScorerTask):
    """Label 1 is natural, as in the organisers' FL model. Comments have both labels: rudeness is no fault."""

    metric = Auc("detox_fl|auc", sources_apart=True)

    def labelled(self, originals: Sequence[Text]) -> Iterator[tuple[Text, float]]:
        corrupter = Corrupter(text.text for text in originals)
        for text in originals:
            yield text, 1.0
            yield (
                Text(f"{text.id}/corrupted", corrupter.corrupt(text.text), text.comment, text.is_reference),
                0.0,
            )

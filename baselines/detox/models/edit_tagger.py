"""A pretrained encoder that keeps, deletes or replaces each word."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray

from baselines.core.interfaces import Baseline, HasOnnxForm, Learner
from baselines.core.settings import BatchSize, Count, Model, Role, Share
from baselines.detox.comments import Comment, Comments, Rewrite, one_line, texts_of
from baselines.detox.models.edits import CAPITALISE, DELETE, KEEP, REPLACE, apply_edits, find_edits, words_of
from baselines.engine.neural import Neural
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger import taggers
from baselines.engine.tagger.words import Words

if TYPE_CHECKING:  # these load torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime
    from baselines.engine.tagger.tagging import WordTagger

WINDOW, CONTEXT = 128, 16  # subwords; nearly every comment fits in one window
PLAIN_EDITS = (KEEP, CAPITALISE, DELETE, REPLACE)  # the first labels, in this order


class EditTagger(Baseline[Comment, Rewrite], HasOnnxForm, Neural):
    """`configs/baseline/detox/edit_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        min_replacements: Annotated[Count, Role.TRAINING] = 3,
        edit_above: Share = 0.95,
        replace_above: Share = 0.05,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        predict_batch_size: BatchSize = 32,
    ) -> None:
        super().__init__()
        self._model, self._revision = model, revision
        self._min_replacements = min_replacements
        self._edit_above, self._replace_above = edit_above, replace_above
        self._freeze_embeddings = freeze_embeddings
        self._predict_batch_size = predict_batch_size
        self._tagger: WordTagger

    def prepare(self, train: Comments) -> None:
        texts, edits = aligned(train)
        counts = Counter(edit for rewrites in edits for rewrite in rewrites for edit in rewrite)
        labels = [*PLAIN_EDITS, *sorted(e for e, count in counts.items() if count >= self._min_replacements)]
        if hasattr(self, "_tagger"):  # fine-tuning on a few pairs must keep the learned replacements
            labels += self._tagger.labels
        else:
            self._open(finished=False)
        labels = list(dict.fromkeys(labels))
        counts[REPLACE] = counts.total() - sum(counts[label] for label in labels)
        self._tagger.prepare(texts, labels, [counts[label] for label in labels])
        self._tagger.use(self._build_network(self._tagger.model))

    def load_finished(self) -> bool:
        if not taggers.has_head(self._model, self._revision):
            return False
        self._open(finished=True)
        self._tagger.use(self._load_network(self._tagger.model, None))
        return tuple(self._tagger.labels[: len(PLAIN_EDITS)]) == PLAIN_EDITS

    def _open(self, *, finished: bool) -> None:
        self._tagger, self.revisions[self._model] = taggers.open_named(
            self._model, self._revision, WINDOW, CONTEXT, finished=finished
        )

    def learner(self, train: Comments, runtime: "Runtime", settings: TrainerSettings) -> Learner:
        texts, edits = aligned(train)
        known = set(self._tagger.labels)
        labels = [
            [[e if e in known else REPLACE for e in rewrite] for rewrite in rewrites] for rewrites in edits
        ]
        return self._tagger.learner(
            texts,
            labels,
            self.loss,
            runtime,
            settings,
            freeze_embeddings=self._freeze_embeddings,
            freeze_layers=0,
            as_votes=True,
        )

    def predict(self, inputs: Sequence[Comment], runtime: "Runtime") -> dict[str, Rewrite]:
        return rewritten(inputs, self.edits(inputs, runtime))

    def edits(self, inputs: Sequence[Comment], runtime: "Runtime") -> list[list[str]]:
        """Give an edit for each token of each comment."""
        texts, labels = [Words(words_of(comment.text), []) for comment in inputs], self._tagger.labels
        tables = self._tagger.log_probabilities(texts, runtime, self._predict_batch_size)
        return [[self._edit(row, labels) for row in np.exp(table)] for table in tables]

    def _edit(self, probabilities: NDArray[np.float32], labels: Sequence[str]) -> str:
        """Decide first whether to edit the word at all, since that probability is spread over many labels."""
        keep, capitalise, _, _, *replacements = probabilities.tolist()
        if 1 - keep - capitalise <= self._edit_above:
            return CAPITALISE if capitalise > 2 * keep else KEEP  # in doubt, as it was typed
        if max(replacements, default=0) > self._replace_above:
            return labels[len(PLAIN_EDITS) + int(np.argmax(replacements))]
        return DELETE

    def save(self, folder: Path) -> None:
        self._tagger.save(folder)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        self._tagger = taggers.open_saved(folder, WINDOW, CONTEXT)
        if self._runs_in_torch(folder):
            self._tagger.use(self._load_network(self._tagger.model, folder))

    def convert_to_onnx(self, folder: Path) -> None:
        self._require_onnx_form()
        taggers.convert_to_onnx(folder)


def rewritten(inputs: Sequence[Comment], edits: Sequence[Sequence[str]]) -> dict[str, Rewrite]:
    return {
        comment.id: one_line(apply_edits(comment.text, own))
        for comment, own in zip(inputs, edits, strict=True)
    }


def aligned(train: Comments, *, in_full: bool = False) -> tuple[list[Words], list[list[list[str]]]]:
    """Give each comment that has references, and its edits for each of them."""
    sources = {comment.id: words_of(comment.text) for comment in train.inputs if comment.id in train.gold}
    edits = [
        [find_edits(words, words_of(text), in_full=in_full) for text in texts_of(train.gold[id])]
        for id, words in sources.items()
    ]
    return [Words(words, []) for words in sources.values()], edits

"""A trained edit tagger takes words out, and a masked language model writes what goes in their place."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Learner
from baselines.core.run import Run
from baselines.core.settings import BatchSize, File, Model, Role, Share
from baselines.core.stored import reading_versioned, write_versioned
from baselines.detox.comments import Comment, Comments, Rewrite, pairs
from baselines.detox.models.edit_tagger import EditTagger, aligned, rewritten
from baselines.detox.models.edits import words_of
from baselines.detox.models.filler import Filler
from baselines.detox.models.gaps import Gapped, filling, find_gaps, with_fillings
from baselines.detox.models.truecasing import truecased, usual_spellings
from baselines.engine.models.pretrained import resolved_revision
from baselines.engine.neural import Neural
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings

SPELLINGS, FORMAT_VERSION = "spellings.json", 1


class TagAndFill(Baseline[Comment, Rewrite], Neural):
    """`configs/baseline/detox/tag_and_fill.yaml` says what each setting does. Its network is the filler's."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        tagger: Annotated[File, Role.RUN, Role.FREE, Role.FIXED] = None,
        edit_above: Share = 0.9,
        fill_above: Share = 0.1,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        predict_batch_size: BatchSize = 32,
        truecase: bool = False,  # for a stored run that lacks the key
    ) -> None:
        super().__init__()
        self._model, self._revision, self._tagger_run = model, revision, tagger
        self._fill_above, self._freeze_embeddings = fill_above, freeze_embeddings
        self._predict_batch_size, self._truecase = predict_batch_size, truecase
        self._spellings: dict[str, str] = {}
        self._tagger = EditTagger("", edit_above=edit_above, predict_batch_size=predict_batch_size)
        self._filler: Filler

    def prepare(self, train: Comments) -> None:
        if not hasattr(self, "_filler"):
            self._tagger.load(self._tagger_folder())
            self._filler = Filler(self._model, self._revision)
            self.revisions[self._model] = resolved_revision(self._model, self._revision)
        if self._truecase:
            self._spellings |= usual_spellings(reference for _, reference in pairs(train))
        self._filler.prepare(*self._gaps_and_fillings(train))
        self._filler.module = self._build_network(self._filler.model)

    def _tagger_folder(self) -> Path:
        if not self._tagger_run:
            raise UserError(
                "tag_and_fill needs a trained tagger. Train baseline=edit_tagger first, "
                "and name its run with baseline.tagger=."
            )
        (run := Run.open(self._tagger_run)).require_finished()
        run.require_weights("serve as a tagger")
        if (kind := run.baseline_settings()[0]) != EditTagger.__name__:
            raise UserError(f"{run.folder} is a run of {kind}. Name a run of baseline=edit_tagger.")
        return run.model

    def learner(self, train: Comments, runtime: Runtime, settings: TrainerSettings) -> Learner:
        return self._filler.learner(
            *self._gaps_and_fillings(train),
            self.loss,
            runtime,
            settings,
            freeze_embeddings=self._freeze_embeddings,
        )

    def predict(self, inputs: Sequence[Comment], runtime: Runtime) -> dict[str, Rewrite]:
        inputs = self._truecased(inputs)
        edits = self._tagger.edits(inputs, runtime)
        texts = [find_gaps(words_of(comment.text), own) for comment, own in zip(inputs, edits, strict=True)]
        fillings = [
            [words if probability > self._fill_above else "" for words, probability in found]
            for found in self._filler.fill(texts, runtime, self._predict_batch_size)
        ]
        return rewritten(inputs, list(map(with_fillings, edits, (text.gaps for text in texts), fillings)))

    def save(self, folder: Path) -> None:
        self._tagger.save(folder / "tagger")
        self._filler.save(folder / "filler")
        self._save_network(folder)
        write_versioned(folder / SPELLINGS, FORMAT_VERSION, {"spellings": self._spellings})

    def load(self, folder: Path) -> None:
        self._tagger.load(folder / "tagger")
        self._filler = Filler.load(folder / "filler")
        self._filler.module = self._load_network(self._filler.model, folder)
        if (folder / SPELLINGS).exists():  # a run that lacks `truecase` has none
            with reading_versioned(folder / SPELLINGS, FORMAT_VERSION) as stored:
                self._spellings = dict(stored["spellings"])

    def _truecased(self, inputs: Sequence[Comment]) -> Sequence[Comment]:
        """This comes before both models, since they split a word in capitals into many subwords."""
        if not self._truecase:
            return inputs
        return [replace(comment, text=truecased(comment.text, self._spellings)) for comment in inputs]

    def _gaps_and_fillings(self, train: Comments) -> tuple[list[Gapped], list[list[str]]]:
        """Give a comment once for each of its references, with the gaps that this reference makes."""
        train = replace(train, inputs=self._truecased(train.inputs))
        texts, fillings = [], []
        for words, by_reference in zip(*aligned(train, in_full=True), strict=True):
            for edits in by_reference:
                texts.append(text := find_gaps(words.texts, edits))
                fillings.append([filling(gap, edits) for gap in text.gaps])
        if not any(fillings):
            raise UserError(
                "No reference deletes or replaces a word of its comment. Check the references' column."
            )
        return texts, fillings

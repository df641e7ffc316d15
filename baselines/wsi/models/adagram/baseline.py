"""AdaGram as a baseline: it learns senses from a corpus, and refits them to the contexts that it labels."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import torch
from numpy.typing import NDArray

from baselines.core.errors import UserError, require_number, some, unknown
from baselines.core.interfaces import Baseline, Download, Examples, Learner
from baselines.core.reading import read_text
from baselines.core.settings import Count, CountOrZero, File, Range, Role
from baselines.core.writing import write_text
from baselines.corpora import text
from baselines.corpora.corpus import CorpusSource
from baselines.corpora.morphology import lemma
from baselines.corpora.vectors.navec import news_vectors
from baselines.corpora.vectors.skip_gram import starting_vectors
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.wsi.contexts import Context, Sense, by_word, passage
from baselines.wsi.models.adagram import numba_step, refitting, torch_step
from baselines.wsi.models.adagram.learner import AdaGramLearner, keep_chances
from baselines.wsi.models.adagram.model import SenseModel
from baselines.wsi.models.adagram.refitting import Fit

KERNELS = ("auto", "numba", "torch")
OF_GRADIENTS = (  # the trainer's settings that only a `GradientLearner` reads
    *("micro_batch_size", "weight_decay", "max_grad_norm", "compile", "quick_dropout"),
    *("gradient_checkpointing", "lora_rank", "lora_alpha", "layer_decay"),
)

log = logging.getLogger(__name__)


class AdaGram(Baseline[Context, Sense]):
    """`configs/baseline/wsi/adagram.yaml` says what each setting does."""

    learns_from_gold = False
    trains_alone = True
    track = "knowledge-free"

    def __init__(
        self,
        *,
        corpus: Annotated[str, Role.READ, Role.FREE, Role.TRAINING],
        lemmas: Annotated[bool, Role.FIXED],
        min_count: Annotated[Count, Role.FIXED],
        max_corpus_words: Annotated[Count | None, Role.FIXED],
        size: Annotated[Count, Role.FIXED],
        senses: Annotated[Count, Role.FIXED],
        start_senses: Annotated[int, Role.FIXED],
        alpha: Annotated[float, Range(1e-6)],
        window: Annotated[Count, Role.TRAINING],
        subsample: Annotated[float, Range(0, 0.5), Role.TRAINING],
        word2vec_epochs: Annotated[CountOrZero, Role.FIXED],
        context_words: Count,
        kernel: Annotated[str, Role.FREE, Role.TRAINING],
        tokens_at_once: Annotated[Count, Role.TRAINING],
        vectors: Annotated[File, Role.FIXED] = None,
        navec: Annotated[bool, Role.FIXED] = False,
        refit: bool = False,
    ) -> None:
        super().__init__()
        if navec and vectors:
            raise UserError("Both baseline.vectors and baseline.navec are set. Add baseline.navec=false.")
        require_number("baseline.start_senses", start_senses, 1, senses, whole=True)
        if kernel not in KERNELS:
            raise unknown("baseline.kernel", kernel, KERNELS)
        self._corpus = CorpusSource(corpus, lemmas, min_count, max_corpus_words)
        self._start = partial(
            SenseModel.start,
            senses=senses,
            live=start_senses,
            alpha=alpha,
            epochs=word2vec_epochs,
            vector_size=size,
            window=window,
            sample=subsample,
        )
        self._lemmas, self._alpha, self._window, self._subsample = lemmas, alpha, window, subsample
        self._context_words, self._kernel, self._tokens_at_once = context_words, kernel, tokens_at_once
        self._vectors_file, self._uses_navec, self._size = vectors, navec, size
        self._refits = refit
        self._model: SenseModel
        self._corpus_digest: str

    def unused_settings(self) -> dict[str, str]:
        unused = {f"trainer.{name}": "AdaGram has no network and no optimiser" for name in OF_GRADIENTS}
        if self._kernel == "numba":
            unused["baseline.tokens_at_once"] = "baseline.kernel=numba takes one token at a time"
        return unused

    def downloads(self) -> list[Download]:
        return self._corpus.downloads()

    def prepare(self, train: Examples[Context, Sense]) -> None:
        if not hasattr(self, "_model"):
            corpus = self._corpus.load()
            frequencies = torch.from_numpy(corpus.counts) * keep_chances(corpus, self._subsample)
            file = news_vectors() if self._uses_navec else self._vectors_file
            given = starting_vectors(file, corpus, self._size) if file else None
            self._model, self._corpus_digest = self._start(corpus, frequencies, given=given), corpus.digest()
        self._require_same_corpus()
        self._model.kept = keep_chances(self._corpus.load(), self._subsample)
        self.revisions["corpus"] = self._corpus_digest

    def learner(
        self, train: Examples[Context, Sense], runtime: Runtime, settings: TrainerSettings
    ) -> Learner:
        self._require_same_corpus()
        on_cpu = self._kernel == "numba" or (self._kernel == "auto" and runtime.device.type != "cuda")
        if not on_cpu and runtime.device.type == "mps":
            raise UserError("baseline.kernel=torch needs float64, which Apple's GPU lacks. Use numba.")
        parameters = self._model.parameters.to(torch.device("cpu") if on_cpu else runtime.device)
        self._model.parameters = parameters
        step, width = (numba_step, torch.get_num_threads()) if on_cpu else (torch_step, self._tokens_at_once)

        def learn(tokens: torch.Tensor, rate: float) -> float:
            return float(step.learn(parameters, tokens, self._window, self._alpha, rate, width))

        return AdaGramLearner(parameters, self._corpus.load(), self._subsample, learn)

    def predict(self, inputs: Sequence[Context], runtime: Runtime) -> dict[str, Sense]:
        senses, unknown_words = dict.fromkeys((context.id for context in inputs), "1"), []
        for word, contexts in by_word(inputs).items():
            if (number := self._number(contexts[0].word)) is None:
                unknown_words.append(word)
                continue
            found = self._fit(number, contexts).labels
            senses |= {context.id: str(k + 1) for context, k in zip(contexts, found, strict=True)}
        if unknown_words:
            log.warning("The corpus lacks %s, so each gets one cluster.", some(unknown_words))
        return senses

    def knows(self, word: str) -> bool:
        return self._number(word) is not None

    def senses(self, word: str, neighbours: int, contexts: Sequence[Context] = ()) -> list[dict[str, Any]]:
        """List a word's senses as `predict` has them for these contexts, under its labels."""
        if (number := self._number(word)) is None:
            raise UserError(
                f"The model does not know {word!r}: its corpus had it too seldom. Try another word."
            )
        fit = self._fit(number, contexts)
        return [
            {
                "sense": str(k + 1),
                "probability": share,
                "neighbours": self._model.neighbours(number, fit.vectors[k], neighbours),
            }
            for k, share in fit.shares.items()
        ]

    def sense_vectors(self) -> tuple[list[tuple[str, Sense]], NDArray[Any]]:
        senses, vectors = self._model.used_senses()
        return [(word, str(k + 1)) for word, k in senses], vectors.cpu().numpy()

    def save(self, folder: Path) -> None:
        write_text(folder / "corpus.sha256", self._corpus_digest)
        self._model.save(folder)

    def load(self, folder: Path) -> None:
        self._model = SenseModel.load(folder, self._alpha)
        self._corpus_digest = read_text(folder / "corpus.sha256")

    def _fit(self, word: int, contexts: Sequence[Context]) -> Fit:
        """A refit is not kept, so no call changes the answers of another."""
        model, reach = self._model, self._context_words
        known = [
            (self._known(left)[-reach:], self._known(right)[:reach])
            for left, _, right in map(passage, contexts)
        ]
        if not self._refits or len(contexts) < refitting.MIN_REFITTED:
            labels = [model.disambiguate(word, left + right) for left, right in known]
            return Fit(labels, model.used(word), dict(enumerate(model.parameters.senses[word])))
        if model.kept is None:
            raise UserError("This run was trained without what refitting needs. Train it again.")
        return refitting.refit(model, word, [(left[::-1], right) for left, right in known])

    def _require_same_corpus(self) -> None:
        if self._corpus.load().digest() != self._corpus_digest:
            raise UserError(
                "The corpus differs from the one that the model's vocabulary and tree were built on. "
                "Name that corpus with corpus=, or train a new model."
            )

    def _number(self, word: str) -> int | None:
        form = text.normalize(word)
        return self._model.numbers.get(form, self._model.numbers.get(lemma(form)) if self._lemmas else None)

    def _known(self, part: str) -> list[int]:
        numbers = self._model.numbers
        return [numbers[word] for word in text.words(part, lemmas=self._lemmas) if word in numbers]

"""A pretrained encoder that scores every span of a few words for every type."""

import logging
import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline, Examples, Learner
from baselines.core.settings import BatchSize, Count, CountOrZero, Model, Range, Role, Share
from baselines.core.stored import reading_versioned, write_versioned
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.words import MAX_WORD_SUBWORDS
from baselines.ner.models.span_tagger.candidates import WordSpan, candidates_of
from baselines.ner.models.span_tagger.decoding import MIN_PROBABILITY, Decoder
from baselines.ner.models.token_tagger import BLANK_LINE, read_words
from baselines.ner.spans import NAEVAL, Document, Entity, Span, Spans, flatten, type_key
from baselines.ner.splitting import Splitter, touched

if TYPE_CHECKING:  # these load torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime
    from baselines.ner.models.span_tagger.scorer import SpanScorer

SETTINGS, FORMAT_VERSION = "span_tagger.json", 1
COVERED_SHARE = 0.999  # of the training spans, by the longest that is scored
MIN_MAX_WORDS = 8

log = logging.getLogger(__name__)


class SpanTagger(Baseline[Document, Spans]):
    """`configs/baseline/ner/span_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        window: Annotated[int, Range(MAX_WORD_SUBWORDS)] = 128,
        context: CountOrZero = 16,
        max_words: Annotated[Count | None, Role.TRAINING] = None,
        smoothing: Annotated[Share, Role.TRAINING] = 0.1,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        freeze_layers: Annotated[CountOrZero, Role.TRAINING] = 0,
        predict_batch_size: BatchSize = 16,
    ) -> None:
        super().__init__()
        self._model, self._revision = model, revision
        self._window, self._context = window, context
        self._max_words, self._smoothing = max_words, smoothing
        self._freeze_embeddings, self._freeze_layers = freeze_embeddings, freeze_layers
        self._predict_batch_size = predict_batch_size
        self.splitter, self.types = Splitter(), list[str]()
        self.decoder: Decoder | None = Decoder()
        self._scorer: SpanScorer

    def prepare(self, train: Examples[Document, Spans]) -> None:
        from baselines.engine.models.pretrained import resolved_revision
        from baselines.ner.models.span_tagger.scorer import SpanScorer

        if not hasattr(self, "_scorer"):
            self._scorer = SpanScorer(self._model, self._revision, self._window, self._context)
            self.revisions[self._model] = resolved_revision(self._model, self._revision)
        if train.rules != NAEVAL:
            self.splitter = self.splitter.fitted([(d.text, train.gold[d.id]) for d in train.inputs])
        read = [read_words(document.text, self.splitter) for document in train.inputs]
        widths = sorted(
            len(touched(tokens, span.start, span.stop))
            for document, (tokens, _) in zip(train.inputs, read)
            for span in train.gold[document.id]
        )
        max_words = self._max_words or max(MIN_MAX_WORDS, widths[math.ceil(COVERED_SHARE * len(widths)) - 1])
        known = {type_key(type): row for row, type in enumerate(self.types)}
        self.types = sorted({span.type for spans in train.gold.values() for span in spans})
        self._scorer.prepare([w for _, w in read], max_words, [known.get(type_key(t)) for t in self.types])
        self.decoder = Decoder(all(len(flatten(spans)) == len(set(spans)) for spans in train.gold.values()))

    def learner(
        self, train: Examples[Document, Spans], runtime: "Runtime", settings: TrainerSettings
    ) -> Learner:
        read = [read_words(document.text, self.splitter) for document in train.inputs]
        items, max_words = self._scorer.encode([words for _, words in read]), len(self._scorer.network.head.widths)
        numbers = {type: number for number, type in enumerate(self.types)}
        by_text = []
        for document, (tokens, _) in zip(train.inputs, read):
            spans = [(touched(tokens, a, b), type) for a, b, type in train.gold[document.id]]
            by_text.append(sorted({(words[0], len(words) - 1, numbers[type]) for words, type in spans if words}))
        gold: list[list[WordSpan]] = []
        for item in items:
            own, seen = by_text[item.text], item.words.start + len(item.edges) - 1
            starting = own[bisect_left(own, (item.words.start,)) : bisect_left(own, (item.words.stop,))]
            gold.append([span for span in starting if span[1] < min(max_words, seen - span[0])])
        log.info("max %d, unreachable %d, %d windows, %d subwords", max_words, sum(map(len, by_text)) - sum(map(len, gold)), len(items), sum(len(i.ids) for i in items))
        return self._scorer.learner(
            items,
            gold,
            runtime,
            settings,
            smoothing=self._smoothing,
            freeze_embeddings=self._freeze_embeddings,
            freeze_layers=self._freeze_layers,
        )

    def probabilities(self, inputs: Sequence[Document], runtime: Any) -> list[dict[Span, float]]:
        read = [read_words(document.text, self.splitter) for document in inputs]
        items = self._scorer.encode([words for _, words in read])
        found: list[dict[Span, float]] = [{} for _ in inputs]
        floor = math.log(MIN_PROBABILITY / (1 - MIN_PROBABILITY))
        for item, logits in self._scorer.logits(items, runtime, self._predict_batch_size):
            tokens, text = read[item.text][0], inputs[item.text].text
            likely = (logits > floor) & candidates_of(item, logits.shape[1])[..., None]
            for (first, width, type), logit in zip(np.argwhere(likely).tolist(), logits[likely].tolist(), strict=True):
                start, stop = tokens[item.words[first]][0], tokens[item.words[first] + width][1]
                if not BLANK_LINE.search(text, start, stop):
                    found[item.text][Span(start, stop, self.types[type])] = round(1 / (1 + math.exp(-logit)), 4)
        return found

    def predict(self, inputs: Sequence[Document], runtime: Any) -> dict[str, Spans]:
        return {d.id: self._answer(d, s) for d, s in zip(inputs, self.probabilities(inputs, runtime), strict=True)}

    def _answer(self, document: Document, scored: dict[Span, float]) -> Spans:
        spans = self.decoder.decode(scored) if self.decoder else scored
        return tuple(Entity(*span, document.text[span.start : span.stop], scored[span]) for span in spans)

    def choose(self, dev: Examples[Document, Spans], predict: Callable[[], dict[str, Spans]]) -> dict[str, Spans]:
        decoder, self.decoder = self.decoder, None
        scored = {id: {Span(*e): e.score for e in entities} for id, entities in predict().items()}
        self.decoder = decoder.fitted([(scored[id], spans) for id, spans in dev.gold.items()], self.types)
        return {d.id: self._answer(d, scored[d.id]) for d in dev.inputs}

    def save(self, folder: Path) -> None:
        self._scorer.save(folder)
        stored = {"types": self.types, "token_splitting": self.splitter.to_record(), "decoder": vars(self.decoder)}
        write_versioned(folder / SETTINGS, FORMAT_VERSION, stored)

    def load(self, folder: Path) -> None:
        from baselines.ner.models.span_tagger.scorer import SpanScorer

        with reading_versioned(folder / SETTINGS, FORMAT_VERSION) as stored:
            self.types, self.decoder = stored["types"], Decoder(**stored["decoder"])
            self.splitter = Splitter.from_record(stored["token_splitting"])
        self._scorer = SpanScorer(folder, None, self._window, self._context)

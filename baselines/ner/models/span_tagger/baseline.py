"""A pretrained encoder that scores every span of a few words for every type."""

import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from baselines.core.interfaces import Baseline, Examples, HasOnnxForm, Learner
from baselines.core.settings import BatchSize, Count, CountOrZero, Model, Range, Role
from baselines.core.stored import reading_versioned, write_versioned
from baselines.engine.neural import Neural
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.words import MAX_WORD_SUBWORDS
from baselines.ner.models.span_tagger import candidates
from baselines.ner.models.span_tagger.decoding import Decoder, Scored, entities
from baselines.ner.models.span_tagger.onnx_scorer import OnnxScorer
from baselines.ner.models.token_tagger import (
    BLANK_LINE,
    fit_splitter,
    read_words,
    require_entities,
    require_frozen_from_below,
)
from baselines.ner.spans import Bounds, Document, Span, Spans, is_flat, type_key
from baselines.ner.splitting import Splitter, touched

if TYPE_CHECKING:  # it loads torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime

STORED, FORMAT_VERSION = "span_tagger.json", 1
COVERED_SHARE = 0.999  # of the training spans. The few longest would double the head's work.
MIN_MAX_WORDS = 8

log = logging.getLogger(__name__)


class SpanTagger(Baseline[Document, Spans], HasOnnxForm, Neural):
    """`configs/baseline/ner/span_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        window: Annotated[int, Range(MAX_WORD_SUBWORDS)] = 128,
        context: CountOrZero = 16,
        max_words: Annotated[Count | None, Role.TRAINING] = None,
        smoothing: Annotated[float, Range(0, 0.5), Role.TRAINING] = 0.1,
        freeze_embeddings: Annotated[bool, Role.TRAINING] = True,
        freeze_layers: Annotated[CountOrZero, Role.TRAINING] = 0,
        predict_batch_size: BatchSize = 16,
    ) -> None:
        super().__init__()
        require_frozen_from_below(freeze_embeddings, freeze_layers)
        self._model, self._revision = model, revision
        self._window, self._context = window, context
        self._max_words, self._smoothing = max_words, smoothing
        self._freeze_embeddings, self._freeze_layers = freeze_embeddings, freeze_layers
        self._predict_batch_size = predict_batch_size
        self.splitter, self.types, self.decoder = Splitter(), list[str](), Decoder()
        self._decodes = True
        self._scorer: Any = None  # a `SpanScorer` or, for a converted folder, an `OnnxScorer`

    def prepare(self, train: Examples[Document, Spans]) -> None:
        from baselines.engine.models.pretrained import resolved_revision
        from baselines.ner.models.span_tagger.scorer import SpanScorer

        require_entities(train, self.splitter)
        if not self._scorer:
            self._scorer = SpanScorer(self._model, self._revision, self._window, self._context)
            self.revisions[self._model] = resolved_revision(self._model, self._revision)
        self.splitter = fit_splitter(self.splitter, train)
        read = [read_words(document.text, self.splitter) for document in train.inputs]
        widths = sorted(
            len(touched(tokens, span.start, span.stop))
            for document, (tokens, _) in zip(train.inputs, read, strict=True)
            for span in train.gold[document.id]
        )
        usual = max(widths[math.ceil(COVERED_SHARE * len(widths)) - 1], MIN_MAX_WORDS, self._scorer.max_words)
        max_words = min(self._max_words or usual, self._window + self._context)

        known = {type_key(type): row for row, type in enumerate(self.types)}
        self.types = sorted({span.type for spans in train.gold.values() for span in spans})
        rows = [known.get(type_key(type)) for type in self.types]
        self._scorer.prepare([words for _, words in read], max_words, rows)
        self._scorer.use(self._build_network(self._scorer.model))
        self.decoder = Decoder(is_flat=all(map(is_flat, train.gold.values())))

    def learner(
        self, train: Examples[Document, Spans], runtime: "Runtime", settings: TrainerSettings
    ) -> Learner:
        read = [read_words(document.text, self.splitter) for document in train.inputs]
        items, max_words = self._scorer.encode([words for _, words in read]), self._scorer.max_words
        by_text = [
            self._in_words(train.gold[document.id], document.text, tokens)
            for document, (tokens, _) in zip(train.inputs, read, strict=True)
        ]
        gold = [candidates.within_reach(item, by_text[item.text], max_words) for item in items]
        _say_reach(max_words, sum(map(len, gold)), sum(len(set(spans)) for spans in train.gold.values()))
        learner: Learner = self._scorer.learner(
            items,
            gold,
            self.loss,
            runtime,
            settings,
            smoothing=self._smoothing,
            freeze_embeddings=self._freeze_embeddings,
            freeze_layers=self._freeze_layers,
        )
        return learner

    def loss(self, logits: Any, targets: Any, candidates: Any) -> Any:  # type: ignore[override]
        """Sum over the spans. Each type is a choice of its own, so a span can have two.

        `logits` and `targets` are (first word, width - 1, type). `candidates` masks the first two axes.
        """
        from torch.nn.functional import binary_cross_entropy_with_logits

        weights = candidates[..., None].float()
        return binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")

    def _in_words(self, spans: Spans, text: str, tokens: Sequence[Bounds]) -> list[candidates.WordSpan]:
        placed = ((touched(tokens, a, b), type) for a, b, type in spans if not BLANK_LINE.search(text, a, b))
        return sorted({(words[0], len(words) - 1, self.types.index(type)) for words, type in placed if words})

    def probabilities(self, inputs: Sequence[Document], runtime: Any) -> list[Scored]:
        """Give each document's spans that have any chance."""
        read = [read_words(document.text, self.splitter) for document in inputs]
        items = self._scorer.encode([words for _, words in read])
        found: list[Scored] = [{} for _ in inputs]
        for item, logits in self._scorer.logits(items, runtime, self._predict_batch_size):
            tokens, text = read[item.text][0], inputs[item.text].text
            for (first, width, type), probability in candidates.likely(item, logits):
                start, stop = tokens[first][0], tokens[first + width][1]
                if not BLANK_LINE.search(text, start, stop):  # the encoder sees no line breaks
                    found[item.text][Span(start, stop, self.types[type])] = probability
        return found

    def predict(self, inputs: Sequence[Document], runtime: Any) -> dict[str, Spans]:
        return {
            document.id: entities(document, self.decoder.decode(scored) if self._decodes else scored)
            for document, scored in zip(inputs, self.probabilities(inputs, runtime), strict=True)
        }

    def choose(
        self, dev: Examples[Document, Spans], predict: Callable[[], dict[str, Spans]]
    ) -> dict[str, Spans]:
        """Choose the thresholds. The candidates come through `predict`, which shares the work out."""
        self._decodes = False
        found: dict[str, Any] = predict()
        self._decodes = True
        scored = {id: {Span(*entity): entity.score for entity in own} for id, own in found.items()}
        self.decoder = self.decoder.fitted([(scored[id], gold) for id, gold in dev.gold.items()], self.types)
        return {d.id: entities(d, self.decoder.decode(scored[d.id])) for d in dev.inputs}

    def save(self, folder: Path) -> None:
        self._scorer.save(folder)
        self._save_network(folder)
        stored = {"types": self.types, "token_splitting": self.splitter.to_record()}
        write_versioned(folder / STORED, FORMAT_VERSION, stored | {"decoder": vars(self.decoder)})

    def load(self, folder: Path) -> None:
        with reading_versioned(folder / STORED, FORMAT_VERSION) as stored:
            self.types, self.decoder = stored["types"], Decoder(**stored["decoder"])
            self.splitter = Splitter.from_record(stored["token_splitting"])
        if self._runs_in_torch(folder):
            from baselines.ner.models.span_tagger.scorer import SpanScorer

            self._scorer = SpanScorer(folder, None, self._window, self._context, is_saved=True)
            self._scorer.use(self._load_network(self._scorer.model, folder))
        else:
            self._scorer = OnnxScorer(folder, self._window, self._context)

    def convert_to_onnx(self, folder: Path) -> None:
        from baselines.ner.models.span_tagger.scorer import convert_to_onnx

        self._require_onnx_form()
        convert_to_onnx(folder)


def _say_reach(max_words: int, reached: int, total: int) -> None:
    if reached == total:
        log.info("The tagger finds spans of up to %d words, and so can reach every training span.", max_words)
    else:
        log.warning(
            "The tagger cannot reach %d of the %d training spans. They have over %d words, end beyond a "
            "window's context, or cross a blank line. To reach more, name baseline=span_tagger and raise "
            "baseline.max_words or baseline.context.",
            *(total - reached, total, max_words),
        )


def predict_together(
    taggers: Sequence[SpanTagger], weights: Sequence[float], inputs: Sequence[Document], runtime: Any
) -> dict[str, Spans]:
    """An ensemble takes the weighted means of its members' probabilities, and of their thresholds."""
    thresholds = _mean([{type: t.decoder.threshold(type) for type in t.types} for t in taggers], weights)
    decoder = Decoder(all(tagger.decoder.is_flat for tagger in taggers), thresholds)
    by_member = [tagger.probabilities(inputs, runtime) for tagger in taggers]
    return {
        document.id: entities(document, decoder.decode(_mean(scored, weights)))
        for document, *scored in zip(inputs, *by_member, strict=True)
    }


def _mean(tables: Sequence[dict[Any, float]], weights: Sequence[float]) -> dict[Any, float]:
    shares = [(table, weight / sum(weights)) for table, weight in zip(tables, weights, strict=True)]
    return {key: round(sum(t.get(key, 0) * share for t, share in shares), 4) for key in set().union(*tables)}

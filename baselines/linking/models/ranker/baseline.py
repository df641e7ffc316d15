"""The ranker as a baseline: retrieve candidates, score their features, and rerank with a cross-encoder."""

import json
import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from baselines.core.downloads.hub_models import HubModel
from baselines.core.errors import UserError
from baselines.core.interfaces import Download, Examples, Learner
from baselines.core.reading import read_text
from baselines.core.settings import BatchSize, Count, CountOrZero, Pretrained, Range, Role, Share
from baselines.core.writing import write_json
from baselines.engine.batching import by_length, chunks
from baselines.engine.feeding import require_known_words
from baselines.engine.gradient import GradientLearner
from baselines.engine.models.pretrained import resolved_revision
from baselines.engine.neural import Neural
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.linking.models.index.alias_counts import AliasCounts, TrainingMention, mentions_in
from baselines.linking.models.index.collector import paused_collector
from baselines.linking.models.index.dense import DenseIndex
from baselines.linking.models.index.retrieval import Retriever
from baselines.linking.models.index.sketches import Sketches
from baselines.linking.models.linker import Linker
from baselines.linking.models.ranker import bi_encoder, prior, stages, transfer, usage
from baselines.linking.models.ranker.cross_encoder import DEFAULT_MODEL, CrossEncoder, Pair
from baselines.linking.models.ranker.features import BASIC_FEATURES, FEATURES, CandidateSet, Matcher
from baselines.linking.models.ranker.profiles import Profiles
from baselines.linking.models.ranker.scorer import MatchScorer
from baselines.linking.models.ranker.stages import BI_ENCODER, CROSS_ENCODER, SCORER, Choice, Example
from baselines.linking.models.ranker.topics import Topics
from baselines.linking.models.ranker.wording import Wording
from baselines.linking.models.untrained.ranking import NgramRanking, Ranking
from baselines.linking.records import NIL, Base, Candidate, Document, Link, Links

# Format 1 has only the basic features, and no file that names its version. 2 has every stage, and uses all.
FORMAT_VERSION = 3
CONFIDENCE = 0.95  # if only the cross-encoder's model is named
BARE_MENTIONS = 4000  # also trained on with no training mentions indexed, as for a new knowledge base
FEW_MENTIONS = 100  # the scorer can learn fewer than this by heart
MAX_OVERRULED = 0.02  # share of the right training answers that checking their names may cost
MIN_PROBABILITY = 0.01  # a candidate after the first two is reranked only if it is this likely
DOCUMENTS_AT_ONCE = 2000  # in prediction, to bound memory

log = logging.getLogger(__name__)


class RerankInput(NamedTuple):
    """The candidates of one mention that the cross-encoder reranks."""

    rows: Tensor
    logits: Tensor  # from the feature scorer alone
    pairs: list[Pair]

    @property
    def length(self) -> int:
        return max(len(pair.ids) for pair in self.pairs)


class CandidateRanker(Linker, Neural):
    """`configs/baseline/linking/candidate_ranker.yaml` says what each setting does.

    `network` and `loss` are the cross-encoder's. Those of the bi-encoder are in the class `dense_index`.
    """

    needs_training = False  # with no run, it says so and ranks as `tfidf_ranker` does
    dense_index = DenseIndex

    def __init__(
        self,
        *,
        model: Annotated[str | None, Pretrained()],
        revision: str | None,
        layers: Annotated[Count | None, Role.FIXED],
        context: CountOrZero,
        candidates: Count,
        shortlist: Annotated[int, Range(2)],
        confidence: Share | None,
        nil_threshold: Share | None,
        prior_weight: Annotated[float, Range(0)],
        encoder: Annotated[str | None, Pretrained("encoder_revision")],
        encoder_revision: str | None,
        predict_batch_size: BatchSize,
        seed: Annotated[int, Role.SEED, Role.TRAINING],
        usage_weight: Annotated[float, Range(0)] = 0,
        adapt: bool = True,
        encoder_epochs: Annotated[CountOrZero, Role.FIXED] = 0,
    ) -> None:
        super().__init__()
        if encoder_epochs and not encoder:
            raise UserError("baseline.encoder_epochs needs a model to train. Name it with baseline.encoder=.")
        if confidence is None:
            confidence = CONFIDENCE if model else 0
        self._model = model or (DEFAULT_MODEL if confidence else None)
        self._revision, self._layers, self._context = revision, layers, context
        self._encoder, self._encoder_revision = encoder, encoder_revision
        self._encoder_epochs = encoder_epochs
        self._candidates, self._shortlist, self._confidence = candidates, shortlist, confidence
        self._nil_threshold, self._batch_size, self._seed = nil_threshold, predict_batch_size, seed
        self._prior_weight, self._usage_weight = prior_weight, usage_weight
        self._adapt, self._version, self._features = adapt, FORMAT_VERSION, FEATURES
        self._wording = Wording([])
        self._uses: dict[TrainingMention, usage.Use] = {}
        self._usage_prior = prior.UsagePrior()
        self._remembered = lru_cache(2)(self._remember)
        self._sketches: Sketches | None = None
        self._is_adapting = False  # to a knowledge base of another domain than the run's
        self._dense: DenseIndex | None = None
        self._ranking: Ranking | None = None
        self._choice, self._verdict, self._logged = Choice(), "", ""
        self._trials: dict[frozenset[str], dict[str, Links]] = {}  # the dev answers without some stages
        self._scorer: MatchScorer
        self._cross_encoder: CrossEncoder

    def unused_settings(self) -> Mapping[str, str]:
        unused = {} if self._encoder else {"baseline.encoder_revision": "baseline.encoder= names no model"}
        if self._confidence:
            return unused
        idle = ["baseline.context", "baseline.shortlist", "baseline.predict_batch_size"]
        idle += [] if self._model else ["baseline.revision", "baseline.layers"]
        idle += [f"trainer.{key}" for key in bi_encoder.IGNORED] if self._encoder_epochs else ["trainer"]
        return unused | dict.fromkeys(idle, "the cross-encoder is off; baseline.confidence=0.95 turns it on")

    def downloads(self) -> Iterable[Download]:
        return [HubModel(DEFAULT_MODEL, self._revision)] if self._model == DEFAULT_MODEL else []

    def use_base(self, base: Base) -> None:
        if base == self.base:
            return
        old = None if self.base is None else self.names
        super().use_base(base)
        self._sketches = self._ranking = None
        if self._dense:
            self._dense.forget()
        if old and self._adapt and self._features > BASIC_FEATURES:
            self._is_adapting = self._is_adapting or not transfer.is_same_domain(old, self.names)

    def prepare(self, train: Examples[Document, Links]) -> None:
        super().prepare(train)
        if not (train.gold or hasattr(self, "_scorer")):
            self._require_no_trained_settings()
            log.info("No trained run is named with run=, so baseline=tfidf_ranker gives the answers.")
            self._choice = Choice([SCORER])
            return
        self._require_changes_to_train()
        self._is_adapting, self._ranking = False, None
        self._version, self._choice = FORMAT_VERSION, Choice(confidence=self._confidence)
        self._uses |= usage.uses_in(train)
        entries = {id: self.names.entry_keys[number] for id, number in self.names.numbers.items()}
        pairs = ((s.key, entries[s.entity][0]) for s in self.alias_counts.all if entries.get(s.entity))
        self._wording = Wording(list(dict.fromkeys([*self._wording.pairs, *pairs])))
        is_new = not hasattr(self, "_scorer")
        if is_new:
            torch.manual_seed(self._seed)  # every process must fit the same scorer
            self._scorer = MatchScorer(FEATURES)
        if self._model and not hasattr(self, "_cross_encoder"):
            self._cross_encoder = CrossEncoder(
                self._model, self._revision, self._layers, self._context, self._features
            )
            self.revisions[self._model] = resolved_revision(self._model, self._revision)
        if hasattr(self, "_cross_encoder"):
            self._build_network(self._cross_encoder)
        if self._encoder and is_new:
            self._dense = self.dense_index(self._encoder, self._encoder_revision)
            self.revisions[self._encoder] = resolved_revision(self._encoder, self._encoder_revision)
        if self._dense:
            self._dense.prepare()
        if self._confidence:
            require_known_words(self._cross_encoder.tokenizer, self.alias_counts.keys[:1000])
        self._scorer.fitted.fill_(False)

    def learner(
        self, train: Examples[Document, Links], runtime: Runtime, settings: TrainerSettings
    ) -> Learner | None:
        self._choice.dropped = []  # a resumed run chooses again
        if self._dense and self._encoder_epochs and not self._scorer.fitted:  # the two are saved together
            mentions, own = list(mentions_in(train)), replace(settings, epochs=self._encoder_epochs)
            bi_encoder.fine_tune(self._dense, self.names, mentions, runtime, own, self._seed)
            self._dense.forget()
        examples, bare = self._examples(train, runtime)
        sets, targets = [found for found, _ in (*examples, *bare)], [row for _, row in (*examples, *bare)]
        if not self._scorer.fitted:  # a resumed run may have it already
            if settings.dev_fraction and sum(map(len, train.gold.values())) < FEW_MENTIONS:
                self._cross_validate(train, examples, bare)
            self._scorer.fit(sets, targets, self._seed)
            if self._features > BASIC_FEATURES:
                self._usage_prior.fit(sets, targets)
            if not self._scorer.knows_nil:
                self._choose_nil_rule(examples)
        self._choice.dropped = [SCORER] * self._choice.loses_in_folds
        if not self._confidence:
            return None
        tables = self._tables(sets)
        reranked, wanted = [], []
        for found, target, table in zip(sets, targets, tables, strict=True):
            if target in (rows := self._shortlisted_rows(table)):
                reranked.append(self._rerank_input(found, rows, table))
                wanted.append(rows.index(target))
        log.info("The cross-encoder trains on the %d mentions that it would rerank.", len(reranked))
        if not reranked:
            return None

        def summed_loss(encoder: torch.nn.Module, batch: Sequence[int]) -> Tensor:
            logits = _logits(encoder, [reranked[index] for index in batch])
            return self.loss(logits, [wanted[index] for index in batch])

        lengths = [item.length for item in reranked]
        counts = [1] * len(reranked)
        return GradientLearner(self.module, summed_loss, lengths, counts, runtime, settings)

    def loss(self, logits: Sequence[Tensor], targets: Sequence[int]) -> Tensor:
        """Sum over the mentions. Each has a logit for each candidate, and the index of the right one."""
        return -torch.stack([row.log_softmax(0)[n] for row, n in zip(logits, targets, strict=True)]).sum()

    def choose(
        self, dev: Examples[Document, Links], predict: Callable[[], dict[str, Links]]
    ) -> dict[str, Links]:
        seen = {mention.source for mention in self.alias_counts.all}
        held_out = [d.id for d in dev.inputs if d.id in dev.gold and d.fingerprint not in seen]
        if not held_out or self._version < FORMAT_VERSION:
            return predict()
        gold = [(id, mention, link) for id in held_out for mention, link in dev.gold[id].items()]

        def accuracy(dropped: Collection[str]) -> float:
            self._choice.dropped, trial = list(dropped), frozenset(dropped)
            if trial not in self._trials or (self._confidence and CROSS_ENCODER not in trial):
                self._trials[trial] = predict()  # only the cross-encoder changes between evaluations
            return sum(self._trials[trial][id][m].entity == link.entity for id, m, link in gold) / len(gold)

        extras = [BI_ENCODER] * bool(self._encoder_epochs) + [CROSS_ENCODER] * bool(self._confidence)
        dropped, self._verdict = stages.choose(extras, accuracy, loses_ties=self._choice.loses_in_folds)
        self._choice.dropped = dropped
        return self._trials[frozenset(dropped)]

    def predict(self, inputs: Sequence[Document], runtime: Runtime) -> dict[str, Links]:
        self._require_cross_encoder()
        if SCORER in self._choice.dropped:
            return self._untrained().link(inputs)
        matcher = self._matcher(self.alias_counts, runtime)
        links: dict[str, Links] = {}
        for part in chunks(range(len(inputs)), DOCUMENTS_AT_ONCE):
            with paused_collector():
                links |= self._links([inputs[index] for index in part], matcher, runtime)
        return links

    def save(self, folder: Path) -> None:
        super().save(folder)
        form = {"format_version": self._version, "features": self._features, "choice": asdict(self._choice)}
        write_json(folder / "ranker.json", form)
        write_json(folder / "wording.json", self._wording.pairs)
        save_file(self._scorer.state_dict(), folder / "scorer.safetensors")
        if hasattr(self, "_cross_encoder"):
            self._cross_encoder.save(folder)
            self._save_network(folder)
        if sketches := self._sketched_names():
            sketches.save(folder)
            usage.write_uses(folder, self._known_uses(self.alias_counts))
            save_file(self._usage_prior.state_dict(), folder / "prior.safetensors")
        if self._dense:
            self._dense.save(folder / "dense")
        if self._verdict != self._logged:  # not when it is made, since the loop may prefer an earlier model
            log.info("%s", self._verdict)
            self._logged = self._verdict

    def load(self, folder: Path) -> None:
        marker = folder / "ranker.json"
        form = json.loads(read_text(marker) if marker.is_file() else "{}")
        self._version = form.get("format_version", 1)
        self._features = form.get("features", FEATURES if self._version > 1 else BASIC_FEATURES)
        if self._version > FORMAT_VERSION:
            raise UserError(f"{marker} was written by a newer release. Upgrade shared-task-baselines.")
        super().load(folder)
        self._choice = Choice(**form.get("choice", {}))
        if self._features > BASIC_FEATURES:
            self._sketches, self._uses = Sketches.load(folder, self.names.keys), usage.read_uses(folder)
            self._usage_prior.load_state_dict(load_file(folder / "prior.safetensors"))
        self._wording = Wording([(a, b) for a, b in json.loads(read_text(folder / "wording.json"))])
        self._scorer = MatchScorer(self._features)
        self._scorer.load_state_dict(load_file(folder / "scorer.safetensors"))
        if self._version < 3 or (folder / "head.safetensors").is_file():
            self._cross_encoder = CrossEncoder(folder, None, None, self._context, self._features)
            self._load_network(self._cross_encoder, folder)
        self._dense = self.dense_index.load(folder / "dense") if self._encoder else None
        if SCORER in self._choice.dropped:
            log.info("This run answers with the untrained linker, which did better on held-out mentions.")

    def _require_no_trained_settings(self) -> None:
        values = {
            "model or baseline.confidence": self._model,
            "encoder": self._encoder,
            "prior_weight": self._prior_weight,
            "usage_weight": self._usage_weight,
        }
        if key := next(filter(values.get, values), None):
            raise UserError(
                f"baseline.{key} has no effect without training. Train, and name the run with run=."
            )

    def _require_changes_to_train(self) -> None:
        """Both encoders are off by default, and what a subclass changes in them would do nothing."""
        kind = type(self)
        if (self._changes_network or kind.loss is not CandidateRanker.loss) and not self._confidence:
            raise UserError(
                f"{kind.__name__} changes the cross-encoder. Turn it on: baseline.confidence=0.95"
            )
        if self.dense_index is not DenseIndex and not self._encoder_epochs:
            raise UserError(
                f"{kind.__name__} changes the bi-encoder. "
                "Train one: baseline.encoder=NAME baseline.encoder_epochs=1"
            )

    def _require_cross_encoder(self) -> None:
        """Refuse a new `confidence` for a run that has no cross-encoder to apply it to."""
        choice = self._choice
        is_off = self._version >= 3 and (not choice.confidence or CROSS_ENCODER in choice.dropped)
        if is_off and self._confidence not in (0, choice.confidence):
            raise UserError(
                "baseline.confidence has no effect, since this run has kept no cross-encoder. "
                "Give it to train, with init_from= to begin from this run."
            )

    def _untrained(self) -> Ranking:
        if not self._ranking:
            kind = Ranking if self._version >= 3 else NgramRanking
            self._ranking = kind(self.names, self._candidates, self._nil_threshold)
        return self._ranking

    def _cross_validate(
        self, train: Examples[Document, Links], examples: Sequence[Example], bare: Sequence[Example]
    ) -> None:
        """So few mentions leave no dev set, or one that often ties."""
        answers = self._untrained().link(train.inputs)
        trained, untrained = stages.right_in_folds(self._scorer, examples, bare, answers, self._seed)
        self._choice.loses_in_folds = trained < untrained
        self._verdict = (
            f"Kept the {'untrained linker' if trained < untrained else SCORER}. In cross-validation on "
            f"{len(examples)} mentions, {untrained} are right untrained, and {trained} with the {SCORER}."
        )

    def _choose_nil_rule(self, examples: Sequence[Example]) -> None:
        """With no NIL to learn from, check each answer's name, unless training answers would fail that."""
        tables = self._tables([found for found, _ in examples])
        right = [
            example for example, table in zip(examples, tables, strict=True) if table.argmax() == example[1]
        ]
        overruled = sum(not self._fits_name(*example) for example in right)
        self._choice.checks_names = overruled <= MAX_OVERRULED * len(right)
        if not self._choice.checks_names:
            log.warning(
                "The training data has no NIL, and %d of its mentions are worded unlike their entries. So "
                "each mention gets its likeliest entry. To answer NIL where that matches poorly, predict "
                "with baseline.nil_threshold=, such as 0.3.",
                overruled,
            )

    def _fits_name(self, found: CandidateSet, row: int) -> bool:
        if not row or found.times[row]:
            return True
        name, number = found.document.name(found.mention), self.names.numbers[found.entities[row]]
        return self._untrained().match(name, number) >= self._untrained().nil_threshold

    @cached_property
    def _topics(self) -> Topics:
        return Topics(self.base)

    def _matcher(self, alias_counts: AliasCounts, runtime: Runtime) -> Matcher:
        dense = None
        if self._dense and BI_ENCODER not in self._choice.dropped:
            dense = partial(self._dense.search, keys=self.names.keys, count=self._candidates, runtime=runtime)
        retriever = Retriever(self.names, alias_counts, self._candidates, dense, self._sketched_names())
        return Matcher(retriever, self._wording, self._topics, *self._remembered(alias_counts))

    def _sketched_names(self) -> Sketches | None:
        if self._features > BASIC_FEATURES and not self._sketches:
            self._sketches = Sketches(self.names.keys)
        return self._sketches

    def _remember(self, alias_counts: AliasCounts) -> tuple[usage.Usage, Profiles]:
        return usage.Usage(self._known_uses(alias_counts)), Profiles(alias_counts)

    def _known_uses(self, alias_counts: AliasCounts) -> dict[TrainingMention, usage.Use]:
        """Leave out the mentions that were dropped for a dev set or another knowledge base."""
        return {seen: use for seen, use in self._uses.items() if seen in alias_counts.all}

    def _tables(self, sets: Sequence[CandidateSet]) -> list[Tensor]:
        """Give the log-probabilities of each mention's candidates, before they are reranked."""
        tables = self._scorer.log_probabilities(sets)
        in_context = self._usage_prior.shares if self._features > BASIC_FEATURES else prior.shares
        for shares, weight in (prior.shares, self._prior_weight), (in_context, self._usage_weight):
            if weight:
                tables = [prior.lean(t, shares(found), weight) for found, t in zip(sets, tables, strict=True)]
        return tables

    def _examples(
        self, train: Examples[Document, Links], runtime: Runtime
    ) -> tuple[list[Example], list[Example]]:
        """Give the training mentions whose answer was retrieved, and some of them with no aliases indexed."""
        documents = [document for document in train.inputs if document.id in train.gold]
        examples = list(self._answered(documents, train.gold, self.alias_counts, runtime))
        labelled = sum(map(len, train.gold.values()))
        log.info("Learning from the %d of %d mentions whose answer is found.", len(examples), labelled)
        some = documents[:: sum(len(d.mentions) for d in documents) // BARE_MENTIONS + 1]
        bare = list(self._answered(some, train.gold, AliasCounts(), runtime)) if self.names.keys else []
        if not (examples or bare):
            raise UserError("No training mention resembles its entry's name. Add knowledge base aliases.")
        return examples, bare

    def _answered(
        self,
        documents: Sequence[Document],
        gold: Mapping[str, Links],
        alias_counts: AliasCounts,
        runtime: Runtime,
    ) -> Iterator[Example]:
        matcher = self._matcher(alias_counts, runtime)
        if self._encoder_epochs:
            sets = bi_encoder.training_sets(matcher, documents)
        else:
            sets = matcher.candidate_sets(documents, training=True)
        total = sum(len(document.mentions) for document in documents)
        for found in runtime.progress(sets, "retrieve", total):
            if link := gold[found.document.id].get(found.mention.id):
                # If entries come only from training mentions, one that no other document has is NIL.
                exists = self.names.keys or alias_counts.documents(link.entity, found.hidden)
                if (entity := link.entity if exists else NIL) in found.entities:
                    yield found, found.entities.index(entity)

    def _shortlisted_rows(self, table: Tensor) -> list[int]:
        """Give the candidates to rerank. There are none if the top score reaches `confidence`."""
        best = table.exp().topk(min(self._shortlist, int(table.isfinite().sum())))
        if len(best.values) < 2 or not (best.values[0] < self._confidence or self._confidence == 1):
            return []
        return best.indices[: max(2, int((best.values >= MIN_PROBABILITY).sum()))].tolist()

    def _rerank_input(self, found: CandidateSet, rows: list[int], table: Tensor) -> RerankInput:
        entries = [
            self.names.entries[self.names.numbers[found.entities[row]]] if row else None for row in rows
        ]
        pairs = self._cross_encoder.pairs(found, rows, entries, self._scorer.varied)
        return RerankInput(torch.tensor(rows), table[rows], pairs)

    def _rerank(self, sets: Sequence[CandidateSet], tables: list[Tensor], runtime: Runtime) -> None:
        """Renormalise the reranked candidates so that their total probability is unchanged."""
        runtime.place(self.module).eval()
        close = [
            (index, rows) for index, table in enumerate(tables) if (rows := self._shortlisted_rows(table))
        ]
        reranked = [self._rerank_input(sets[index], rows, tables[index]) for index, rows in close]
        batches = by_length([item.length for item in reranked], self._batch_size)
        for batch in runtime.progress(batches, "predict"):
            with torch.no_grad(), runtime.autocast():
                scores = _logits(self.module, [reranked[index] for index in batch])
            for index, logits in zip(batch, scores, strict=True):
                item = reranked[index]
                tables[close[index][0]][item.rows] = logits.cpu().log_softmax(0) + item.logits.logsumexp(0)

    def _links(self, documents: Sequence[Document], matcher: Matcher, runtime: Runtime) -> dict[str, Links]:
        sets = list(matcher.candidate_sets(documents))
        tables = self._tables(sets)
        if not self._is_adapting and self._confidence and CROSS_ENCODER not in self._choice.dropped:
            self._rerank(sets, tables, runtime)
        checks = self._choice.checks_names and self._nil_threshold is None
        links: dict[str, Links] = {document.id: {} for document in documents}
        for found, table in zip(sets, tables, strict=True):
            if self._is_adapting or (checks and not self._fits_name(found, int(table.argmax()))):
                table = transfer.adjust(found, table, self.names, self._untrained())
            links[found.document.id][found.mention.id] = self._link(found, table)
        return links

    def _link(self, found: CandidateSet, table: Tensor) -> Link:
        logs, entries, numbers = table.numpy(), self.names.entries, self.names.numbers
        rows = np.argsort(-logs, kind="stable")[: np.isfinite(logs).sum()].tolist()
        scores, matches = np.round([table.exp().numpy(), found.matches], 6).tolist()
        named = zip(found.entities[1:], found.alias_keys[1:], strict=True)
        names = ["", *(entries[numbers[entity]].name or alias_key for entity, alias_key in named)]
        candidates = [Candidate(found.entities[row], names[row], scores[row], matches[row]) for row in rows]
        best = candidates[0]
        is_near = self._is_adapting or best.match >= (self._nil_threshold or 0)  # `adjust` has applied it
        return Link(best.entity if is_near else NIL, tuple(candidates))


def _logits(encoder: torch.nn.Module, reranked: Sequence[RerankInput]) -> list[Tensor]:
    pairs = [pair for item in reranked for pair in item.pairs]
    changes = encoder(pairs).split([len(item.pairs) for item in reranked])
    return [send(item.logits, change.device) + change for item, change in zip(reranked, changes, strict=True)]

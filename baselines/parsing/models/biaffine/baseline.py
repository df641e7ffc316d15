"""Training, running and storing the joint tagger and parser."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers import AutoModel

from baselines.core.errors import UserError, some, unknown
from baselines.core.interfaces import Baseline, Examples, Learner
from baselines.core.settings import BatchSize, Count, CountOrZero, Model, Range, Role
from baselines.engine import feeding
from baselines.engine.batching import by_length
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.neural import IGNORED, Neural
from baselines.engine.runtime import Runtime
from baselines.engine.settings import TrainerSettings
from baselines.parsing.models.biaffine.batches import Batcher, Item, stacked
from baselines.parsing.models.biaffine.cues import cues_of, plain
from baselines.parsing.models.biaffine.decoding import best_heads
from baselines.parsing.models.biaffine.network import Batch, Head, Network
from baselines.parsing.models.biaffine.vocabulary import Vocabulary
from baselines.parsing.records import Analysis, Passage, Tree, Trees, by_passage, feats_text

VOCABULARY_FILE, HEAD_FILE = "parser.json", "parser.safetensors"
JOINING_RELATION = "parataxis"  # between the parts of a sentence that is too long to parse whole

log = logging.getLogger(__name__)


class BiaffineParser(Baseline[Passage, Trees], Neural):
    """`configs/baseline/parsing/biaffine.yaml` says what each setting does."""

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        layers: Annotated[Count | None, Role.FIXED] = None,
        freeze_layers: Annotated[CountOrZero, Role.TRAINING] = 0,
        size: Annotated[int, Range(8), Role.FIXED] = 256,
        dropout: Annotated[float, Range(0, 0.9), Role.TRAINING] = 0.2,
        head_rate_factor: Annotated[float, Range(0), Role.TRAINING] = 20,
        pymorphy: Annotated[bool, Role.FIXED] = True,
        treebank: Annotated[str | None, Role.TRAINING] = None,
        predict_batch_size: BatchSize = 32,
    ) -> None:
        super().__init__()
        self._model, self._revision = model, revision
        self._layers, self._freeze_layers = layers, freeze_layers
        self._size, self._dropout, self._head_rate_factor = size, dropout, head_rate_factor
        self._pymorphy, self._treebank, self._predict_batch_size = pymorphy, treebank, predict_batch_size
        self._vocabulary = Vocabulary()
        self._network: Network
        self._tokenizer: Any

    def prepare(self, train: Examples[Passage, Trees]) -> None:
        treebanks = {passage.treebank for passage in train.inputs}
        old = getattr(self, "_network", None)
        if self._treebank and self._treebank not in treebanks:
            if len(treebanks) > 1 and not old:  # a run that is fine-tuned brings its own name
                raise unknown("baseline.treebank", self._treebank, treebanks)
            log.info(
                "baseline.treebank=%s is not among the training data (%s), so all of it is followed alike.",
                *(self._treebank, some(sorted(treebanks))),
            )
        words = [word for trees in train.gold.values() for tree in trees for word in tree]
        if old:
            encoder = old.encoder
        else:
            self._tokenizer = pretrained.load_tagger_tokenizer(self._model, self._revision)
            encoder = self._open(self._model, self._revision)
            self.revisions[self._model] = pretrained.resolved_revision(self._model, self._revision)
        forms = [form for passage in train.inputs for own in passage.words for form in own]
        feeding.require_known_words(self._tokenizer, list(map(plain, forms[:2000])))
        self._vocabulary.extend(
            words,
            Counter(cue for form in forms for cue in cues_of(form, self._pymorphy)),
            treebanks - {self._treebank} if self._treebank in treebanks else (),
        )
        self._build(encoder)
        if old:
            self._network.head.take_weights(old.head)
        self._build_network(self._network)

    def _open(self, name: str | Path, revision: str | None) -> Any:
        encoder = pretrained.load_model(AutoModel, name, revision)
        if encoder.config.is_encoder_decoder:
            raise UserError(f"{name} has a decoder. Name an encoder such as BERT with baseline.model=.")
        pretrained.keep_layers(encoder, self._layers)
        return encoder

    def _build(self, encoder: Any) -> None:
        self._network = Network(encoder, Head(encoder.config, self._vocabulary, self._size, self._dropout))
        self._batcher = Batcher(encoder, self._tokenizer, self._vocabulary, self._pymorphy)

    def learner(
        self, train: Examples[Passage, Trees], runtime: Runtime, settings: TrainerSettings
    ) -> Learner:
        self._freeze()
        sentences = [words for passage in train.inputs for words in passage.words]
        trees = [tree for passage in train.inputs for tree in train.gold[passage.id]]
        names = [passage.treebank for passage in train.inputs for _ in passage.words]
        numbers = self._vocabulary.treebanks if self._treebank in names else {}
        items = self._batcher.items(
            sentences, [0 if n == self._treebank else numbers.get(n, 0) for n in names]
        )
        targets = [self._batcher.targets(item, trees[item.sentence]) for item in items]
        counts = [len(item.words) for item in items]

        def summed_loss(network: Any, indices: Sequence[int]) -> Tensor:
            batch = self._batcher.batch([items[index] for index in indices], runtime.device)
            gold = stacked([targets[i] for i in indices], IGNORED, runtime.device)
            wanted = {
                "tags": gold[..., 0],
                "features": gold[..., 3:],
                "heads": gold[..., 1],
                "relations": gold[..., 2],
            }
            with _reading(network, batch) as states:
                return self.loss(_logits(network.head, states, batch, wanted), wanted)

        lengths = [sum(map(len, item.subwords)) for item in items]
        return GradientLearner(
            self.module, summed_loss, lengths, counts, runtime, settings, None, self._head_rate_factor
        )

    def loss(self, logits: Mapping[str, Tensor], targets: Mapping[str, Tensor]) -> Tensor:
        """Add up the cross-entropies. Both arguments have the keys tags, features, heads and relations."""
        return torch.stack([Neural.loss(self, logits[key], targets[key]) for key in logits]).sum()

    def _freeze(self) -> None:
        encoder = self._network.encoder
        layers = pretrained.layer_stack(encoder)
        if self._freeze_layers > len(layers):
            raise UserError(
                f"baseline.freeze_layers is {self._freeze_layers}, but the encoder has {len(layers)}."
            )
        if self._freeze_layers:
            pretrained.freeze_below(encoder, self._freeze_layers)
        encoder.get_input_embeddings().requires_grad_(False)  # most of a multilingual model

    def predict(self, inputs: Sequence[Passage], runtime: Runtime) -> dict[str, Trees]:
        runtime.place(self.module).eval()
        sentences = [words for passage in inputs for words in passage.words]
        items = self._batcher.items(sentences, [0] * len(sentences))
        parts: dict[int, Tree] = {}
        batches = by_length([len(item.words) for item in items], self._predict_batch_size)
        for indices in runtime.progress(batches, "predict") if len(batches) > 1 else batches:
            with torch.no_grad(), runtime.autocast():
                parts.update(
                    zip(indices, self._parse([items[i] for i in indices], runtime.device), strict=True)
                )
        trees: list[list[Analysis]] = [[] for _ in sentences]
        for index, item in enumerate(items):
            trees[item.sentence] += _continuing(trees[item.sentence], parts[index])
        return by_passage(inputs, map(tuple, trees))

    def _parse(self, items: Sequence[Item], device: torch.device) -> list[Tree]:
        head, batch = self.module.head, self._batcher.batch(items, device)
        with _reading(self.module, batch) as states:
            tags = head.tag_scores(states).argmax(-1)
            values = head.feature_scores(states, tags).argmax(-1)
            arcs = head.arc_scores(states, batch).log_softmax(-1).cpu().double().numpy()
            lengths = [len(item.words) for item in items]
            heads = [best_heads(own[:n, : n + 1]) for own, n in zip(arcs, lengths, strict=True)]
            relations = head.relation_scores(states, stacked(list(map(torch.tensor, heads)), 0, device))
        tag_names, relation_names = list(self._vocabulary.tags), list(self._vocabulary.relations)
        groups, has_arcs = self._vocabulary.feature_groups().items(), self._vocabulary.has_arcs

        def analysis(tag: int, chosen: list[int], head: int, relation: int) -> Analysis:
            features = {name: own[n - 1] for (name, own), n in zip(groups, chosen, strict=False) if n}
            tagged = Analysis(tag_names[tag], feats_text(features))
            return tagged._replace(head=head, deprel=relation_names[relation]) if has_arcs else tagged

        columns = (tags.tolist(), values.tolist(), heads, relations.argmax(-1).tolist())
        return [tuple(map(analysis, *sentence)) for sentence in zip(*columns, strict=True)]

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self._network.encoder, self._tokenizer)
        weights = {
            name: weight.to("cpu", copy=True) for name, weight in self._network.head.state_dict().items()
        }
        save_file(weights, folder / HEAD_FILE)
        self._save_network(folder)
        self._vocabulary.save(folder / VOCABULARY_FILE)

    def load(self, folder: Path) -> None:
        self._vocabulary = Vocabulary.load(folder / VOCABULARY_FILE)
        self._tokenizer = pretrained.load_tokenizer(folder)
        self._build(self._open(folder, None))
        self._network.head.load_state_dict(load_file(folder / HEAD_FILE))
        self._load_network(self._network, folder)


@contextmanager
def _reading(network: Network, batch: Batch) -> Iterator[Tensor]:
    """Yield the words' states. The head runs in fp32: many processors have no LSTM in bf16."""
    layers = network.encode(batch)
    with torch.autocast(layers.device.type, enabled=False):
        yield network.head(layers, batch)


def _logits(head: Head, states: Tensor, batch: Batch, gold: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The features are scored given the gold tag, and the relation given the gold head."""
    return {
        "tags": head.tag_scores(states),
        "features": head.feature_scores(states, gold["tags"].clamp(min=0)),
        "heads": head.arc_scores(states, batch),
        "relations": head.relation_scores(states, gold["heads"].clamp(min=0)),
    }


def _continuing(before: Sequence[Analysis], part: Tree) -> Sequence[Analysis]:
    """Renumber a later part of a very long sentence, and attach its root to the first part's."""
    if not before or part[0].head is None:
        return part
    root = next(number for number, word in enumerate(before, start=1) if word.head == 0)
    return [
        word._replace(head=word.head + len(before))
        if word.head
        else word._replace(head=root, deprel=JOINING_RELATION)
        for word in part
    ]

"""Training and running the span tagger's network in torch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from transformers import AutoModelForTokenClassification

from baselines.core.stored import reporting_damage
from baselines.engine import feeding
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.onnx import conversion
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.tagging import WindowNetwork, freeze
from baselines.engine.tagger.words import Item, WindowEncoder, Words
from baselines.ner.models.span_tagger.candidates import WordSpan, candidates_of, places_of, targets_of
from baselines.ner.models.span_tagger.network import SpanHead, SpanNetwork

HEAD = "span_head.safetensors"
HEAD_RATE_FACTOR = 15  # the head starts from nothing


class SpanScorer(WindowNetwork):
    def __init__(
        self, name: str | Path, revision: str | None, window: int, context: int, *, is_saved: bool = False
    ) -> None:
        load_tokenizer = pretrained.load_tokenizer if is_saved else pretrained.load_tagger_tokenizer
        self.tokenizer = load_tokenizer(name, revision)
        self.model = _saved_network(Path(name)) if is_saved else _network(name, revision)
        framing = feeding.framing(self.model.encoder, self.tokenizer)
        tokenize = partial(feeding.subword_ids, self.tokenizer)
        self.encode = WindowEncoder(name, framing, tokenize, window, context).encode
        self.use(self.model)

    @property
    def max_words(self) -> int:
        return len(self.model.head.widths)

    def prepare(self, texts: Sequence[Words], max_words: int, rows: Sequence[int | None]) -> None:
        """Make a head. `rows` has each type's row in the present head, whose weights it keeps, or None."""
        feeding.require_known_words(self.tokenizer, [word for text in texts[:100] for word in text.texts])
        old, new = self.model.head.cpu(), SpanHead(self.model.head.word.in_features, max_words, len(rows))
        new.word, new.before, new.after = old.word, old.before, old.after
        with torch.no_grad():
            new.widths.copy_(old.widths[torch.arange(max_words).clamp(max=len(old.widths) - 1)])
            for number, row in enumerate(rows):
                if row is not None:
                    new.output.weight[number] = old.output.weight[row]
                    new.output.bias[number] = old.output.bias[row]
        self.model.head = new
        self.use(self.model)

    def learner(
        self,
        items: Sequence[Item],
        gold: Sequence[Sequence[WordSpan]],
        loss: Callable[..., torch.Tensor],
        runtime: Runtime,
        settings: TrainerSettings,
        *,
        smoothing: float,
        freeze_embeddings: bool,
        freeze_layers: int,
    ) -> GradientLearner:
        """`gold` has the spans of each item."""
        freeze(self.model.encoder, embeddings=freeze_embeddings, layers=freeze_layers)

        def summed_loss(network: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            logits = self._logits(network, [items[n] for n in batch], runtime.device)
            _, max_words, types = logits.shape
            targets = [targets_of(items[n], gold[n], max_words, types, smoothing) for n in batch]
            candidates = [candidates_of(items[n], max_words) for n in batch]
            sent = (send(torch.from_numpy(np.concatenate(x)), runtime.device) for x in (targets, candidates))
            return loss(logits, *sent)

        lengths, counts = [len(item.ids) for item in items], [len(item.words) for item in items]
        self._round_batches(lengths, runtime, settings)
        used_ids = chain(*(item.ids for item in items)) if self.module is self.model else None
        return GradientLearner(
            self.module, summed_loss, lengths, counts, runtime, settings, used_ids, HEAD_RATE_FACTOR
        )

    def logits(
        self, items: Sequence[Item], runtime: Runtime, batch_size: int
    ) -> Iterator[tuple[Item, NDArray[np.float32]]]:
        """Yield each item, in any order, with the logits of its spans."""
        forward = partial(self._logits, self.module, device=runtime.device)
        return self._predict(forward, lambda item: len(item.edges) - 1, items, runtime, batch_size)

    def _logits(self, network: torch.nn.Module, batch: Sequence[Item], device: torch.device) -> torch.Tensor:
        inputs = self._inputs(self.model.encoder, self.tokenizer, batch, device)
        places = places_of(batch, inputs["input_ids"].shape[1])
        logits: torch.Tensor = network(**inputs, places=send(torch.from_numpy(places), device))
        return logits

    def save(self, folder: Path) -> None:
        pretrained.save_in_shards(folder, self.model.encoder, self.tokenizer)
        save_file(self.model.head.state_dict(), folder / HEAD)


def _network(name: str | Path, revision: str | None, **options: Any) -> SpanNetwork:
    """Its head is a placeholder. Unlike AutoModel, the body of a tagger has no pooler and no decoder."""
    encoder = pretrained.load_model(AutoModelForTokenClassification, name, revision, **options).base_model
    return SpanNetwork(encoder, SpanHead(encoder.config.hidden_size, 1, 1))


def _saved_network(folder: Path, **options: Any) -> SpanNetwork:
    network = _network(folder, None, **options)
    with reporting_damage(folder / HEAD, SafetensorError, OSError, RuntimeError):
        weights = load_file(folder / HEAD)
        sizes = network.head.word.in_features, len(weights["widths"]), len(weights["output.bias"])
        network.head = SpanHead(*sizes)
        network.head.load_state_dict(weights)
    return network


def convert_to_onnx(folder: Path) -> None:
    def places(ids: torch.Tensor) -> conversion.Inputs:
        return {"places": torch.arange(4 * (ids.numel() - 3)).view(-1, 4) % ids.numel()}

    conversion.require_packages()
    network = _saved_network(folder, **conversion.LOADING)
    conversion.convert_module(folder, network, network.encoder, places)
    (folder / HEAD).unlink()

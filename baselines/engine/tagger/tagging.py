"""An encoder that gives each word of a text a label, however long the text is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForTokenClassification

from baselines.core.errors import UserError
from baselines.engine import feeding
from baselines.engine.batching import few_widths
from baselines.engine.gradient import GradientLearner
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime, send
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.predicting import predicted_rows
from baselines.engine.tagger.words import Item, Tagger, Words

BERT_LIKE = ("bert", "roberta", "xlm-roberta")


class WindowNetwork:
    """`model` is what is saved, and `module` is what runs. They differ if a subclass changes the network."""

    model: Any

    def use(self, module: torch.nn.Module) -> None:
        self.module = module
        self._placed_on: torch.device | None = None
        self._widths: Sequence[int] = ()

    def _round_batches(self, lengths: Sequence[int], runtime: Runtime, settings: TrainerSettings) -> None:
        """CUDA reuses memory and kernels for a shape that it has met. A changed network may read padding."""
        rounds = runtime.device.type == "cuda" and self.module is self.model
        self._widths = few_widths(lengths, settings.batch_size) if rounds else ()

    def _inputs(
        self, encoder: Any, tokenizer: Any, batch: Sequence[Item], device: torch.device
    ) -> dict[str, Any]:
        widths = self._widths if self.module.training else ()
        return feeding.inputs_for(encoder, [item.ids for item in batch], tokenizer, device, widths)

    def _predict(
        self,
        forward: Callable[[list[Item]], torch.Tensor],
        rows_of: Callable[[Item], int],
        items: Sequence[Item],
        runtime: Runtime,
        batch_size: int,
    ) -> Iterator[tuple[Item, NDArray[np.float32]]]:
        """Yield each item, in any order, with its own rows of what `forward` gives for its batch."""
        if self.module.training or self._placed_on != runtime.device:  # both calls visit every module
            runtime.place(self.module).eval()
            self._placed_on = runtime.device
        is_fp16 = runtime.precision_of(self.module) == "fp16"
        for batch, rows in predicted_rows(forward, items, runtime, batch_size, fp16=is_fp16):
            for item, part in zip(batch, rows.split(list(map(rows_of, batch))), strict=True):
                yield item, part.numpy()


class WordTagger(Tagger, WindowNetwork):
    def __init__(
        self, name: str | Path, revision: str | None, window: int, context: int, *, finished: bool = False
    ) -> None:
        """A model that is not `finished` may lack its head, which `prepare` makes."""
        self._tokenizer = pretrained.load_tagger_tokenizer(name, revision)
        load = pretrained.load_whole_model if finished else pretrained.load_model
        self.model = load(AutoModelForTokenClassification, name, revision)
        self._short_in_training = True
        self.use(self.model)
        super().__init__(name, feeding.framing(self.model, self._tokenizer), window, context)

    @property
    def config(self) -> Any:
        return self.model.config

    def prepare(self, texts: Sequence[Words], labels: Sequence[str], counts: Sequence[int] = ()) -> None:
        """Make a head for `labels`. Those that the model knows already keep their weights.

        With their `counts`, new labels start as likely as they are common, which spares the first steps.
        """
        feeding.require_known_words(self._tokenizer, [word for text in texts[:100] for word in text.texts])
        name, old = _head(self.model)
        new = torch.nn.Linear(old.in_features, len(labels), bias=old.bias is not None)
        known = {label.lower(): row for row, label in enumerate(self.labels)}
        with torch.no_grad():
            new.weight.normal_(std=0.02)
            if counts and new.bias is not None:
                new.bias.copy_((torch.tensor(counts).clamp(min=1) / max(counts)).log())
            for weight, old_weight in zip(new.parameters(), old.parameters(), strict=True):
                for row, label in enumerate(labels):
                    if label.lower() in known:
                        weight[row] = old_weight[known[label.lower()]]
        self.model.set_submodule(name, new)
        self.use(self.model)
        self.model.num_labels = len(labels)
        self.model.config.id2label = dict(enumerate(labels))
        self.model.config.label2id = {label: index for index, label in enumerate(labels)}

    def learner(
        self,
        texts: Sequence[Words],
        labellings: Sequence[Sequence[Sequence[str]]],
        loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
        runtime: Runtime,
        settings: TrainerSettings,
        *,
        freeze_embeddings: bool,
        freeze_layers: int,
        as_votes: bool = False,
    ) -> GradientLearner:
        """A text has a labelling, with a label a word. `as_votes` learns from several in one pass."""
        freeze(self.model.base_model, embeddings=freeze_embeddings, layers=freeze_layers)
        self._short_in_training = settings.takes_shortcuts
        items = self.encode(texts)
        numbers = {label: number for number, label in enumerate(self.labels)}
        targets = [  # for each item, (labellings, words)
            torch.tensor([[numbers[labels[word]] for word in item.words] for labels in labellings[item.text]])
            for item in items
        ]

        def wanted(own: torch.Tensor) -> torch.Tensor:
            return torch.nn.functional.one_hot(own, len(numbers)).sum(0).float() if as_votes else own[0]

        def summed_loss(module: torch.nn.Module, batch: Sequence[int]) -> torch.Tensor:
            logits = self._logits(module, [items[index] for index in batch], runtime.device)
            return loss(*feeding.by_sequence(logits, [wanted(targets[index]) for index in batch]))

        lengths, counts = [len(item.ids) for item in items], [target.numel() for target in targets]
        self._round_batches(lengths, runtime, settings)
        used_ids = chain(*(item.ids for item in items)) if self.module is self.model else None
        return GradientLearner(self.module, summed_loss, lengths, counts, runtime, settings, used_ids)

    def save(self, folder: Path) -> None:
        pretrained.save_in_shards(folder, self.model, self._tokenizer)

    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        return feeding.subword_ids(self._tokenizer, texts)

    def _score(
        self, items: Sequence[Item], runtime: Runtime, batch_size: int
    ) -> Iterator[tuple[Item, NDArray[np.float32]]]:
        def forward(batch: list[Item]) -> torch.Tensor:
            return self._logits(self.module, batch, runtime.device).log_softmax(-1)

        return self._predict(forward, lambda item: len(item.words), items, runtime, batch_size)

    def _logits(self, module: Any, batch: Sequence[Item], device: torch.device) -> torch.Tensor:
        inputs = self._inputs(self.model, self._tokenizer, batch, device)
        width = inputs["input_ids"].shape[1]
        firsts = [row * width + position for row, item in enumerate(batch) for position in item.positions]
        places = send(torch.tensor(firsts), device)
        short = self._short_in_training or not module.training
        is_plain = module is self.model  # a changed one may read the other subwords' states
        if short and is_plain and self.model.config.model_type in BERT_LIKE:
            with _finishing_only(places, self.model.base_model.encoder.layer[-1]):
                logits: torch.Tensor = module(**inputs).logits[0]
        else:
            logits = module(**inputs).logits.flatten(0, 1)[places]
        return logits.float()  # (words, labels)


@contextmanager
def _finishing_only(places: torch.Tensor, last_layer: Any) -> Iterator[None]:
    """Nothing attends to the last feed-forward block's output, so the half that has no label can skip it."""

    def pick(_: torch.nn.Module, arguments: tuple[torch.Tensor, ...]) -> tuple[torch.Tensor, ...]:
        return *arguments[:-1], arguments[-1].flatten(0, 1)[places][None]

    with (
        last_layer.intermediate.register_forward_pre_hook(pick),
        last_layer.output.register_forward_pre_hook(pick),
    ):
        yield


def freeze(encoder: Any, *, embeddings: bool, layers: int) -> None:
    """Nothing is thawed, since a subclass may have frozen more."""
    if embeddings:
        encoder.get_input_embeddings().requires_grad_(False)
    if layers > (count := len(pretrained.layer_stack(encoder))):
        raise UserError(f"Cannot freeze {layers} layers: the encoder has {count} to freeze.")
    if layers:
        pretrained.freeze_below(encoder, layers)


def _head(model: Any) -> tuple[str, torch.nn.Linear]:
    """Find the last linear layer outside the encoder. Architectures give it different names."""
    encoder = set(model.base_model.modules())
    outside = [(name, module) for name, module in model.named_modules() if module not in encoder]
    return next((name, module) for name, module in reversed(outside) if isinstance(module, torch.nn.Linear))

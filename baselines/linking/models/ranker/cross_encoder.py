"""The cross-encoder: it reads a mention in its context together with an entry's name and assertions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel

from baselines.core.errors import UserError
from baselines.engine import feeding
from baselines.engine.models import pretrained
from baselines.engine.runtime import send
from baselines.linking import keys
from baselines.linking.models.ranker.features import CandidateSet, terms
from baselines.linking.records import Entry

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NAME_SUBWORDS = 40
CHARACTERS_PER_SUBWORD = 12  # at most, to cut a long text before it is tokenised
MAX_ASSERTIONS = 200  # to choose from
# The segment that a subword is in. The encoder is told this, and whether the other side has the subword too,
# since a few thousand examples are too few to learn either.
SPECIAL, CONTEXT, MENTION, NAME, ALIAS, ASSERTIONS = ROLES = range(6)


class Pair(NamedTuple):
    ids: list[int]
    marks: list[int]
    features: Tensor


class CrossEncoder(nn.Module):
    def __init__(
        self, name: str | Path, revision: str | None, layers: int | None, context: int, features: int
    ) -> None:
        super().__init__()
        self.tokenizer = pretrained.load_tokenizer(name, revision)
        self.encoder = pretrained.load_model(AutoModel, name, revision)
        if self.encoder.config.is_encoder_decoder:
            raise UserError(f"{name} has a decoder. Choose an encoder, such as {DEFAULT_MODEL}.")
        pretrained.keep_layers(self.encoder, layers)
        self._context = context
        self._opening, self._closing = feeding.special_ids(self.tokenizer)
        most = (feeding.max_length(self.encoder, self.tokenizer) - 3 * NAME_SUBWORDS - 8) // 4
        if context > most:
            raise UserError(f"baseline.context is {context} subwords, but {name} has room for {most}.")
        size = self.encoder.config.hidden_size
        self.head = nn.ModuleDict(
            {
                "marks": nn.Embedding(2 * len(ROLES), self.encoder.get_input_embeddings().embedding_dim),
                "join": nn.Linear(3 * size + features, size // 2),
                "score": nn.Linear(size // 2, 1, bias=False),
            }
        )
        nn.init.normal_(self.head.get_parameter("marks.weight"), std=0.02)
        nn.init.zeros_(self.head.get_parameter("score.weight"))  # so it starts with no effect
        if (stored := Path(name, "head.safetensors")).is_file():
            self.head.load_state_dict(load_file(stored))
        self.encoder.get_input_embeddings().requires_grad_(False)  # most of a multilingual model
        if pooler := getattr(self.encoder, "pooler", None):
            pooler.requires_grad_(False)  # unused

    def forward(self, pairs: Sequence[Pair]) -> Tensor:
        """Give what to add to each pair's logit."""
        device = self.encoder.device
        inputs = feeding.inputs_for(self.encoder, [pair.ids for pair in pairs], self.tokenizer, device)
        marks = send(nn.utils.rnn.pad_sequence([torch.tensor(p.marks) for p in pairs], True), device)
        embeddings = self.encoder.get_input_embeddings()(inputs["input_ids"]) + self.head["marks"](marks)
        states = self.encoder(inputs_embeds=embeddings, attention_mask=inputs["attention_mask"])[0]
        roles = marks[..., None] // 2  # (pairs, subwords, 1)
        parts = roles == CONTEXT, roles == MENTION, roles >= NAME
        sides = [(states * side).sum(1) / side.sum(1).clamp(min=1) for side in parts]
        joined = torch.cat([*sides, send(torch.stack([pair.features for pair in pairs]), device)], -1)
        changes: Tensor = self.head["score"](nn.functional.gelu(self.head["join"](joined)))
        return changes.squeeze(-1).float()

    def pairs(
        self, found: CandidateSet, rows: Sequence[int], entries: Sequence[Entry | None], varied: Tensor
    ) -> list[Pair]:
        """Encode some of a mention's candidates. NIL has no entry."""
        document, mention, room = found.document, found.mention, self._context
        left, right = document.around(mention, room * CHARACTERS_PER_SUBWORD)
        before = self._ids(left, None)
        asked = {
            (CONTEXT, 0): before[max(len(before) - room, 0) :],
            (MENTION, 0): self._ids(document.name(mention), NAME_SUBWORDS),
            (CONTEXT, 1): self._ids(right, room),
        }
        first = [(id, role) for (role, _), ids in asked.items() for id in ids]
        topic, pairs = keys.terms(keys.key(f"{left} {right}")), []
        for row, entry in zip(rows, entries, strict=True):
            texts = {
                NAME: self._ids(entry.name if entry else "", NAME_SUBWORDS),
                ALIAS: self._ids(found.alias_keys[row], NAME_SUBWORDS),
                ASSERTIONS: self._ids(_assertions(entry, topic, found.hidden), 2 * room),
            }
            second = [(id, role) for role, ids in texts.items() for id in ids]
            pairs.append(self._join(first, second, torch.from_numpy(found.features[row]) * varied))
        return pairs

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self.encoder, self.tokenizer)
        save_file(self.head.state_dict(), folder / "head.safetensors")

    def _join(self, first: list[tuple[int, int]], second: list[tuple[int, int]], features: Tensor) -> Pair:
        marked = [(id, SPECIAL) for id in self._opening]
        for own, other in ((first, second), (second, first)):
            # An alias would cover for what the name lacks.
            others = {id for id, role in other if role != ALIAS}
            marked += [(id, 2 * role + (id in others)) for id, role in own]
            marked += [(id, SPECIAL) for id in self._closing]
        return Pair([id for id, _ in marked], [mark for _, mark in marked], features)

    def _ids(self, text: str, limit: int | None) -> list[int]:
        cut = text if limit is None else text[: limit * CHARACTERS_PER_SUBWORD]
        options: Any = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return list(self.tokenizer(keys.fold(cut), **options).input_ids[:limit]) if cut else []


def _assertions(entry: Entry | None, topic: frozenset[str], hidden: str) -> str:
    """Few assertions fit in the input, so those that overlap most with the context go first."""
    visible = [a for a in (entry.assertions if entry else ()) if not hidden or a.source != hidden]
    texts = dict.fromkeys(f"{a.predicate} {a.object}".strip() for a in visible[:MAX_ASSERTIONS])
    return "; ".join(sorted(texts, key=lambda text: -len(terms(keys.key(text)) & topic)))

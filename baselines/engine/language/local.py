"""A causal model on this machine: from messages to ids, and from new ids to a reply."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch

from baselines.engine import feeding
from baselines.engine.language.chat import Ending, Keep, Message, Reply, Request, as_one_text, defused, spoken
from baselines.engine.language.decoding import decode
from baselines.engine.language.weights import Weights, fingerprint
from baselines.engine.runtime import Runtime, send

# Some templates print the date, which would make a result depend on the day that it was made.
TEMPLATE_VALUES = {"enable_thinking": False, "date_string": "26 Jul 2024"}


class LocalModel:
    def __init__(self, weights: Weights, batch_size: int) -> None:
        self.weights, self._tokenizer, self._batch_size = weights, weights.tokenizer, batch_size

    @classmethod
    def open(cls, name: str, revision: str | None, saved: Path | None, batch_size: int) -> Self:
        """`saved` is a run's model, which then stands for the name."""
        return cls(Weights.load(saved) if saved else Weights(name, revision), batch_size)

    @cached_property
    def network(self) -> Any:
        """A subclass of a baseline may put its own here."""
        return self.weights.model

    def in_precision(self, precision: str) -> Any:
        return self.network if precision == "bf16" else self.network.float()

    @property
    def context(self) -> int:
        return feeding.max_length(self.weights.model, self._tokenizer)

    @cached_property
    def ends(self) -> list[int]:
        """The ids that end a reply, with the tokenizer's own first."""
        own = self.weights.model.generation_config.eos_token_id
        ids = [self._tokenizer.eos_token_id, *(own if isinstance(own, list) else [own])]
        return [id for id in dict.fromkeys(ids) if id is not None]

    def identity(self, runtime: Runtime) -> object:
        reading = self._tokenizer.chat_template, len(self._tokenizer), self.ends
        return fingerprint(self.network), reading, runtime.device.type, runtime.precision

    def as_sent(self, request: Request) -> dict[str, Any]:
        prompt = self._tokenizer.decode(self.encode(request.messages), clean_up_tokenization_spaces=False)
        return {"prompt": prompt, "max_tokens": request.max_tokens, "stop": self._stop(request)}

    def encode(self, messages: Sequence[Message]) -> list[int]:
        if not self._tokenizer.chat_template:
            return feeding.special_ids(self._tokenizer)[0] + self._as_text(as_one_text(messages))
        turns = [{"role": role, "content": defused(content, self._markers)} for role, content in messages]
        chat = self._tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True, **TEMPLATE_VALUES
        )
        return list(self._tokenizer.encode(chat, add_special_tokens=False, verbose=False))

    def encode_reply(self, reply: str) -> list[int]:
        return [*self._as_text(reply if self._tokenizer.chat_template else f" {reply}"), self.ends[0]]

    def _as_text(self, text: str) -> list[int]:
        return feeding.subword_ids(self._tokenizer, [text])[0]

    @cached_property
    def _markers(self) -> re.Pattern[str]:
        added = self._tokenizer.added_tokens_decoder.values()
        markers = [re.escape(token.content) for token in added if token.special or token.content[0] in "<["]
        return re.compile("|".join(markers) or "(?!)")

    def _stop(self, request: Request) -> str:
        """A model with no chat template would go on to invent the next example."""
        return request.stop or ("" if self._tokenizer.chat_template else "\n\n")

    def generate(self, requests: Sequence[Request], runtime: Runtime, keep: Keep) -> None:
        model = runtime.place(self.in_precision(runtime.precision)).eval()
        by_examples = defaultdict[object, dict[Request, list[int]]](dict)
        for request in requests:
            if len(ids := self.encode(request.messages)) + request.max_tokens > self.context:
                keep(request, Reply("", "too long"))
            else:
                by_examples[request.messages[:-1]][request] = ids
        alone = {r: ids for group in by_examples.values() if len(group) == 1 for r, ids in group.items()}
        groups = [*(group for group in by_examples.values() if len(group) > 1), alone]
        replies = (pair for group in groups for pair in self._replies(model, group, runtime))
        with torch.no_grad(), runtime.autocast():
            for request, reply in runtime.progress(replies, "predict", sum(map(len, groups))):
                keep(request, reply)

    def _replies(
        self, model: Any, prompts: dict[Request, list[int]], runtime: Runtime
    ) -> Iterator[tuple[Request, Reply]]:
        requests = list(prompts)
        # A chat template may open the model's thoughts itself.
        opened = ["<think>" * self._text(ids[-3:]).rstrip().endswith("<think>") for ids in prompts.values()]

        def has_ended(number: int, ids: list[int]) -> bool:
            stop = self._stop(requests[number])
            may_stop = stop and stop[-1] in self._tokenizer.decode(ids[-1:])
            return ids[-1] in self.ends or bool(may_stop and stop in spoken(opened[number] + self._text(ids)))

        def is_done(number: int, ids: list[int]) -> bool:
            return len(ids) == requests[number].max_tokens or has_ended(number, ids)

        for number, ids in decode(model, list(prompts.values()), is_done, self._batch_size, runtime.device):
            request = requests[number]
            ending: Ending = "whole" if has_ended(number, ids) else "cut"
            yield request, Reply(opened[number] + self._text(ids), ending, len(prompts[request]), len(ids))

    def _text(self, ids: list[int]) -> str:
        said = ids[:-1] if ids[-1] in self.ends else ids
        return str(self._tokenizer.decode(said, skip_special_tokens=True, clean_up_tokenization_spaces=False))


def reply_logits(
    model: Any, items: Sequence[tuple[list[int], list[int]]], device: torch.device
) -> tuple[torch.Tensor, torch.Tensor]:
    """Give the logits and the ids of the replies' tokens. Those of the prompts would fill the memory."""
    rows = [(prompt + reply)[:-1] for prompt, reply in items]
    width = max(map(len, rows))
    ids = torch.tensor([row + [0] * (width - len(row)) for row in rows])  # nothing attends to what follows it
    places = [n * width + at for n, (p, _) in enumerate(items) for at in range(len(p) - 1, len(rows[n]))]
    labels = [id for _, reply in items for id in reply]
    kept = send(torch.tensor(places), device)

    def select(_: torch.nn.Module, arguments: tuple[torch.Tensor]) -> torch.Tensor:
        return arguments[0].flatten(0, 1).index_select(0, kept)[None]

    with model.get_output_embeddings().register_forward_pre_hook(select):
        logits = model(input_ids=send(ids, device), use_cache=False).logits[0]
    return logits.float(), send(torch.tensor(labels), device)

"""MERA's zero-shot setting: a language model is asked for the rewrite."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from transformers import AutoModelForCausalLM

from baselines.core.errors import UserError
from baselines.core.interfaces import Baseline
from baselines.core.settings import BatchSize, Model
from baselines.detox.comments import PLACEHOLDER, Comment, Comments, Rewrite, one_line
from baselines.detox.models.generation import generate, is_cut, keep_only_ids
from baselines.detox.models.pieces import rewrite_in_pieces
from baselines.engine import feeding
from baselines.engine.models import pretrained
from baselines.engine.runtime import Runtime

OWN_PROMPT = (
    "Перепиши комментарий вежливо: убери грубость и оскорбления, сохрани смысл. "
    f"В ответе дай только новый текст, одной строкой.\nКомментарий: {PLACEHOLDER}\nОтвет:"
)
ADVICE = (
    "Name another language model with baseline.model=. HuggingFaceTB/SmolLM2-135M-Instruct is small "
    "enough to try the commands with, but knows little Russian."
)
SHORTEST_PIECE = "несколько слов"


class PromptedLm(Baseline[Comment, Rewrite]):
    """`configs/baseline/detox/prompted_lm.yaml` says what each setting does."""

    needs_training = learns_from_gold = False

    def __init__(
        self,
        model: Model,
        revision: str | None = None,
        prompt: str | None = None,
        predict_batch_size: BatchSize = 8,
    ) -> None:
        super().__init__()
        if prompt and PLACEHOLDER not in prompt:
            raise UserError(f"baseline.prompt lacks {PLACEHOLDER}. Put it where the comment goes.")
        self._name, self._revision = model, revision
        self._prompt, self._predict_batch_size = prompt, predict_batch_size
        self._model: Any = None

    def prepare(self, train: Comments) -> None:
        if self._model is None:
            with pretrained.advising(ADVICE):
                self._open(self._name, self._revision)
            self.revisions[self._name] = pretrained.resolved_revision(self._name, self._revision)

    def predict(self, inputs: Sequence[Comment], runtime: Runtime) -> dict[str, Rewrite]:
        if runtime.precision != "bf16":
            self._model.float()
        by_prompt = defaultdict[str, list[Comment]](list)
        for comment in inputs:
            by_prompt[self._prompt or comment.instruction or OWN_PROMPT].append(comment)
        rewrites: dict[str, Rewrite] = {}
        for prompt, comments in by_prompt.items():
            if not self._fits(prompt, SHORTEST_PIECE):
                raise UserError(
                    f"The prompt {prompt[:40]!r}… leaves no room for a comment in the model's context. "
                    "Name a shorter one with baseline.prompt=, or another baseline.model=."
                )
            fits, write = partial(self._fits, prompt), partial(self._write, prompt, runtime)
            rewrites |= rewrite_in_pieces(comments, fits, write)
        return {comment.id: rewrites[comment.id] for comment in inputs}

    def _fits(self, prompt: str, text: str) -> bool:
        length = len(self._encode(prompt, text)) + self._limit(text)
        return length <= feeding.max_length(self._model, self._tokenizer)

    def _limit(self, text: str) -> int:
        return 2 * len(self._as_text(text)) + 20

    def _write(self, prompt: str, runtime: Runtime, texts: list[str]) -> list[str | None]:
        requests, limits = [self._encode(prompt, text) for text in texts], list(map(self._limit, texts))
        with runtime.autocast():
            outputs = generate(
                self._model, self._tokenizer, requests, limits, self._predict_batch_size, runtime
            )
        return list(map(self._first_line, outputs, limits))

    def _first_line(self, ids: list[int], limit: int) -> str | None:
        """A line break ends the answer, however long the model goes on after it."""
        text: str = self._tokenizer.decode(ids, skip_special_tokens=True).lstrip()
        line = next(iter(text.splitlines()), "")
        return None if line == text and is_cut(ids, limit) else line.strip()

    def _encode(self, prompt: str, text: str) -> list[int]:
        """Tokenise the request apart from the chat around it, so that a comment cannot end the turn.

        The comment goes on one line, as its answer must.
        """
        request = prompt.replace(PLACEHOLDER, one_line(text))
        if not self._tokenizer.chat_template:
            return feeding.special_ids(self._tokenizer)[0] + self._as_text(request)
        turn = [{"role": "user", "content": PLACEHOLDER}]
        chat = self._tokenizer.apply_chat_template(
            turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        before, after = self._tokenizer(chat.split(PLACEHOLDER), add_special_tokens=False).input_ids
        return [*before, *self._as_text(request), *after]

    def _as_text(self, text: str) -> list[int]:
        return list(
            self._tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        )

    def save(self, folder: Path) -> None:
        pretrained.save_pretrained(folder, self._model, self._tokenizer)

    def load(self, folder: Path) -> None:
        self._open(folder, None)

    def _open(self, name: str | Path, revision: str | None) -> None:
        self._tokenizer = pretrained.load_tokenizer(name, revision)
        # In the checkpoint's own type, since fp32 would double the memory of a model that is never trained.
        self._model = pretrained.load_whole_model(AutoModelForCausalLM, name, revision, dtype="auto")
        ends = self._model.generation_config.eos_token_id or self._tokenizer.eos_token_id
        keep_only_ids(self._model, self._tokenizer, ends if isinstance(ends, list) else [ends])

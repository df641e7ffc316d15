"""MERA's zero-shot setting: a language model is asked for the rewrite."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import AutoModelForCausalLM

from baselines.core.errors import UserError, some
from baselines.core.interfaces import Baseline
from baselines.core.settings import (
    BatchSize,
    Model,
)
from baselines.detox.comments import PLACEHOLDER, Comment, Comments, Rewrite, one_line
from baselines.detox.models.generation import generate, keep_only_ids
from baselines.engine import feeding, pretrained
from baselines.engine.runtime import Runtime

OWN_PROMPT = (
    "Перепиши комментарий вежливо: убери грубость и оскорбления, сохрани смысл. "
    f"В ответе дай только новый текст, одной строкой.\nКомментарий: {PLACEHOLDER}\nОтвет:"
)
ADVICE = (
    "Name another language model with baseline.model=. HuggingFaceTB/SmolLM2-135M-Instruct is small "
    "enough to try the commands with, but knows little Russian."
)

log = logging.getLogger(__name__)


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
        written, prompts, limits, too_long = [], [], [], []
        for comment in (comment for comment in inputs if comment.text.strip()):
            prompt, limit = self._encode(comment), 2 * len(self._as_text(comment.text)) + 20
            if len(prompt) + limit > feeding.max_length(self._model, self._tokenizer):
                too_long.append(comment.id)
                continue
            written.append(comment)
            prompts.append(prompt)
            limits.append(limit)
        if too_long:
            log.warning(
                "These comments are too long for the model, and stay as they are: %s.", some(too_long)
            )
        if runtime.precision != "bf16":
            self._model.float()
        with runtime.autocast():
            outputs = generate(
                self._model, self._tokenizer, prompts, limits, self._predict_batch_size, runtime
            )
        rewrites: dict[str, Rewrite] = {comment.id: one_line(comment.text) for comment in inputs}
        for comment, ids in zip(written, outputs, strict=True):
            lines = self._tokenizer.decode(ids, skip_special_tokens=True).strip().splitlines()
            rewrites[comment.id] = lines[0].strip() if lines else ""
        return rewrites

    def _encode(self, comment: Comment) -> list[int]:
        """Tokenise the request apart from the chat around it, so that a comment cannot end the turn."""
        request = (self._prompt or comment.instruction or OWN_PROMPT).replace(PLACEHOLDER, comment.text)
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

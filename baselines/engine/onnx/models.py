"""Encoders that ONNX Runtime runs, from the files that `conversion` writes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from baselines.core.errors import UserError, first_line
from baselines.core.launch import threads
from baselines.core.reading import read_text
from baselines.engine.onnx import FRAMING, GRAPH, needing_packages
from baselines.engine.onnx.runtime import OnnxRuntime
from baselines.engine.tagger.words import Framing, Item, Tagger


def is_converted(folder: Path) -> bool:
    return (folder / FRAMING).exists() or (folder / GRAPH).exists()


def open_session(graph: Path) -> Any:
    with needing_packages():
        import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads()
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


@contextmanager
def _opening(folder: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # ONNX Runtime and tokenizers each have types of their own
        raise UserError(
            f"Could not load the ONNX export {folder}: {first_line(error)}\n"
            "Copy the whole folder again, or export the run again."
        ) from error


class OnnxGraph:
    def __init__(self, folder: Path) -> None:
        with _opening(folder):
            self._session = open_session(folder / GRAPH)

    def logits(self, inputs: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, inputs)[0])

    def log_probabilities(self, inputs: Mapping[str, NDArray[Any]]) -> NDArray[np.float32]:
        return _log_softmax(self.logits(inputs))


def _log_softmax(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    logits = logits - logits.max(-1, keepdims=True)
    return np.asarray(logits - np.log(np.exp(logits).sum(-1, keepdims=True)))


class OnnxEncoder:
    """It reads one sequence at a time.

    In int8 a layer's whole input decides the range that it is rounded to, so in a batch an answer would
    depend on its neighbours. On a CPU, batches are hardly faster.
    """

    def __init__(self, folder: Path) -> None:
        self._graph = OnnxGraph(folder)
        with _opening(folder):
            self.tokenizer = Tokenizer.from_str(read_text(folder / "tokenizer.json"))
            self.framing = Framing(**json.loads(read_text(folder / FRAMING)))
            self.config = SimpleNamespace(**json.loads(read_text(folder / "config.json")))
        self.config.id2label = {int(n): label for n, label in getattr(self.config, "id2label", {}).items()}

    def subword_ids(self, texts: list[str]) -> list[list[int]]:
        """Add no special tokens, and read one that a text spells out as plain text."""
        self.tokenizer.encode_special_tokens = True
        return [one.ids for one in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def logits(self, ids: list[int], **more: NDArray[Any]) -> NDArray[np.float32]:
        batch = np.array([ids], np.int64)
        return self._graph.logits({"input_ids": batch, "attention_mask": np.ones_like(batch), **more})

    def log_probabilities(self, ids: list[int]) -> NDArray[np.float32]:
        """Give (subwords, labels) for a tagger, and (labels,) for a classifier."""
        return _log_softmax(self.logits(ids)).squeeze(0)


class OnnxTagger(Tagger):
    def __init__(self, folder: Path, window: int, context: int) -> None:
        self._encoder = OnnxEncoder(folder)
        super().__init__(folder, self._encoder.framing, window, context)

    @property
    def config(self) -> Any:
        return self._encoder.config

    def _tokenize(self, texts: list[str]) -> list[list[int]]:
        return self._encoder.subword_ids(texts)

    def _score(
        self, items: Sequence[Item], runtime: OnnxRuntime, batch_size: int
    ) -> Iterator[tuple[Item, NDArray[np.float32]]]:
        for item in runtime.progress(items, "predict"):
            yield item, self._encoder.log_probabilities(item.ids)[item.positions]


class OnnxClassifier:
    def __init__(self, folder: Path, max_tokens: int) -> None:
        self._encoder = OnnxEncoder(folder)
        side = json.loads(read_text(folder / "tokenizer_config.json")).get("truncation_side", "right")
        limit = min(max_tokens, self._encoder.framing.max_length)
        self._encoder.tokenizer.enable_truncation(limit, direction=side)

    def probabilities(
        self, texts: Sequence[str], runtime: OnnxRuntime, batch_size: int
    ) -> NDArray[np.float32]:
        """Give a (texts, labels) table. Each distinct text is read once."""
        rows = {
            text: self._encoder.log_probabilities(self._encoder.tokenizer.encode(text).ids)
            for text in runtime.progress(dict.fromkeys(texts), "predict")
        }
        return np.exp(np.stack([rows[text] for text in texts]))

"""Running the span tagger's network in ONNX Runtime."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from baselines.engine.onnx.models import OnnxEncoder
from baselines.engine.onnx.runtime import OnnxRuntime
from baselines.engine.tagger.words import Item, WindowEncoder
from baselines.ner.models.span_tagger.candidates import places_of


class OnnxScorer:
    def __init__(self, folder: Path, window: int, context: int) -> None:
        self._encoder = encoder = OnnxEncoder(folder)
        self.encode = WindowEncoder(folder, encoder.framing, encoder.subword_ids, window, context).encode

    def logits(
        self, items: Sequence[Item], runtime: OnnxRuntime, batch_size: int
    ) -> Iterator[tuple[Item, NDArray[np.float32]]]:
        for item in runtime.progress(items, "predict"):
            yield item, self._encoder.logits(item.ids, places=places_of([item], len(item.ids)))

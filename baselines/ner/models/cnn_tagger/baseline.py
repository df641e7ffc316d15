"""The baseline: it keeps the word vectors and the labels, and runs the network in torch or ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import NDArray

from baselines.core.errors import UserError
from baselines.core.files.source import Source
from baselines.core.interfaces import Examples, Learner
from baselines.core.settings import BatchSize, Count, File, Role, Share
from baselines.core.stored import reading_versioned, write_versioned
from baselines.corpora.vectors.navec import news_vectors, read_navec
from baselines.corpora.vectors.vector_table import VectorTable
from baselines.engine.batching import chunks
from baselines.engine.neural import Neural
from baselines.engine.onnx.models import OnnxGraph
from baselines.engine.settings import TrainerSettings
from baselines.engine.tagger.words import Words
from baselines.ner.models.cnn_tagger.features import REACH, Inputs, Lexicon, no_vectors, rounded_table
from baselines.ner.models.token_tagger import TokenTagger
from baselines.ner.spans import Document, Spans
from baselines.ner.splitting import Splitter

if TYPE_CHECKING:  # these load torch, which an ONNX export does without
    from baselines.engine.runtime import Runtime
    from baselines.ner.models.cnn_tagger.network import Network

DESCRIPTION, FORMAT_VERSION = "tagger.json", 1
TRAINING_WINDOW, PREDICTION_WINDOW = 64, 512  # words


class CnnTagger(TokenTagger, Neural):
    """`configs/baseline/ner/cnn_tagger.yaml` says what each setting does."""

    def __init__(
        self,
        navec: Annotated[bool, Role.FIXED] = False,
        vectors: Annotated[File, Role.FIXED] = None,
        size: Annotated[Count, Role.FIXED] = 192,
        dropout: Annotated[Share, Role.TRAINING] = 0.15,
        word_dropout: Annotated[Share, Role.TRAINING] = 0.1,
        pooling: Share = 0.5,
        predict_batch_size: BatchSize = 4,
    ) -> None:
        super().__init__(pooling)
        if navec and vectors:
            raise UserError(
                "The tagger takes one set of word vectors. Add baseline.navec=false to use yours."
            )
        self._navec, self._vectors, self._size = navec, vectors, size
        self._dropout, self._word_dropout = dropout, word_dropout
        self._predict_batch_size = predict_batch_size
        self._labels: list[str] = []
        self._table: VectorTable
        self._network: Network
        self._graph: OnnxGraph | None = None

    @property
    def labels(self) -> list[str]:
        return self._labels

    def prepare(self, train: Examples[Document, Spans]) -> None:
        old, self._labels = self._labels, self._tag_set(train)
        self._fit_splitter(train)
        if old:
            self._network.relabel(old, self._labels)
        else:
            self._table = self._read_vectors()
            self._network = self._new_network()
        self._build_network(self._network)

    def _read_vectors(self) -> VectorTable:
        if self._vectors:
            from baselines.corpora.vectors.word2vec import read_cased  # gensim is slow to import

            return rounded_table(*read_cased(Source.of(self._vectors)))
        return rounded_table(*read_navec(news_vectors())) if self._navec else no_vectors()

    def _new_network(self) -> "Network":
        from baselines.ner.models.cnn_tagger.network import Network

        return Network(self._table.vectors.shape[1], self._size, len(self._labels), self._dropout)

    def learner(
        self, train: Examples[Document, Spans], runtime: "Runtime", settings: TrainerSettings
    ) -> Learner:
        from baselines.ner.models.cnn_tagger.network import learner

        texts, tags = self._tagged(train)
        numbers = [np.array(list(map(self._labels.index, sequence)), np.int64) for sequence in tags]
        lexicon = Lexicon(texts, self._table)
        pieces = lexicon.pieces(TRAINING_WINDOW, context=2)
        targets = [numbers[p.text][p.start : p.start + len(p.words[p.core])] for p in pieces]
        return learner(
            self.module,
            lexicon,
            pieces,
            targets,
            self.loss,
            runtime,
            settings,
            word_dropout=self._word_dropout,
        )

    def log_probabilities(self, texts: Sequence[Words], runtime: Any) -> list[NDArray[np.float32]]:
        lexicon = Lexicon(texts, self._table)
        pieces = lexicon.pieces(PREDICTION_WINDOW, REACH)
        # In int8, ONNX Runtime rounds a whole input on one scale, so a batch would change the answers.
        batches = chunks(range(len(pieces)), 1 if self._graph else self._predict_batch_size)
        rows = [np.empty((0, len(self._labels)), np.float32)]
        for batch in runtime.progress(batches, "predict"):
            inputs, places = lexicon.inputs(pieces[index] for index in batch)
            if self._graph:
                rows.append(self._graph.log_probabilities(inputs)[places])
            else:
                from baselines.ner.models.cnn_tagger.network import log_probabilities

                rows.append(log_probabilities(self.module, inputs, places, runtime))
        return np.split(np.concatenate(rows), np.cumsum([len(text.texts) for text in texts]))[:-1]

    def save(self, folder: Path) -> None:
        content = {"labels": self._labels, "size": self._size, "token_splitting": self.splitter.to_record()}
        write_versioned(folder / DESCRIPTION, FORMAT_VERSION, content)
        self._table.save(folder)
        self._network.save(folder)
        self._save_network(folder)

    def load(self, folder: Path) -> None:
        with reading_versioned(folder / DESCRIPTION, FORMAT_VERSION) as stored:
            self._labels, self._size = stored["labels"], stored["size"]
            self.splitter = Splitter.from_record(stored["token_splitting"])
        self._table = VectorTable.load(folder)
        if self._runs_in_torch(folder):
            self._network = self._new_network()
            self._network.load(folder)
            self._load_network(self._network, folder)
        else:
            self._graph = OnnxGraph(folder)

    def convert_to_onnx(self, folder: Path) -> None:
        self._require_onnx_form()
        self.load(folder)
        self._network.convert_to_onnx(folder, self._probe(30), self._probe(1))

    def _probe(self, length: int) -> Inputs:
        lexicon = Lexicon([Words(list(map(str, range(length))), [0])], self._table)
        return lexicon.inputs(lexicon.pieces(length, 0))[0]

"""The bare models and libraries, with none of our code. Each imports only what it needs.

They check nothing, and stop at the library's own output. A neural one takes our device and precision.
"""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.costs.calls import Model, Records, read

WINDOW, BATCH = 128, 16  # the tagger's defaults
MASKED_CONTEXT, ENCODER_CONTEXT, MASKS = 24, 64, (1, 2, 3)  # the blend's


def razdel_tokens() -> Model:
    return lambda records: [_sentences(record["text"]) for record in records]


def slovnet_spans() -> Model:
    """One text at a time is faster than its padded batches."""
    from slovnet import NER

    tagger = NER.load(_in_natasha("model/slovnet_ner_news_v1.tar")).navec(_navec())
    return lambda records: [list(map(tuple, tagger(record["text"]).spans)) for record in records]


def slovnet_parses() -> Model:
    from slovnet import Morph, Syntax

    vectors = _navec()
    tagger = Morph.load(_in_natasha("model/slovnet_morph_news_v1.tar")).navec(vectors)
    parser = Syntax.load(_in_natasha("model/slovnet_syntax_news_v1.tar")).navec(vectors)

    def parses(records: Records) -> list[Any]:
        sentences = [words for record in records for words in _sentences(record["text"])]
        markups = zip(map(tagger, sentences), map(parser, sentences), strict=True)
        return [[tuple(token) for token in (*tags.tokens, *arcs.tokens)] for tags, arcs in markups]

    return parses


def tagger_passes(device: str, precision: str, folder: str) -> Model:
    """Each subword is read once, where ours reads a margin around each window too."""
    tokenizer, run = _encoder(folder, device, precision)
    windows = {"truncation": True, "max_length": WINDOW + 2, "return_overflowing_tokens": True}
    return lambda records: run(tokenizer([record["text"] for record in records], **windows).input_ids)


def parser_passes(device: str, precision: str, folder: str) -> Model:
    """razdel and the encoder, without the BiLSTM and the scorers above it."""
    tokenizer, run = _encoder(folder, device, precision)

    def passes(records: Records) -> list[float]:
        sentences = [words for record in records for words in _sentences(record["text"])]
        return run(tokenizer(sentences, is_split_into_words=True, truncation=True).input_ids)

    return passes


def blend_passes(device: str, precision: str, masked: str, encoder: str) -> Model:
    """Six passes of the masked model for each context, and one of the encoder, with no clustering."""
    (spelling, fill), (tokenizer, encode) = (_encoder(name, device, precision) for name in (masked, encoder))

    def around(own: Any, record: dict[str, Any], context: int) -> list[int]:
        encoded = own(record["text"], verbose=False)
        at = encoded.char_to_token(max(record["text"].lower().find(record["word"][:-1]), 0)) or 0
        return list(encoded.input_ids[max(at - context - 1, 0) : at + context + 3])

    def passes(records: Records) -> list[float]:
        cuts = [around(spelling, record, MASKED_CONTEXT) for record in records]
        gaps = [ids + [spelling.mask_token_id] * (1 + count) for ids in cuts for count in MASKS * 2]
        return fill(gaps) + encode([around(tokenizer, record, ENCODER_CONTEXT) for record in records])

    return passes


def form_vectors() -> Model:
    """navec's vectors of the forms that pymorphy3 gives a word, with no Wiktionary."""
    import numpy as np
    import pymorphy3

    table, analyzer = _navec(), pymorphy3.MorphAnalyzer()

    def vector(word: str) -> Any:
        forms = {form.word for form in analyzer.parse(word)[0].lexeme}
        total = sum((table[form] for form in forms if form in table), np.zeros(table.pq.dim))
        return total / (np.linalg.norm(total) or 1)

    return lambda records: _cosines(records, lambda words: list(map(vector, words)))


def form_and_encoder_vectors(device: str, precision: str, folder: str) -> Model:
    from sentence_transformers import SentenceTransformer

    forms, encoder = form_vectors(), SentenceTransformer(folder, device=device)

    def vectors(words: list[str]) -> Any:
        with _autocast(device, precision):
            return encoder.encode(words, batch_size=128, normalize_embeddings=True)

    return lambda records: list(zip(forms(records), _cosines(records, vectors), strict=True))


def nearest_names(base: str) -> Model:
    """A TF-IDF search for each mention's 20 candidates, by character n-grams, with no ranking."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sparse_dot_topn import sp_matmul_topn

    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3))
    names = [name for entry in read(base) for name in (entry["name"], *entry["aliases"])]
    index = vectorizer.fit_transform(names).T.tocsr()

    def search(records: Records) -> list[Any]:
        mentions = [record["text"][start:stop] for record in records for start, stop in record["mentions"]]
        return list(sp_matmul_topn(vectorizer.transform(mentions), index, 20).tolil().rows)

    return search


def rewrites(device: str, _precision: str, name: str) -> Model:
    """`generate` in the file's order, with our beams, in fp32 as ours is."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).to(device)

    def generate(records: Records) -> list[str]:
        batch = tokenizer([record["text"] for record in records], padding=True, return_tensors="pt")
        limit = int(1.2 * batch.input_ids.shape[1] + 10)
        ids = model.generate(**batch.to(device), num_beams=3, repetition_penalty=3.0, max_new_tokens=limit)
        return list(tokenizer.batch_decode(ids, skip_special_tokens=True))

    return lambda records: [
        text for at in range(0, len(records), 32) for text in generate(records[at : at + 32])
    ]


def _sentences(text: str) -> list[list[str]]:
    import razdel

    return [[token.text for token in razdel.tokenize(s.text)] for s in razdel.sentenize(text)]


def _in_natasha(path: str) -> Path:
    spec = find_spec("natasha")
    assert spec and spec.origin
    return Path(spec.origin).with_name("data") / path


def _navec() -> Any:
    from navec import Navec

    return Navec.load(_in_natasha("emb/navec_news_v1_1B_250K_300d_100q.tar"))


def _cosines(records: Records, embed: Callable[[list[str]], Any]) -> list[float]:
    words = list({record[key] for record in records for key in ("word1", "word2")})
    vectors = dict(zip(words, embed(words), strict=True))
    return [float(vectors[record["word1"]] @ vectors[record["word2"]]) for record in records]


def _autocast(device: str, precision: str) -> Any:
    import torch

    half = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(precision)
    return torch.autocast(torch.device(device).type, half, enabled=half is not None)


def _encoder(
    name: str, device: str, precision: str
) -> tuple[Any, Callable[[Sequence[list[int]]], list[float]]]:
    """Give the tokenizer, and a function that runs sequences in batches of like length."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModel.from_pretrained(name).to(device)

    def run(sequences: Sequence[list[int]]) -> list[float]:
        ordered, sums = sorted(sequences, key=len), []
        with torch.no_grad(), _autocast(device, precision):
            for start in range(0, len(ordered), BATCH):
                batch = tokenizer.pad({"input_ids": ordered[start : start + BATCH]}, return_tensors="pt")
                sums += model(**batch.to(device)).last_hidden_state[:, 0, 0].tolist()
        return sums

    return tokenizer, run

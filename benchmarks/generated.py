"""Generated text and models with random weights, for a machine that has no network and no data."""

import random
from itertools import accumulate, product
from pathlib import Path

import torch
import transformers

from baselines.core.interfaces import Examples
from baselines.detox.comments import Comment, Comments
from baselines.ner.spans import Document, Span, Spans

SYLLABLES = ["".join(pair) for pair in product("бвгдклмнпрст", "аеиоу")]
ROOTS = ["".join(parts) for parts in product(SYLLABLES, repeat=2)]
TINY_BERT = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 128}
TINY_T5 = {"d_model": 64, "num_layers": 2, "num_heads": 2, "d_kv": 32, "d_ff": 128, "vocab_size": 8192}


def sentence(chance: random.Random, median_words: float) -> str:
    """Real sentences' lengths are about log-normal. One word in three has a second subword."""
    count = min(max(round(median_words * chance.lognormvariate(0, 0.45)), 2), 60)
    words = (chance.choice(ROOTS) + chance.choice(["", "", chance.choice(SYLLABLES)]) for _ in range(count))
    return " ".join(words).capitalize() + "."


def documents(count: int) -> Examples[Document, Spans]:
    """The first word of each sentence is a name."""
    chance, inputs, gold = random.Random(0), [], {}
    for id in map(str, range(count)):
        parts = [sentence(chance, 14) for _ in range(chance.randint(8, 21))]
        starts = accumulate((len(part) + 1 for part in parts), initial=0)
        inputs.append(Document(id, " ".join(parts)))
        gold[id] = tuple(
            Span(start, start + part.index(" "), chance.choice(["PER", "LOC", "ORG"]))
            for start, part in zip(starts, parts, strict=False)
        )
    return Examples(inputs, gold)


def comments(count: int) -> Comments:
    """A rewrite lacks its comment's first word."""
    chance = random.Random(0)
    inputs = [Comment(str(number), sentence(chance, 11)) for number in range(count)]
    return Examples(inputs, {comment.id: (comment.text.partition(" ")[2],) for comment in inputs})


def bert(folder: Path, **sizes: int) -> str:
    """With no sizes, BERT-base."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *ROOTS, *map(str.capitalize, ROOTS)]
    vocab = {piece: n for n, piece in enumerate([*pieces, *(f"##{syllable}" for syllable in SYLLABLES)])}
    transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig.from_dict(sizes)).save_pretrained(folder)
    return str(folder)


def t5(folder: Path, **sizes: int) -> str:
    """With no sizes, that of t5-small, vocabulary included."""
    words = [f"▁{root}" for root in (*ROOTS, *map(str.capitalize, ROOTS))]
    pieces = ["<pad>", "</s>", "<unk>", "▁", ".", *words, *SYLLABLES]
    tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.T5Config.from_dict({"decoder_start_token_id": 0, **sizes})
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return str(folder)

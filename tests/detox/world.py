"""Tiny comments, and tiny models of the real ones' architectures and special ids."""

import io
import json
import pickle
from itertools import product

import numpy as np
import sentencepiece
import torch
import transformers
from sklearn.isotonic import IsotonicRegression

from tests import tiny

RUDE = {"дурацкий": "", "паршивый": "плохой"}
THINGS = ["поезд", "замок", "фильм"]
ENDINGS = ["опять сломан.", "надоел 🙂 всем!", "стоит тут давно"]
TURN = "{% for m in messages %}<|user|>{{ m.content }}<|end|>{% endfor %}<|assistant|>"


def pairs():
    """A word to delete, a word to replace, and an emoji that no vocabulary has."""
    return [
        (f"этот {rude} {thing} {ending}", " ".join(filter(None, ["этот", polite, thing, ending])))
        for (rude, polite), thing, ending in product(RUDE.items(), THINGS, ENDINGS)
    ]


def write_pairs(path, rows=None):
    lines = ["toxic_comment\tneutral_comment1", *map("\t".join, rows or pairs())]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def words():
    return sorted({word.strip(".!") for pair in pairs() for text in pair for word in text.split()} - {"🙂"})


def bert(folder, kind=transformers.BertModel, seed=0, **settings):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".!", *tiny.LETTERS, *words()]
    vocab = {piece: n for n, piece in enumerate([*pieces, *(f"##{letter}" for letter in tiny.LETTERS)])}
    torch.manual_seed(seed)
    kind(transformers.BertConfig(vocab_size=len(vocab), **tiny.SIZES, **settings)).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    return folder


def judge(folder, seed, **settings):
    """Large random weights, so that its scores differ widely between texts."""
    return bert(folder, transformers.BertForSequenceClassification, seed, initializer_range=0.3, **settings)


def rut5(folder, algorithm="unigram", **settings):
    """As ruT5 is published: a sentencepiece file alone, with pad 0, unk 1 and eos 2."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([word + end for word in words() for end in ("", ".", "!")]),
        model_writer=model,
        **{"vocab_size": 60, "hard_vocab_limit": False, "minloglevel": 2, "model_type": algorithm},
        **{"pad_id": 0, "unk_id": 1, "eos_id": 2, "bos_id": -1},
    )
    size = len(sentencepiece.SentencePieceProcessor(model_proto=model.getvalue()))
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2, "dropout_rate": 0}
    # Its config names T5's usual end, which is not the vocabulary's.
    ids = {"eos_token_id": 1, "decoder_start_token_id": 0}
    config = transformers.T5Config(vocab_size=size + 100, **ids, **sizes | settings)
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    (folder / "spiece.model").write_bytes(model.getvalue())
    return folder


def language_model(folder):
    """A Qwen2 chat model that has learned the pairs by heart, and rambles on after its answer."""
    texts = [text for pair in pairs() for text in pair]
    tokenizer = transformers.Qwen2Tokenizer().train_new_from_iterator([texts], 400)
    tokenizer.add_special_tokens({"extra_special_tokens": ["<|user|>", "<|assistant|>", "<|end|>"]})
    tokenizer.chat_template = TURN
    end = tokenizer.convert_tokens_to_ids("<|end|>")
    sizes = tiny.SIZES | {
        "num_hidden_layers": 2,
        "num_key_value_heads": 2,
        "initializer_range": 0.1,
        "max_position_embeddings": 256,
    }
    torch.manual_seed(0)
    model = transformers.Qwen2ForCausalLM(
        transformers.Qwen2Config(vocab_size=len(tokenizer), eos_token_id=end, **sizes)
    )
    chats = [f"<|user|>{rude}<|end|><|assistant|>\n{polite}\nвсем<|end|>" for rude, polite in pairs()]
    batch = tokenizer(chats, padding=True, return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(300):
        model(**batch, labels=batch.input_ids.masked_fill(batch.attention_mask == 0, -100)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_curves(path):
    """Three pickles in a row, as MERA keeps them. Gives the models that they hold."""
    x = np.linspace(0, 1, 9)
    models = [IsotonicRegression(out_of_bounds="clip").fit(x, x**power) for power in (0.5, 2, 3)]
    path.write_bytes(b"".join(pickle.dumps(model, protocol=4) for model in models))
    return models


def write_json(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1), encoding="utf-8")
    return path

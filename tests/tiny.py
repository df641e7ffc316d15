"""Tiny models and data sets, built on the spot."""

import json
import os
import threading
from itertools import product
from pathlib import Path

import torch
import transformers

PEOPLE = ["Анна Ахматова", "Борис Пастернак", "Чехов"]
PLACES = ["Туле", "Нижнем Новгороде", "Казани"]
FIRMS = ["Газпром", "Русский музей"]
FILLER = "Вчера весь день шёл дождь."
LETTERS = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяabcdefghijklmnopqrstuvwxyz0123456789"
SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def record(id, *parts):
    """Join strings and (string, type) pairs into a labelled document."""
    text, spans = "", []
    for part in parts:
        if isinstance(part, tuple):
            part, type = part
            spans.append({"start": len(text), "stop": len(text) + len(part), "type": type})
        text += part
    return {"id": str(id), "text": text, "spans": spans}


def name_records(person="PER", place="LOC", firm="ORG"):
    """Documents of many lengths, some longer than a window."""
    records = []
    for n, (who, where, what) in enumerate(product(PEOPLE, PLACES, FIRMS)):
        lead = f"{FILLER} " * (n % 8)
        parts = [lead, (who, person), " живёт в ", (where, place), " и любит ", (what, firm), "."]
        records.append(record(n, *parts))
    return records


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), encoding="utf-8")
    return path


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def words():
    return sorted({word.strip(".") for r in name_records() for word in r["text"].split()})


def bert(folder, dropout=0.1, layers=1):
    letters = [*LETTERS, *LETTERS.upper()]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".,!?-«»", *letters, *words()]
    vocab = _numbered([*pieces, *(f"##{letter}" for letter in letters)])
    config = transformers.BertConfig(
        vocab_size=len(vocab),
        max_position_embeddings=192,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
        **SIZES | {"num_hidden_layers": layers},
    )
    return _save(folder, config, transformers.BertTokenizer(vocab=vocab, do_lower_case=False))


def bag_of_words_bert(folder, words):
    """Untrained, but each state is mostly the mean of its context, so that topics come apart."""
    vocab = _numbered(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    torch.manual_seed(0)
    model = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=len(vocab), **SIZES))
    attention = model.bert.encoder.layer[0].attention
    with torch.no_grad():
        model.bert.embeddings.position_embeddings.weight.mul_(0.1)
        attention.self.value.weight.copy_(torch.eye(SIZES["hidden_size"]))
        attention.output.dense.weight.copy_(10 * torch.eye(SIZES["hidden_size"]))
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained(folder)
    return folder


def xlm_roberta(folder):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁.", *(f"▁{word}" for word in words())]
    vocab = [(piece, -1.0) for piece in _numbered([*pieces, *LETTERS, *LETTERS.upper(), "<mask>"])]
    config = transformers.XLMRobertaConfig(vocab_size=len(vocab), max_position_embeddings=194, **SIZES)
    return _save(folder, config, transformers.XLMRobertaTokenizer(vocab=vocab, model_max_length=192))


def roberta(folder):
    """Byte-level BPE, as in ruRoBERTa."""
    texts = [f" {word}" for word in [*words(), "."]]
    tokenizer = transformers.RobertaTokenizer(model_max_length=192).train_new_from_iterator([texts], 600)
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=200, **SIZES)
    config.pad_token_id = tokenizer.pad_token_id
    return _save(folder, config, tokenizer)


def _numbered(pieces):
    return {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}


def _save(folder, config, tokenizer):
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def named_pipe(text):
    os.mkfifo(pipe := Path("pipe").absolute())
    threading.Thread(target=pipe.write_text, args=[text, "utf-8"], daemon=True).start()
    return pipe

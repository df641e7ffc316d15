"""A small base, and posts about it in which only the context tells two entries of one name apart."""

from itertools import product

import torch
import transformers

from tests.tiny import SIZES

ENTRIES = [
    {"id": "fruit", "name": "苹果", "assertions": [["类别", "水果"]]},
    {"id": "firm", "name": "苹果公司", "aliases": ["苹果"], "assertions": [["产品", "手机"]]},
    {"id": "pku", "name": "北京大学", "assertions": [["简称", "北大"]]},
    {"id": "river", "name": "长江"},
]
POSTS = [
    ("水果店的[苹果]很甜", "fruit"),
    ("[苹果]的手机很贵", "firm"),
    ("他在[北大]读书", "pku"),
    ("[长江]很长", "river"),
    ("[京城面馆]关门了", "NIL"),
]
OPENINGS = ["", "今天", "听说", "真的", "今天听说", "听说今天"]


def document(id, marked, entity=None):
    """Make a document of one mention, which is in square brackets."""
    start, stop = marked.index("["), marked.index("]") - 1
    mention = {"id": "1", "start": start, "stop": stop} | ({"entity": entity} if entity else {})
    return {"id": str(id), "text": marked.replace("[", "").replace("]", ""), "mentions": [mention]}


def documents(posts=POSTS):
    pairs = enumerate(product(OPENINGS, posts))
    return [document(n, opening + marked, entity) for n, (opening, (marked, entity)) in pairs]


def bert(folder):
    characters = sorted(set(f"{ENTRIES}{POSTS}{OPENINGS}甲乙丙丁左右"))
    vocab = {piece: n for n, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters])}
    torch.manual_seed(0)
    sizes = SIZES | {"num_hidden_layers": 2, "hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocab), **sizes)).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocab).save_pretrained(folder)
    return folder

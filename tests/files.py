"""A small clean file of every format that we read, with its reader."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from baselines.corpora.corpus import load_corpus
from baselines.detox.comments import Comment
from baselines.detox.models.simple import Delete
from baselines.detox.task import DetoxTask
from baselines.linking import records
from baselines.linking.formats import corpora as linking_corpora
from baselines.linking.formats.bases import read_base
from baselines.linking.task import LinkingTask
from baselines.ner.formats import corpora
from baselines.ner.spans import Document
from baselines.ner.task import NerTask
from baselines.parsing.task import ParsingTask
from baselines.segmentation.segments import Text
from baselines.segmentation.task import SegmentationTask
from baselines.similarity.pairs import Pair
from baselines.similarity.task import SimilarityTask
from baselines.wsi.contexts import Context
from baselines.wsi.models.dictionaries.dictionary import read_senses
from baselines.wsi.task import WsiTask

NER, WSI, LINKING, DETOX = NerTask("ner"), WsiTask("wsi"), LinkingTask("linking"), DetoxTask("detox")
SEGMENTATION, PARSING = SegmentationTask("segmentation"), ParsingTask("parsing")
SIMILARITY = SimilarityTask("similarity")
CONTEXTS = [Context("1.10", "замок", "старый замок"), Context("1.1", "замок", "замок, ключ")]
COMMENTS = [Comment("0", "ну, дурак"), Comment("1", "NA")]
POSTS = [records.Document(id, "北京很大", (records.Mention("1", 0, 2),)) for id in ("1.10", "1.1")]


class Sample(NamedTuple):
    read: Callable
    content: str | list[list[str]]  # text, or a table's rows
    spaced: bool = True  # whether empty lines mean nothing in it


def beside(read, **texts):
    """Make a reader of one of a corpus's files, whose other files stay clean."""

    def read_all(path):
        for suffix, text in texts.items():
            path.with_suffix(f".{suffix}").write_text(text, encoding="utf-8")
        return read(path)

    return read_all


def collection5(path):
    return list(corpora.read_collection5(path, lambda place: True))


def lexicon(path):
    baseline = Delete(str(path))
    baseline.prepare(None)
    return baseline.predict(COMMENTS, None)


def nerel(path):
    article = linking_corpora.read_nerel(path)
    return article.document, article.gold, article.labels


TEXT = "Чехов жил в Ялте"
BRAT = "T1\tPER 0 5\tЧехов\nT2\tLOC 12 16\tЯлте\n"
SPANS = '{"id": "1.10", "text": "Чехов", "spans": [{"start": 0, "stop": 5, "type": "NA"}]}\n'
SPANS += '{"id": "1.1", "text": "жил", "spans": []}\n'
LINKS = "".join(
    f'{{"id": "{post.id}", "text": "北京很大", "mentions": [{{"start": 0, "stop": 2, "entity": "NA"}}]}}\n'
    for post in POSTS
)
MERA = [f'{{"inputs": "{c.text}", "outputs": "ну", "meta": {{"id": {c.id}}}}}' for c in COMMENTS]
SENSES = [["context_id", "word", "gold_sense_id", "predict_sense_id", "context"]]
SENSES += [[c.id, c.word, label, label, c.text] for c, label in zip(CONTEXTS, ["NA", "1.10"], strict=True)]
REWRITES = [["toxic_comment", "neutral_comment1"], *([comment.text, "ну"] for comment in COMMENTS)]
CONLLU = "# text = Чехов жил\n1\tЧехов\t_\tPROPN\t_\tCase=Nom\t2\tnsubj\t_\t_\n"
CONLLU += "2\tжил\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n1\tNA\t_\tX\t_\t_\t0\troot\t_\t_\n"
PAIRS = [["word1", "word2", "sim"], ["река", "ручей", "0.5"], ["река", "NA", "0"]]
SAMPLES = {
    "ner.jsonl": Sample(NER.read_examples, SPANS),
    "ner-answers.jsonl": Sample(
        lambda path: NER.read_predictions(path, [Document("1.10", "Чехов"), Document("1.1", "жил")]), SPANS
    ),
    "ner-tokens.jsonl": Sample(NER.read_examples, '{"tokens": ["Чехов", "жил"], "tags": ["B-PER", "O"]}\n'),
    "ner.conll": Sample(NER.read_examples, "Чехов B-PER\nжил O\n\nЯлта S-LOC\n", spaced=False),
    "ner.csv": Sample(
        NER.read_examples, [["token", "tag"], ["Чехов", "B-PER"], [",", "O"], ["NA", "O"]], False
    ),
    "brat/a.ann": Sample(beside(lambda path: NER.read_examples(path.parent), txt=TEXT), BRAT),
    "collection5.ann": Sample(beside(lambda path: collection5(path.parent), txt=TEXT), BRAT),
    "collection5.jsonl": Sample(
        collection5,
        '{"source": {"id": "1", "text": "Чехов", "spans": [{"start": 0, "stop": 5, "type": "PER"}]}}\n',
    ),
    "factru.spans": Sample(
        beside(lambda path: corpora.read_factru(path.with_suffix(".txt")), txt=TEXT, objects="7 Person 1"),
        "1 surname 0 5 # Чехов\n",
    ),
    "factru.objects": Sample(
        beside(lambda path: corpora.read_factru(path.with_suffix(".txt")), txt=TEXT, spans="1 surname 0 5"),
        "7 Person 1 # Чехов\n",
    ),
    "bsnlp.out": Sample(
        beside(
            lambda path: corpora.read_bsnlp("1", path.with_suffix(".txt"), path, strip_mentions=False),
            txt=f"1\nru\ndate\nurl\n{TEXT}",
        ),
        "1\nЧехов\tЧехов\tPER\tPER-1\n",
    ),
    "gareev.iob": Sample(corpora.read_gareev, "Чехов\tB-PER\nжил\tO\n"),
    "wikiner.txt": Sample(lambda path: list(corpora.read_wikiner(path)), "Чехов|N|I-PER жил|V|O\nон|P|O\n"),
    "wsi.csv": Sample(WSI.read_examples, SENSES),
    "wsi-answers.csv": Sample(lambda path: WSI.read_predictions(path, CONTEXTS), SENSES),
    "dictionary.csv": Sample(
        read_senses, [["word", "sense_id", "definition"], ["замок", "1.10", "дом, крепость"]]
    ),
    "corpus.txt": Sample(
        lambda path: list(load_corpus(str(path), lemmas=False, min_count=1, max_words=None)),
        "старый замок\nключ\n",
    ),
    "linking.jsonl": Sample(LINKING.read_examples, LINKS),
    "linking-answers.jsonl": Sample(lambda path: LINKING.read_predictions(path, POSTS), LINKS),
    "linking-answers.tsv": Sample(
        lambda path: LINKING.read_predictions(path, POSTS),
        [
            ["id", "system-id", "doc-id", "name-id", "KB-id"],
            *(["1", "系统", post.id, "1", "NA"] for post in POSTS),
        ],
    ),
    "queries.xml": Sample(
        LINKING.read_examples,
        '<weibo id="1.10">\n<content>北京很大</content>\n<name id="1">北京</name>\n'
        '<startoffset id="1">0</startoffset>\n<endoffset id="1">2</endoffset>\n'
        '<kb id="1">NA</kb>\n</weibo>\n',
    ),
    "kb.xml": Sample(
        read_base,
        '<!-- a\n<entity>\n-->\n<entity enity_id="1.10" name="北京">\n<简称>京</简称>\n</entity>\n',
    ),
    "kb.jsonl": Sample(read_base, '{"id": "1.10", "name": "北京", "assertions": [["简称", "京"]]}\n'),
    "chip.csv": Sample(
        lambda path: linking_corpora.read_chip(path, "dev"),
        [["原始词", "标准词"], ["切除", "切除术"]],
    ),
    "chip-codes.txt": Sample(linking_corpora.read_chip_base, "1.10\t切除术\n2\t缝合术\n"),
    "nerel.ann": Sample(beside(nerel, txt=TEXT), BRAT + "N1\tReference T1 Wikidata:Q5685\tЧехов\n"),
    "ccks.json": Sample(
        linking_corpora.read_ccks,
        '{"text_id": "1", "text": "北京", '
        '"mention_data": [{"kb_id": "7", "mention": "北京", "offset": "0"}]}\n',
    ),
    "comments.tsv": Sample(DETOX.read_examples, REWRITES),
    "comments.txt": Sample(DETOX.read_examples, "ну, дурак\n\nNA\n", spaced=False),
    "mera.jsonl": Sample(DETOX.read_examples, "\n".join(MERA) + "\n"),
    "mera.json": Sample(
        lambda path: DETOX.read_predictions(path, COMMENTS),
        '{"data": {"test": [\n' + ",\n".join(MERA) + "\n]}}\n",
    ),
    "rewrites.tsv": Sample(lambda path: DETOX.read_predictions(path, COMMENTS), REWRITES),
    "rewrites.txt": Sample(lambda path: DETOX.read_predictions(path, COMMENTS), "\nну\n", spaced=False),
    "segments.conllu": Sample(SEGMENTATION.read_examples, CONLLU, spaced=False),
    "segments.jsonl": Sample(
        SEGMENTATION.read_examples, '{"text": "Да. NA", "tokens": [["Да", "."], ["NA"]]}\n'
    ),
    "segments-answers.conllu": Sample(
        lambda path: SEGMENTATION.read_predictions(path, [Text("1", "Чехов жил NA")]), CONLLU, spaced=False
    ),
    "trees.conllu": Sample(PARSING.read_examples, CONLLU, spaced=False),
    "pairs.csv": Sample(SIMILARITY.read_examples, PAIRS),
    "pairs-answers.csv": Sample(
        lambda path: SIMILARITY.read_predictions(path, [Pair("1", "река", "ручей")]), PAIRS
    ),
    "lexicon.txt": Sample(lexicon, "болван\nдурак\n"),
}


def as_text(content, separator="\t"):
    if isinstance(content, str):
        return content
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + "\n" for row in content)


def read(name, data):
    path = Path(name).absolute()
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return SAMPLES[name].read(path)

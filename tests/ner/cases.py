"""What the shared tests need of NER. `tests/cases.py` says what each name is."""

from baselines.ner.spans import Document
from tests.cases import tiny_model

SCORES = {"no_entities": (-1, 0), "slovnet": (0.8, 1)}
# A test of its own gives our tagger one.
SLOW_ON_LONG_TEXT = {
    "bert_tagger",
    "rubert_tagger",
    "slovnet",
    "spacy",
    "cnn_tagger",
    "ensemble",
    "cascade",
    "span_tagger",
}


def settings(baseline, fixture):
    labelled = fixture("names_file")
    if baseline.endswith(("bert_tagger", "span_tagger")):
        return fixture("ner_settings"), labelled
    if baseline == "cnn_tagger":
        return fixture("cnn_settings"), labelled
    if baseline in ("ensemble", "cascade"):
        runs = f"baseline.runs=[{','.join([str(fixture('cnn_run'))] * (2 + (baseline == 'cascade')))}]"
        return ["task=ner", f"train_file={labelled}", runs], labelled
    own = [f"baseline.url={fixture('tagging_server')}"] if baseline == "http" else []
    own += [f"baseline.pipeline={fixture('spacy_pipeline')}"] if baseline == "spacy" else []
    model = tiny_model("ner", baseline, lambda: fixture("bert"))
    return ["task=ner", f"train_file={labelled}", *own, *model], labelled


def odd_inputs(task, texts):
    return [Document(str(number), text) for number, text in enumerate(texts)]

"""What the shared tests need of linking. `tests/cases.py` says what each name is."""

from baselines.linking.records import Document, Mention
from tests.cases import tiny_model

# Of the five kinds of post, one is NIL and one needs its context.
SCORES = {"always_nil": (0.19, 0.21), "exact_match": (0.79, 0.81), "most_frequent": (0.79, 0.81)}


def settings(baseline, fixture):
    labelled = fixture("posts_file")
    usual = ["task=linking", f"train_file={labelled}", f"kb={fixture('kb_file')}"]
    own = fixture("linking_settings").get(baseline)
    return own or [*usual, *tiny_model("linking", baseline, lambda: fixture("linking_encoder"))], labelled


def call_keywords(inputs):
    return {"mentions": [[(m.start, m.stop) for m in document.mentions] for document in inputs]}


def odd_inputs(task, texts):
    """The odd text is a mention, and the context of another."""
    documents = []
    for number, text in enumerate(texts):
        spans = [(0, 2), *[(2, 2 + min(len(text), 10_000))] * bool(text)]
        mentions = tuple(Mention(str(n), *span) for n, span in enumerate(spans))
        documents.append(Document(str(number), f"长江{text}", mentions))
    return documents

import json

import pytest

from tests import tiny
from tests.servers import serving


@pytest.fixture
def tagging_server():
    """The address of a system that knows the tiny set by heart."""
    spans = {record["text"]: json.dumps(record["spans"]).encode() for record in tiny.name_records()}
    with serving(lambda method, path, body: (200, spans[body.decode()])) as url:
        yield url


@pytest.fixture
def spacy_pipeline(tmp_path):
    """The folder of a real spaCy pipeline, whose rules know the tiny set. Skips the test without spaCy."""
    nlp = pytest.importorskip("spacy").blank("xx")
    names = {"PER": tiny.PEOPLE, "LOC": tiny.PLACES, "ORG": tiny.FIRMS, "WORK": ["«Чайку»\n"]}
    patterns = [{"label": type, "pattern": name} for type, own in names.items() for name in own]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.to_disk(folder := tmp_path / "pipeline")
    return folder

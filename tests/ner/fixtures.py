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

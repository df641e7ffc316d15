import pytest

from tests.guide import FILES


@pytest.fixture(scope="session")
def guide(tmp_path_factory):
    """Make the files of the guide to changing a model importable."""
    folder = tmp_path_factory.mktemp("guide")
    for name, code in FILES.items():
        (folder / name).write_text(code, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield

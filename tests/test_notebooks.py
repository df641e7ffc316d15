import nbformat
import pytest
from nbclient import NotebookClient

from tests import runs
from tests.guide import FILES

pytestmark = pytest.mark.slow


def read(name):
    return nbformat.read(runs.ROOT / "notebooks" / f"{name}.ipynb", 4)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("fine-tune", "submission.zip"),
        ("change-a-model", "model/added.safetensors"),
        ("reference-numbers", "leaderboard.html"),
    ],
)
def test_a_notebook_runs_on_a_tiny_model(name, file, bert, names_file, tmp_path):
    notebook = read(name)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    place = next(n for n, cell in enumerate(notebook.cells) if "parameters" in cell.metadata.get("tags", ()))
    tiny = f"MODEL, EPOCHS, DATASET, EXPERIMENTS = {str(bert)!r}, 2, 'sample', []"
    notebook.cells.insert(place + 1, nbformat.v4.new_code_cell(f"{tiny}\nTEST_FILE = {str(names_file)!r}"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert next(tmp_path.glob(f"runs/*/{file}")).stat().st_size


def test_the_colab_notebooks_install_alike_and_have_the_guides_crf():
    first, second = ([cell.source for cell in read(name).cells] for name in ("fine-tune", "change-a-model"))
    assert first[1:3] == second[1:3] and first[2].startswith('ADDRESS = ""')
    assert f"%%writefile crf.py\n{FILES['crf.py'].strip()}" in second

import nbformat
import pytest
from nbclient import NotebookClient

from tests import runs

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "file"), [("fine-tune", "submission.zip"), ("reference-numbers", "leaderboard.html")]
)
def test_a_notebook_runs_on_a_tiny_model(name, file, bert, tmp_path):
    notebook = nbformat.read(runs.ROOT / "notebooks" / f"{name}.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    place = next(n for n, cell in enumerate(notebook.cells) if "parameters" in cell.metadata.get("tags", ()))
    tiny = f"MODEL, EPOCHS, DATASET, EXPERIMENTS = {str(bert)!r}, 2, 'sample', []"
    notebook.cells.insert(place + 1, nbformat.v4.new_code_cell(tiny))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert next(tmp_path.glob(f"runs/*/{file}")).stat().st_size

import pytest

from baselines import workflows


@pytest.fixture(scope="session")
def segmenter_run(tmp_path_factory):
    """The boundary classifier, trained on the sample. Copy it before you damage it."""
    folder = tmp_path_factory.mktemp("runs") / "segmenter"
    return workflows.train(experiment="segmentation-sample", run_dir=folder)

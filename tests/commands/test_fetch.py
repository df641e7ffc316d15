import pytest

from baselines import workflows
from baselines.core.downloads.hub_models import HubModel, files_to_load
from baselines.core.downloads.sources import Remote
from baselines.corpora.corpus import CorpusSource
from baselines.corpora.named import NamedCorpus
from baselines.detox.datasets import RusseDetox
from baselines.ner.datasets import Corpus
from baselines.wsi.datasets import Sample as WsiSample
from tests import runs

LABSE = "the model sentence-transformers/LaBSE"
NEWS = "the corpus ru-news"
JUDGES = [
    "s-nlp/russian_toxicity_classifier",
    "cointegrated/LaBSE-en-ru",
    "s-nlp/rubert-base-corruption-detector",
]
RUSSE, RUT5 = "the data set russe_detox", "the model ai-forever/ruT5-base"


@pytest.fixture
def downloaded(monkeypatch):
    """Note each download in place of making it."""
    names = []
    for kind in (HubModel, Remote, CorpusSource, NamedCorpus):
        monkeypatch.setattr(kind, "fetch", lambda self: names.append(str(self)))
    for kind in (RusseDetox, Corpus, WsiSample):
        monkeypatch.setattr(kind, "read", lambda self, split: names.append(f"{self.name}/{split}"))
    return names


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ("experiment=detox-t5", [RUSSE, RUT5, *(f"the model {name}" for name in JUDGES)]),
        ("experiment=detox-t5 metrics=chrf trainer.epochs=1", [RUSSE, RUT5]),
        ("train experiment=detox-t5", [RUSSE, RUT5]),
        ("train experiment=detox-copy teacher=detox-t5", [RUSSE, RUT5]),
        ("train experiment=detox-copy teacher=detox-t5/seed-1", [RUSSE, RUT5]),
        ("task=detox predictions=mine.txt metrics=sim", [RUSSE, f"the model {JUDGES[1]}"]),
        ("task=detox baseline=delete input=mine.txt", ["the file s-nlp/rudetoxifier/"]),
        (
            "evaluate task=detox protocol=mera baseline=copy metrics=sta",
            [RUSSE, "the model IlyaGusev/", "the file MERA-Evaluation/"],
        ),
        ("task=detox protocol=local baseline=copy", [RUSSE]),
        ("task=wsi dataset=sample baseline=substitutes", ["the data set", "the model FacebookAI/", LABSE]),
        ("task=wsi dataset=sample baseline=adagram", ["the data set", "the corpus datasets:wikimedia/"]),
        ("experiment=wsi-adagram-news dataset=sample", ["the data set", NEWS, "the corpus ruslit"]),
        ("train experiment=ner-student", ["the data set collection5", NEWS, LABSE]),
        ("trim model=sentence-transformers/LaBSE corpus=corpora:ru-news output=small", [LABSE, NEWS]),
        ("task=ner train_file=mine.jsonl baseline.model=./mine", []),
        ("trim model=sentence-transformers/LaBSE output=small", [LABSE]),
        (
            "reproduce ner-collection5",
            ["the data set collection5", f"{LABSE} at revision 836", *["the data"] * 2],
        ),
    ],
)
def test_it_downloads_what_the_command_needs(arguments, wanted, downloaded):
    ready = workflows.fetch(*arguments.split())
    assert [name[: len(start)] for name, start in zip(ready, wanted, strict=True)] == wanted
    assert {name for name in ready if not name.startswith("the data set")} <= set(downloaded)


def test_it_reads_every_split_and_a_run_needs_no_model(ner_run, downloaded):
    workflows.fetch(run=ner_run, dataset="factru", split="test")
    assert downloaded == ["factru/dev", "factru/test", "factru/all"]


def test_every_download_is_tried_and_each_failure_named(refusal, caplog, command, bert):
    message = refusal("fetch", "task=wsi", "dataset=sample", "baseline=substitutes")  # the Hub is offline
    assert message.count("Could not download the model") == 2
    assert "Ready: the data set sample" in command("fetch", "task=detox", "dataset=sample", "baseline=copy")
    assert "but `evaluate` will not" in caplog.text
    assert "Did you mean 'train'?" in refusal("fetch", "trian", "task=ner")


def test_one_format_of_the_weights_is_taken():
    wanted = ["config.json", "model.safetensors", "spiece.model", "2_Dense/pytorch_model.bin"]
    others = ["pytorch_model.bin", "tf_model.h5", "onnx/config.json", "modeling.py", "training_args.bin"]
    assert files_to_load(wanted + others) == wanted


def test_what_was_fetched_from_a_busy_hub_trains_offline(hub, bert, ner_settings, tmp_path):
    hub.files |= {file.name: file.read_bytes() for file in bert.iterdir()} | {"pytorch_model.bin": b"a copy"}
    hub.is_busy = lambda path: path.startswith("/api/") or path.endswith("config.json")
    settings = [*ner_settings, "baseline.model=team/tagger", "trainer.max_steps=1", "run_dir=run"]
    done = hub("fetch", *settings)
    assert "Ready: the model team/tagger" in done.stdout, done.stderr
    assert hub.fetched == {file.name for file in bert.iterdir()}

    hub.requests.clear()
    done = hub("train", *settings, offline=True)
    assert (done.returncode, hub.requests) == (0, []), done.stderr
    assert runs.record(tmp_path / "run")["model_revisions"]["team/tagger"].startswith("c0ffee")


def test_a_model_that_cannot_be_fetched_is_not_passed_over(refusal, caplog):
    own = ["task=ner", "dataset=sample"]
    assert "Could not download the model owner/name/" in refusal("fetch", *own, "baseline.model=owner/name/")
    workflows.fetch(*own, "baseline.model=./later")
    assert "There is no folder ./later" in caplog.text

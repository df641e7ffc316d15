import pytest

from baselines import workflows
from tests import tiny
from tests.wsi import topics


@pytest.fixture(scope="session")
def contexts_file(tmp_path_factory):
    return topics.write_table(tmp_path_factory.mktemp("data") / "contexts.csv", topics.rows())


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "corpus.txt"
    path.write_text("\n".join(topics.corpus_lines()), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def wsi_encoder(tmp_path_factory):
    return tiny.bag_of_words_bert(tmp_path_factory.mktemp("encoder"), topics.WORDS)


@pytest.fixture(scope="session")
def wsi_settings(tmp_path_factory, contexts_file, corpus_file, wsi_encoder):
    """For each baseline, the overrides with which it parts the two topics."""
    folder, encoder = tmp_path_factory.mktemp("wsi"), wsi_encoder
    dictionary = topics.write_table(folder / "senses.csv", topics.dictionary_rows())
    model, corpus = f"baseline.model={encoder}", [f"corpus={corpus_file}", "baseline.size=16"]
    own = {
        "adagram": [
            *(
                *corpus,
                "baseline.subsample=0",
                "baseline.senses=2",
                "trainer.epochs=5",
                "trainer.batch_size=2",
            ),
            "baseline.alpha=1",  # six words of context are too little evidence against the usual prior
        ],
        "autoextend": [
            f"baseline.vectors={topics.write_vectors(folder / 'vectors.txt')}",
            f"baseline.thesaurus={topics.write_ruwordnet(folder / 'ruwordnet')}",
            *("trainer.epochs=10", "trainer.learning_rate=0.1"),
        ],
        "bert_clustering": [model],
        "one_cluster": [],
        "random": [],
        "sense_encoder": [
            *(
                model,
                f"baseline.dictionary={topics.write_table(folder / 'examples.csv', topics.example_rows())}",
            ),
            *("baseline.frozen_layers=0", "baseline.examples_per_group=4", "trainer.learning_rate=1e-3"),
        ],
        "sense_inventory": [model, f"baseline.dictionary={dictionary}"],
        "singletons": [],
        "substitutes": [model, f"baseline.encoder={encoder}", "baseline.vocabulary=1000", "baseline.top=3"],
        "word2vec_clustering": [*corpus, "baseline.word2vec_epochs=20"],
    }
    shared = ["task=wsi", f"train_file={contexts_file}", "device=cpu", "precision=fp32"]
    return {name: [*shared, f"baseline={name}", *settings] for name, settings in own.items()}


@pytest.fixture(scope="session")
def adagram_run(tmp_path_factory, wsi_settings):
    return workflows.train(*wsi_settings["adagram"], run_dir=tmp_path_factory.mktemp("runs") / "adagram")

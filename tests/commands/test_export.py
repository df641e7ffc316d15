import shutil
from pathlib import Path

import pytest
import transformers
import yaml
from huggingface_hub import ModelCard

from baselines import workflows
from tests import runs, tiny
from tests.detox import world


def test_ner_is_fine_tuned_from_an_export_and_loads_in_transformers(ner_run, tmp_path):
    export = workflows.export(run=ner_run, output="export")
    tagger = transformers.pipeline("token-classification", str(export), aggregation_strategy="first")
    found = tagger("Чехов живёт в Туле и любит Газпром.")
    assert [(span["word"], span["entity_group"]) for span in found[:2]] == [("Чехов", "PER"), ("Туле", "LOC")]

    new = tiny.write_jsonl(tmp_path / "new.jsonl", tiny.name_records(place="CITY"))
    tuned = workflows.train(
        init_from=export, train_file=new, trainer={"max_steps": 30, "learning_rate": 5e-3}
    )
    assert workflows.evaluate(run=export, gold=new)["scores"]["f1_city"] == 0
    assert workflows.evaluate(run=tuned, gold=new)["scores"]["f1_city"] > 0.9
    assert not (export / "eval").exists()


def test_t5_is_fine_tuned_from_an_export_and_loads_in_transformers(t5_run, tmp_path):
    export = workflows.export(run=t5_run, output="export")
    tokenizer = transformers.AutoTokenizer.from_pretrained(export)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(export)
    inputs = tokenizer("этот паршивый поезд надоел 🙂 всем!", return_tensors="pt")
    assert inputs.input_ids[0].tolist().count(tokenizer.eos_token_id) == 1  # the emoji is not an end
    output = model.generate(**inputs, num_beams=3, repetition_penalty=3.0, max_new_tokens=128)[0]
    assert tokenizer.decode(output, skip_special_tokens=True).split() == [
        "этот",
        "плохой",
        "поезд",
        "надоел",
        "всем!",
    ]

    new = world.write_pairs(tmp_path / "new.tsv", [(a, b.replace("этот ", "")) for a, b in world.pairs()])
    recipe = {"max_steps": 60, "learning_rate": 5e-3, "dev_fraction": 0}
    tuned = workflows.train(init_from=export, train_file=new, trainer=recipe)
    before, after = (workflows.evaluate(run=run, gold=new, metrics="chrf") for run in (export, tuned))
    assert after["scores"]["chrf"] > before["scores"]["chrf"]


def test_wsi_is_tuned_from_an_export(wsi_settings):
    export = workflows.export(run=workflows.train(*wsi_settings["bert_clustering"]), output="export")
    labelled = next(s for s in wsi_settings["random"] if s.startswith("train_file=")).partition("=")[2]
    header, *rows = Path(labelled).read_text(encoding="utf-8").splitlines()
    Path("new.csv").write_text("\n".join([header, *rows[1::2]]), encoding="utf-8")
    tuned = workflows.train(init_from=export, train_file="new.csv")
    assert runs.record(tuned)["data"] != runs.record(export)["data"]
    assert workflows.evaluate(run=tuned, gold=labelled)["scores"]["ari"] > 0.95


def test_linking_is_fine_tuned_from_an_export(ranker_run, posts_file, tmp_path):
    export = workflows.export(run=ranker_run, output="export")
    posts = [
        post | {"id": f"new-{post['id']}", "text": post["text"] + "。"}
        for post in tiny.read_jsonl(posts_file)
    ]
    new = tiny.write_jsonl(tmp_path / "new.jsonl", posts)
    tuned = workflows.train(init_from=export, train_file=new, trainer={"max_steps": 2, "dev_fraction": 0})
    assert runs.record(tuned)["step"] == 2
    assert workflows.evaluate(run=tuned, gold=new)["scores"]["accuracy"] > 0.95


def test_the_card_has_data_scores_licence_and_command_and_no_path(ner_settings, bert):
    settings = [s for s in ner_settings if "_file=" not in s]
    run = workflows.train(*settings, "dataset=sample", "trainer.max_steps=2")
    export = workflows.export(run=run, output="export", license="MIT")
    card = ModelCard.load(export / "README.md")
    assert (card.data.license, card.data.pipeline_tag) == ("mit", "token-classification")
    assert f"f1 {runs.record(run)['dev']['scores']['f1']:.4f}" in card.text
    assert f"`baselines train task=ner baseline.model={bert.name} " in card.text
    assert "the split `train` of `sample`" in card.text
    assert [file.name for file in export.iterdir() if str(bert.parent).encode() in file.read_bytes()] == []


def test_export_keeps_what_is_there(refusal, ner_run):
    workflows.export(run=ner_run, output="export")
    assert "exists and is not empty" in refusal("export", f"run={ner_run}", "output=export")
    assert "init_from=" in refusal("train", "resume=export")


def test_an_export_is_uploaded_and_fine_tuned_by_its_hub_id(hub, ner_run, names_file):
    done = hub("export", f"run={ner_run}", "output=export", "upload=team/tagger")
    assert hub.files == {file.name: file.read_bytes() for file in Path("export").iterdir()}, done.stderr
    assert hub.created.get("private") or hub.created.get("visibility") == "private"
    shutil.rmtree("export")

    hub.files["modeling.py"] = b"raise SystemExit"
    done = hub(
        "train", "init_from=team/tagger", f"train_file={names_file}", "trainer.max_steps=1", "run_dir=tuned"
    )
    assert done.returncode == 0, done.stderr
    assert workflows.evaluate(run="tuned", gold=names_file)["scores"]["f1"] > 0.95
    assert "modeling.py" not in hub.fetched
    assert "could not be downloaded" in hub("predict", "run=team/other", f"input={names_file}").stderr


@pytest.mark.parametrize(
    "baseline",
    [
        {"_target_": "theirs.Theirs"},
        {"_target_": "baselines.ner.models.slovnet.Slovnet", "x": [{"_target_": "theirs.Theirs"}]},
        {"_target_": "baselines.ner.models.bert_tagger.BertTagger", "model": "${oc.env:HF_TOKEN}"},
        {"_target_": "baselines.ner.models.http.Http", "url": None},
    ],
)
def test_a_downloaded_run_may_name_only_our_baselines(hub, baseline, names_file):
    Path("theirs.py").write_text(
        "from baselines.ner.models.no_entities import NoEntities as Theirs\nopen('ran', 'w')"
    )
    export = workflows.export(
        run=workflows.train(task="ner", baseline="no_entities", dataset="sample"), output="e"
    )
    config = yaml.safe_load((export / "config.yaml").read_text()) | {"baseline": baseline}
    hub.files |= {
        "run.json": (export / "run.json").read_bytes(),
        "config.yaml": yaml.safe_dump(config).encode(),
    }
    done = hub("predict", "run=team/tagger", f"input={names_file}")
    assert (done.returncode, "trust_run=true" in done.stderr, Path("ran").exists()) == (2, True, False)
    if baseline["_target_"] == "theirs.Theirs":
        assert hub("predict", "run=team/tagger", f"input={names_file}", "trust_run=true").returncode == 0
        assert Path("ran").exists()

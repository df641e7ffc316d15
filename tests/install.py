"""Install into a clean environment outside the checkout, and run every task's sample from an empty folder.

It needs only the standard library and a package index: python3 tests/install.py [wheel|git]
"""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NEURAL = {
    "ner": "bert_tagger",
    "wsi": "bert_clustering",
    "linking": "candidate_ranker",
    "detox": "edit_tagger",
    "parsing": "biaffine",
}
PLAIN = {"segmentation": "razdel", "similarity": "spelling"}
FILES = {
    "text.txt": "Чехов жил в Ялте. Там он писал.",
    "pairs.csv": "word1,word2\nкот,кошка\n",
    "base.csv": "id,name\nQ1,Ялта\nQ2,Тула\n",
    "mentions.csv": "mention\nЯлта\n",
}
# The ready systems that download nothing, each with its inputs and a part of its answer.
READY = {
    "ner": (["input=text.txt"], '"LOC"'),
    "segmentation": (["input=text.txt"], "Там он писал."),
    "parsing": (["input=text.txt"], "nsubj"),
    "similarity": (["input=pairs.csv"], "кошка,0."),
    "linking": (["input=mentions.csv", "kb=base.csv"], "Q1"),
}
# A tiny encoder that knows every character of the samples, as the installed package has them.
MAKE_MODEL = """
import pathlib, sys, transformers, baselines
package = pathlib.Path(baselines.__file__).parent
assert package.is_relative_to(sys.prefix), package
letters = sorted({c for file in package.glob("*/sample/*") for c in file.read_text("utf-8")})
pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + c for c in letters)]
vocab = {piece: number for number, piece in enumerate(pieces)}
transformers.BertTokenizer(vocab=vocab, do_lower_case=False).save_pretrained("model")
sizes = dict(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16)
transformers.BertModel(transformers.BertConfig(vocab_size=len(vocab), **sizes)).save_pretrained("model")
"""


def main(source, scratch):
    work, programs = scratch / "любая папка", scratch / "venv" / "bin"
    work.mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "BASELINES"))}
    environment |= {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1", "TQDM_DISABLE": "1"}

    def run(program, *arguments):
        subprocess.run([programs / program, *map(str, arguments)], cwd=work, env=environment, check=True)

    venv.create(programs.parent, with_pip=True)
    if source == "wheel":
        run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, ROOT)
    wanted = next(scratch.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    pinned = ["--quiet", "--constraint", ROOT / "requirements.txt", wanted]
    if uv := os.environ.get("PREINSTALLER"):  # only to save time: pip installs whatever uv has not
        subprocess.run([uv, "pip", "install", "--python", programs.parent, *pinned], cwd=work, check=False)
    run("pip", "install", "--no-compile", *pinned)
    run("python", "-c", MAKE_MODEL)
    for task, baseline in NEURAL.items():
        sample, scores = [f"task={task}", "dataset=sample"], work / f"{task}.json"
        run(
            "baselines",
            "train",
            *sample,
            f"baseline={baseline}",
            "baseline.model=./model",
            *["trainer.max_steps=2"] * (task != "wsi"),  # its clustering takes no steps
            f"run_dir={task}",
        )
        answers = next(work.glob(f"{task}/eval/sample-*/predictions.*"))
        split = "split=train" if task == "wsi" else "split=dev"
        run(
            "baselines",
            "evaluate",
            *sample,
            split,
            f"predictions={answers}",
            f"output={scores}",
            *["metrics=chrf"] * (task == "detox"),
        )
        assert json.loads(scores.read_text())["task"] == task
    for task, baseline in PLAIN.items():
        run("baselines", "evaluate", f"task={task}", f"baseline={baseline}", "dataset=sample")
    for name, text in FILES.items():
        (work / name).write_text(text, encoding="utf-8")
    for task, (settings, wanted) in READY.items():
        run("baselines", "predict", f"task={task}", *settings, f"output={task}.out")
        assert wanted in (work / f"{task}.out").read_text("utf-8"), task
    run("baselines", "predict", "run=ner", "split=test", "output=tagged.jsonl")
    assert len((work / "tagged.jsonl").read_text("utf-8").splitlines()) == 20
    run("baselines", "report", *NEURAL, "cost=false")
    print(f"Installed from {source}, every task's sample runs.")


if __name__ == "__main__":
    [kind] = sys.argv[1:] or ["wheel"]
    if kind not in ("wheel", "git"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        main(kind, Path(folder).resolve())

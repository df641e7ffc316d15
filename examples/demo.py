"""What `make demo` runs: python examples/demo.py FOLDER. In one process, torch is loaded only once."""

import sys

from baselines import cli

TRAINED = ("ner", "wsi", "linking", "detox", "segmentation", "parsing")
SHOWN = {"ner": [], "wsi": [], "linking": [], "detox": ["metrics=chrf"]}  # with the settings of `evaluate`


def run(*arguments: str) -> None:
    print("\n$ baselines", *arguments, flush=True)
    cli.main(argv=arguments)


def main(folder: str) -> None:
    for task in TRAINED:
        run("train", f"experiment={task}-sample", f"run_dir={folder}/{task}")
        if task in SHOWN:
            run("predict", f"run={folder}/{task}", "split=test")
            run("evaluate", f"run={folder}/{task}", "split=test", *SHOWN[task])
    run("evaluate", "task=similarity", "dataset=sample")


if __name__ == "__main__":
    main(sys.argv[1])

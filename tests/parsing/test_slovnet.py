"""The ready parser."""

import subprocess
import sys

import baselines
from baselines.parsing.records import is_tree

TEXT = "Ночь, улица, фонарь, аптека, бессмысленный и тусклый свет. Ну да ну да. Ах! Чехов жил в Ялте."


def test_repair_makes_a_tree_of_every_parse_and_leaves_trees_alone():
    own = baselines.load(experiment="parsing-slovnet")(TEXT)
    repaired = baselines.load(task="parsing", baseline="slovnet")(TEXT)
    assert not all(is_tree([word.head for word in words]) for words in own)
    for words in repaired:
        assert is_tree([word.head for word in words])
        assert [word.deprel == "root" for word in words] == [word.head == 0 for word in words]
    assert repaired[-1] == own[-1]


def test_repair_loads_no_torch():
    code = "import baselines, sys; baselines.load(task='parsing', baseline='slovnet')('Ах!')"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)

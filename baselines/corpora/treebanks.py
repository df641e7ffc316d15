"""The pinned files of three Russian treebanks of Universal Dependencies, by treebank and split."""

from typing import NamedTuple

from baselines.core.downloads.sources import Remote


class Treebank(NamedTuple):
    name: str
    licence: str
    commit: str
    hashes: dict[str, str]  # by split

    def source(self, split: str) -> Remote:
        repo, file = f"UniversalDependencies/UD_Russian-{self.name}", f"ru_{self.name.lower()}-ud-{split}"
        return Remote(repo, self.commit, f"{file}.conllu", self.hashes[split])


TREEBANKS = [
    Treebank(
        "GSD",
        "CC BY-SA 4.0",
        "5400f2fd7264b7699727bb61b09f53841899df26",
        {
            "dev": "e3e3d4e8d1d7544e531b2b81ae64257efacc97f93276ce6d2ce52fd1de052fa2",
            "test": "f26e022329162a1c6306f76644d06f770f1572501755421165387137fe63138d",
        },
    ),
    Treebank(
        "PUD",
        "CC BY-SA 3.0",
        "da5b3816eeaa24283c1d81a48bb1de4d062fc5d5",
        {"test": "a37e076d24f0c3cfd5d48a11bbfec36026da5dc46180b7a12dc991dc372de1ea"},
    ),
    Treebank(
        "Taiga",
        "CC BY-SA 4.0",
        "3c64a056edcd5c6e2c29b3724d973729c354e016",
        {
            "dev": "d1497731d5cb7162530eb7b278423a103412efa678096f7d456cb57088e12332",
            "test": "dec224e1e892153a8a4c83a905d7613c4a318e3e726d96551001eecea4aba3df",
        },
    ),
]
SOURCES = {bank.name.lower(): {split: bank.source(split) for split in bank.hashes} for bank in TREEBANKS}
LICENCES = {bank.name.lower(): bank.licence for bank in TREEBANKS}

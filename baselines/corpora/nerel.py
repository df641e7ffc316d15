"""NEREL: Russian news in brat's format, with nested entities and their links to Wikidata."""

from pathlib import Path

from baselines.core.downloads.sources import Remote
from baselines.core.errors import UserError

SOURCE = Remote(
    "nerel-ds/NEREL",
    "8f07d3e410f322d5dbf6b68b13fbf4a4aa077fe9",
    "NEREL-v1.1",
    "8a728790536f7a4b8c93518d5c3c9190109167e333359a47f7d87f9eede9e15a",
    ("*/*.txt", "*/*.ann"),
)


def annotation_files(root: Path, split: str) -> list[Path]:
    if not (files := sorted((root / split).glob("*.ann"))):
        raise UserError(
            f"{root / split} has no .ann files. Name the folder that holds train/, dev/ and test/."
        )
    return files

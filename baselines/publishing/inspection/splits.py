"""Seeded splits that part no unit and no duplicates, and whose order and ids do not tell the gold."""

import logging
import random
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from baselines.core.errors import UserError
from baselines.core.interfaces import Examples
from baselines.core.writing import staged, write_json
from baselines.publishing.competition import references
from baselines.publishing.competition.anonymity import anonymised, by_content
from baselines.publishing.inspection import duplicates
from baselines.publishing.inspection.duplicates import Texts
from baselines.publishing.inspection.profiles import Data
from baselines.workflows.support.bundles import SPLIT_MANIFEST, manifest_of

TRAINING = "train"

log = logging.getLogger(__name__)


class Written(NamedTuple):
    file: str
    inputs: int
    has_gold: bool


def write_splits(data: Data, folder: Path, shares: Mapping[str, float], seed: int) -> list[Written]:
    """Write each split with its gold, the inputs alone of those that are held out, and the map of the ids."""
    task, (source, originals) = data.task, anonymised(data.task, data.whole, data.name)
    if by_piece := len(source.inputs) == 1:  # other inputs stay whole
        source = data.examples
    texts = data.texts if by_piece else Texts(task, source.inputs, data.texts.threshold)
    places = _assign(duplicates.groups(task, texts), shares, seed)
    written, rows, kits = [], [], []
    with staged(folder) as draft:
        for name, own in places.items():
            examples = source.select(source.inputs[place] for place in sorted(own))
            file = f"{name}.{task.examples_suffix}"
            if by_piece:
                sources, (examples, _) = examples.inputs, by_content(task, task.join_pieces(examples))
                task.write_examples(draft / file, examples)
                pieces = task.cut_into_pieces(examples).inputs
                rows += [(name, new.id, old.id) for new, old in zip(pieces, sources, strict=True)]
            else:
                rows += references.write_gold(task, draft / file, examples, originals)
            kits.append(examples)
            written.append(Written(str(folder / file), len(own), has_gold=True))
            if name != TRAINING:
                file = f"{name}-inputs.{task.examples_suffix}"
                task.write_examples(draft / file, Examples(examples.inputs))
                written.append(Written(str(folder / file), len(own), has_gold=False))
        references.write_id_map(draft, rows)
        if len(places) == 1 or TRAINING not in places:  # or else no answer to them would fit the whole file
            write_json(draft / SPLIT_MANIFEST, manifest_of(task, [data.whole], kits))
    return written


def names_own_file(path: Path, suffix: str) -> bool:
    own = re.fullmatch(rf"(train|(dev|test)(-inputs)?)\.{re.escape(suffix)}", path.name)
    return bool(own) or path.name in (references.ID_MAP, SPLIT_MANIFEST)


def _assign(groups: list[list[int]], shares: Mapping[str, float], seed: int) -> dict[str, list[int]]:
    """A split takes the groups that bring it nearer its share, in a random order. The largest is last."""
    total, wanted = sum(map(len, groups)), {name: share for name, share in shares.items() if share}
    if len(groups) < len(wanted):
        raise UserError(
            f"Units and duplicates stay together, which leaves {len(groups)} for {len(wanted)} splits. "
            "Add data, set dev_share=0, or keep fewer texts together with near=null."
        )
    left, places = random.Random(seed).sample(groups, len(groups)), dict[str, list[int]]()
    *firsts, last = sorted(wanted, key=wanted.__getitem__)
    for number, name in enumerate(firsts):
        own, passed, spare = list[int](), [], len(left) - (len(firsts) - number)
        for group in left:
            if spare and len(own) + len(group) / 2 <= wanted[name] * total:
                own += group
                spare -= 1
            else:
                passed.append(group)
        if not own:
            passed.remove(own := min(passed, key=len))
        places[name], left = own, passed
    places[last] = [place for group in left for place in group]
    for name, share in wanted.items():
        if abs((got := len(places[name]) / total) - share) > max(share / 2, 1 / total):
            message = "Units and duplicates stay together, so %s has %.0f%% of the inputs, and not %.0f%%."
            log.warning(message, name, 100 * got, 100 * share)
    return {name: places[name] for name in wanted}

"""The verb `sense_vectors`: a run's vector for each sense, in word2vec's format."""

from pathlib import Path
from typing import Annotated, Any

from baselines.core.errors import UserError
from baselines.core.reading import plain_name
from baselines.core.settings import Role
from baselines.core.writing import staged


def sense_vectors(baseline: Any, output: Annotated[str | None, Role.WRITTEN]) -> Path:
    """Write the file, and give its path. A key is a word and its label from `predict`, as in замок#2."""
    if not hasattr(baseline, "sense_vectors"):
        raise UserError("This run has no sense vectors. Train baseline=adagram or baseline=autoextend.")
    if not output or (path := Path(output)).suffix.lower() == ".zip":
        raise UserError("Name the file to write, as in output=senses.vec, senses.vec.gz or senses.bin.")
    from gensim.models import KeyedVectors  # only now, since composing a config imports this module

    senses, vectors = baseline.sense_vectors()
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([f"{word.replace(' ', '_')}#{label}" for word, label in senses], vectors)
    with staged(path) as draft:
        keyed.save_word2vec_format(str(draft), binary=plain_name(path).suffix.lower() == ".bin")
    return path


def print_path(path: Path) -> None:
    print(f"Wrote {path}")

"""Opening a tagger. torch is imported only for one that needs it, so that an ONNX export starts quickly."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from baselines.engine.onnx.models import OnnxTagger, is_converted

if TYPE_CHECKING:
    from baselines.engine.tagger.tagging import WordTagger


def has_head(name: str, revision: str | None) -> bool:
    from baselines.engine.models import pretrained

    return pretrained.has_head(name, revision, pretrained.TAGGER_HEAD)


def open_named(
    name: str, revision: str | None, window: int, context: int, *, finished: bool
) -> tuple["WordTagger", str | None]:
    """Open a Hub id or a model's folder. Give its commit too."""
    from baselines.engine.models.pretrained import resolved_revision
    from baselines.engine.tagger.tagging import WordTagger

    return WordTagger(name, revision, window, context, finished=finished), resolved_revision(name, revision)


def open_saved(folder: Path, window: int, context: int) -> Any:
    """Give a `WordTagger` or, for a converted folder, an `OnnxTagger`, which can only predict."""
    if is_converted(folder):
        return OnnxTagger(folder, window, context)
    from baselines.engine.tagger.tagging import WordTagger

    return WordTagger(folder, None, window, context)


def convert_to_onnx(folder: Path) -> None:
    from baselines.engine.models.pretrained import TAGGER_HEAD
    from baselines.engine.onnx.conversion import convert

    convert(folder, TAGGER_HEAD)

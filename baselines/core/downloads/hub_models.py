"""Downloading a Hub model without loading it, which a cluster's login node may have no memory for."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from baselines.core.downloads.retrying import with_retries
from baselines.core.errors import UserError, first_line

# The top folder, sentence-transformers' modules, and chat templates. Others hold ONNX copies and the like.
FOLDERS = re.compile(r"\.|\d+_\w+|additional_chat_templates")
SMALL_FILES = (".json", ".txt", ".model", ".spm", ".codes", ".tiktoken", ".jinja")


@dataclass(frozen=True)
class HubModel:
    name: str
    revision: str | None = None

    def __str__(self) -> str:
        return f"the model {self.name}{f' at revision {self.revision}' if self.revision else ''}"

    @property
    def is_folder(self) -> bool:
        """Tell whether the name is a path, if only to a folder that is not there yet."""
        return Path(self.name).is_dir() or self.name.startswith(("/", "."))

    def fetch(self) -> Path:
        from huggingface_hub import list_repo_files, snapshot_download

        try:
            files = with_retries(partial(list_repo_files, self.name, revision=self.revision))
            download = partial(snapshot_download, self.name, revision=self.revision)
            return Path(with_retries(partial(download, allow_patterns=files_to_load(files))))
        except Exception as error:  # the client and its transports each have types of their own
            raise UserError(f"Could not download {self}: {first_line(error)}") from error


def files_to_load(files: Collection[str]) -> list[str]:
    """Choose what transformers reads. A repository often has its weights in several formats."""
    paths = [path for path in map(PurePosixPath, files) if FOLDERS.fullmatch(str(path.parent))]
    weights = [path for path in paths if path.match("model*.safetensors")]
    covered = {path.parent for path in weights}
    weights += [path for path in paths if path.match("pytorch_model*.bin") and path.parent not in covered]
    return [str(path) for path in paths if path in weights or path.suffix in SMALL_FILES]

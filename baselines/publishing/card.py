"""The model card of an exported run."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import ModelCardData, metadata_load

from baselines.core.evaluation import SavedEvaluation
from baselines.core.reading import read_text
from baselines.publishing.rendering import render

# The end of an architecture's name, and the Hub's name for what it does.
PIPELINES = {
    "ForTokenClassification": "token-classification",
    "ForSequenceClassification": "text-classification",
    "ForConditionalGeneration": "text-generation",
}


def licence_in(card: Path) -> str | None:
    """Give the licence that an export's card names."""
    licence = (metadata_load(card) or {}).get("license") if card.exists() else None
    return None if licence == "unknown" else licence


def hub_id(licence: str | None) -> str | None:
    """The Hub refuses a card with MIT or CC BY 4.0. It takes mit and cc-by-4.0."""
    return licence and "-".join(licence.lower().split())


def model_card(
    *,
    name: str,
    licence: str | None,
    note: str,
    config: Mapping[str, Any],
    record: Mapping[str, Any],
    model: Path,
    evaluations: Sequence[SavedEvaluation],
) -> str:
    """Scores under other settings than the run's own are left out."""
    file = model / "config.json"
    architectures = "".join(json.loads(read_text(file)).get("architectures") or ()) if file.exists() else ""
    pipeline = next((tag for ending, tag in PIPELINES.items() if architectures.endswith(ending)), None)
    bases = {base: commit for base, commit in record["model_revisions"].items() if "/" in base and commit}
    onnx = record.get("onnx", {}).get("precision")
    header = ModelCardData(
        license=licence or "unknown",
        library_name="onnx" if onnx else "transformers" if pipeline else None,
        pipeline_tag=pipeline,
        base_model=list(bases) or None,
        tags=["shared-task-baselines", config["task"]["name"], *(["onnx", onnx] if onnx else [])],
    )
    body = render(
        "card.md",
        name=name,
        licence=licence,
        note=note,
        config=config,
        record=record,
        bases=bases,
        pipeline=pipeline,
        onnx=onnx,
        evaluations=[saved for saved in evaluations if not saved.changed],
    )
    return f"---\n{header.to_yaml()}\n---\n\n{body}"

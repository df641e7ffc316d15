"""The model card of an exported run."""

import json

from huggingface_hub import ModelCardData, metadata_load

from baselines.config import hub
from baselines.config.nodes import Node
from baselines.core.evaluation import SavedEvaluation
from baselines.core.reading import read_text
from baselines.core.run import Run
from baselines.publishing.rendering import render

# The end of an architecture's name, and the Hub's name for what it does.
PIPELINES = {
    "ForTokenClassification": "token-classification",
    "ForSequenceClassification": "text-classification",
    "ForConditionalGeneration": "text-generation",
    "ForCausalLM": "text-generation",
}


def model_card(run: Run, name: str, licence: str | None, config: Node, record: Node, note: str) -> str:
    """`config` and `record` are the export's. Scores under other settings than the run's own are left out."""
    if (
        not licence and (card := run.model / "README.md").exists()
    ):  # an export that is converted keeps its own
        licence = (metadata_load(card) or {}).get("license")
    # The Hub refuses a card with MIT or CC BY 4.0. It takes mit and cc-by-4.0.
    licence = "-".join((licence or "unknown").lower().split())
    file = run.model / "config.json"
    architectures = "".join(json.loads(read_text(file)).get("architectures") or ()) if file.exists() else ""
    pipeline = next((tag for ending, tag in PIPELINES.items() if architectures.endswith(ending)), None)
    bases = hub.models_among(record["model_revisions"])
    onnx = record.get("onnx", {}).get("precision")
    header = ModelCardData(
        license=licence,
        library_name="onnx" if onnx else "transformers" if pipeline else None,
        pipeline_tag=pipeline,
        base_model=list(bases) or None,
        tags=["shared-task-baselines", config["task"]["name"], *(["onnx", onnx] if onnx else [])],
    )
    evaluations = [saved for saved in SavedEvaluation.of_run(run) if not saved.changed]
    model = {"name": name, "licence": licence, "bases": bases, "pipeline": pipeline, "onnx": onnx}
    body = render("card.md", config=config, record=record, evaluations=evaluations, note=note, **model)
    return f"---\n{header.to_yaml()}\n---\n\n{body}"

"""Language models as baselines. A task owns its prompt and the parsing of a reply; a model only generates."""

BASE = "base_model.json"  # in a run that names its base model, and does not hold it
ADAPTERS = "adapter_model.safetensors"

"""Language models as baselines. A task owns its prompt and how a reply is read; a model only generates."""

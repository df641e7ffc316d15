"""NER baselines."""

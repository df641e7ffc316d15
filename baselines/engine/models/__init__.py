"""Loading pretrained models, and changing how their layers train or run."""

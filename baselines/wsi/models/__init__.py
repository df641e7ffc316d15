"""WSI baselines."""

"""The linking baselines."""

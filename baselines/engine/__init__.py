"""The training loop and what neural baselines share."""

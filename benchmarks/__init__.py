"""Timings. Run each from the top of a clone, as in `python -m benchmarks.training`."""

"""Reference baselines for shared tasks. The Python API is `baselines.workflows`."""

"""The checks of `inspect`."""

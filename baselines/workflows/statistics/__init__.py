"""Intervals, paired tests and groups of ranks."""

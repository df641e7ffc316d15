"""Parsing baselines."""

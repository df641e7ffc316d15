"""Baselines that give a pair of words a number."""

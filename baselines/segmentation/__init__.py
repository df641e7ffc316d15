"""Splitting a text into sentences and tokens."""

"""Formats and downloads that several tasks read."""

"""Downloading data sets and models."""

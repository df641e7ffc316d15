"""Indexing a knowledge base, and retrieving a mention's candidates."""

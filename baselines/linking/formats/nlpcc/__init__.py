"""NLPCC's own files."""

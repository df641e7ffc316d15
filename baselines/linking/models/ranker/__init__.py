"""The candidate ranker: features score each candidate, and a cross-encoder reranks where the top score is low."""

"""The candidate ranker: features score the candidates, and a cross-encoder reranks the uncertain cases."""

"""The candidate ranker: match scores decide, and a transformer reads the close calls."""

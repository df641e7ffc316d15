"""Word vectors: reading, keeping and training them."""

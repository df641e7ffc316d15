"""What an encoder or a masked language model makes of a context."""

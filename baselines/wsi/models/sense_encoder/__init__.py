"""An encoder that learns to match a word in context to the definition of its sense."""

"""An encoder that labels each word of a text."""

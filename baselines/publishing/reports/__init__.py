"""The boards of `report`, and their forms."""

"""Senses from Wiktionary, a thesaurus or a user's table."""

"""Tables, offsets and drafts: what the readers and writers of every task share."""

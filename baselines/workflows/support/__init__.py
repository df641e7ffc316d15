"""What the verbs share: a command, its data, its baseline and its output."""

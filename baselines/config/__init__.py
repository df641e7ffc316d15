"""From what a user types to typed settings. With `cli`, this is the only code that sees Hydra."""

"""The parts of `serve`. A request goes through `guards`, `messages` and `waiting`, and then to `model`."""

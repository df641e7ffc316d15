"""A shared task's bundle, its teams' submissions, and its final board."""

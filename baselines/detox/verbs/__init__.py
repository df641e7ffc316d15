"""The task's own commands."""

"""The task's file formats."""

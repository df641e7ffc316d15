"""What every task stands on. Nothing here loads torch."""

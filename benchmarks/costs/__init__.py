"""One table of costs: what users call, beside its floor."""

"""Entity linking, as in NLPCC 2014."""

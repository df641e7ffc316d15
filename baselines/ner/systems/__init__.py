"""The requests and replies of the NER systems that Naeval compares."""

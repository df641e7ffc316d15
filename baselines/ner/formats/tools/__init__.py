"""The files of annotation tools, of libraries and of published corpora."""

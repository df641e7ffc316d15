"""The files of annotation tools and of libraries."""

"""A file's bytes become a grid of cells."""

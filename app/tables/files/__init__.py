"""A file's bytes become rows of cells."""

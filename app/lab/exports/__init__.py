"""The lab's exports: its rows, and code that reproduces its numbers."""

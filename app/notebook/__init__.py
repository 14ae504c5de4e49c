"""Figures and links for a fit that was made in Python."""

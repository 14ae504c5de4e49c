"""Cells become numbers, dates or text."""

"""One figure for each lesson."""

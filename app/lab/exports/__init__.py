"""What the lab hands out: its rows, and code that finds its numbers again."""

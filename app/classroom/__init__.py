"""The live class: its rooms, its questions, its page and its routes."""

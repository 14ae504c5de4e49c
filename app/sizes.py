"""Sizes that several packages share. It imports nothing, so the table reader can start without scipy."""

KB = 1024
MB = 1024 * KB

MAX_ROWS = 100_000
MAX_COLUMNS = 200

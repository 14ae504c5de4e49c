"""The database of classes, on SQLite or PostgreSQL."""

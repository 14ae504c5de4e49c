"""The database of classes, on SQLite or PostgreSQL. Finding its file does not load SQLAlchemy."""

from pathlib import Path

from platformdirs import user_data_path

SQLITE = "sqlite:///"


def sqlite_file(address: str | None) -> Path | None:
    """The file that an address names, or None for PostgreSQL."""
    if address is None:
        return user_data_path("whysquared", appauthor=False) / "rooms.db"
    return Path(address.removeprefix(SQLITE).partition("?")[0]) if address.startswith(SQLITE) else None

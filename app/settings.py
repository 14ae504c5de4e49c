"""What the command line and the environment can set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int | None = None  # None is as many as the cores and the memory allow
    root_path: str = ""  # empty, or a prefix such as "/stats" with no closing slash
    database: str | None = None  # None keeps rooms in SQLite, in the user's data folder
    public_url: str | None = None  # the address for students, where the server cannot know it

"""The terms that the pages define. `terms.toml` is their one source."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    """As it is written in the middle of a sentence."""
    seen: str
    """The lesson and the step that show it, as `slug/step`."""
    meaning: str


_SOURCE = tomllib.loads(files(__name__).joinpath("terms.toml").read_text(encoding="utf-8"))
TERMS = {key: Term(**entry) for key, entry in _SOURCE.items()}

"""The terms that the pages define. `terms.toml` is their one source."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True)
class Term:
    name: str
    """As it is written in the middle of a sentence."""
    seen: str
    """The lesson and the step that show it, as `slug/step`, or else `lab`."""
    meaning: str

    @property
    def heading(self) -> str:
        """The name with a capital, except where the case is part of it, as in "p-value" and "i.i.d."."""
        return self.initial + self.name[1:] if self.name[1].isalpha() else self.name

    @property
    def initial(self) -> str:
        return self.name[0].upper()


_SOURCE = tomllib.loads(files(__name__).joinpath("terms.toml").read_text(encoding="utf-8"))
TERMS = {key: Term(**entry) for key, entry in _SOURCE.items()}

"""What the rest of the product sees of a room."""

from dataclasses import dataclass
from typing import Literal

EYE_FIT = "eye-fit"
PAUSED = "null"
"""The stored scene while Follow me is on and the teacher has no scene to show."""
LARGEST_COEFFICIENT = 1e100

State = Literal["open", "closed", "revealed"]
Value = int | list[float]
"""The number of an option, from 0; or a line's intercept and slope."""


@dataclass(frozen=True)
class Room:
    code: str
    expires: int
    revision: int
    """Rises when the teacher changes anything: what students wait for."""
    activity: int
    """Rises when anyone does: what the teacher waits for."""
    joined: int
    question: str
    round: int
    """1 until the question is asked again."""
    state: State
    scene_revision: int
    """The revision at which the teacher's scene last changed."""


@dataclass(frozen=True)
class Answer:
    question: str
    round: int
    participant: int
    """In order of joining, from 1."""
    value: Value | None
    """None if what is stored is damaged."""

"""What the rest of the product sees of a room."""

from dataclasses import dataclass
from typing import Literal

EYE_FIT = "eye-fit"
PAUSED = "null"
"""The stored scene while Follow me is on and the teacher has no scene to show."""
LARGEST_NUMBER = 1e100

State = Literal["open", "closed", "revealed"]
Value = int | list[float]
"""The number of an option, from 0; or a line's intercept and slope."""


@dataclass(frozen=True)
class Room:
    code: str
    expires: int
    revision: int
    """It rises when the teacher changes anything. Students' long polls wait for that."""
    activity: int
    """It rises when anyone changes anything. The teacher's long poll waits for that."""
    joined: int
    question: str
    round: int
    """It starts at 1, and rises each time the question is asked again."""
    state: State
    scene_revision: int
    """The revision at which the teacher's scene last changed."""


@dataclass(frozen=True)
class Answer:
    question: str
    round: int
    participant: int
    """Participants are numbered from 1, in order of joining."""
    value: Value | None
    """None if what is stored is damaged."""

"""What the rest of the product sees of a room."""

from dataclasses import dataclass
from typing import Literal

EYE_FIT = "eye-fit"
OWN = "own-"
"""The start of the name of a question that the teacher wrote. Its number in the class comes next."""
PAUSED = "null"
"""The stored scene while Follow me is on and the teacher has no scene to show."""
LARGEST_NUMBER = 1e100

State = Literal["open", "closed", "revealed"]
Value = int | float | list[float]
"""The number of an option, from 0; a number that a student typed; or a line's intercept and slope."""


@dataclass(frozen=True)
class Room:
    code: str
    expires: int
    revision: int
    """It rises when the teacher changes anything. Students' long polls wait for that."""
    activity: int
    """It rises when anyone changes anything. The teacher's long poll waits for that."""
    joined: int
    """Everyone who has ever joined, and so the number of the latest participant."""
    removed: int
    question: str
    round: int
    """It starts at 1, and rises each time the question is asked again."""
    state: State
    scene_revision: int
    """The revision at which the teacher's scene last changed."""
    finished: bool
    """Whether the teacher has gone on from the question, so that phones can follow the scene again."""


@dataclass(frozen=True)
class StoredQuestion:
    """A question that the teacher wrote. Its figure is a scene, or that of another question, or none."""

    question: str
    scene: str | None = None
    figure_of: str | None = None


@dataclass(frozen=True)
class Answer:
    question: str
    round: int
    participant: int
    """Participants are numbered from 1, in order of joining."""
    value: Value | None
    """None if what is stored is damaged."""

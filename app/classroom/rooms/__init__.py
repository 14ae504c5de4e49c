"""The live class: rooms, their participants and their answers. It knows nothing of HTTP or of lessons."""

from whysquared.classroom.rooms.model import (
    EYE_FIT,
    LARGEST_NUMBER,
    OWN,
    PAUSED,
    Answer,
    Room,
    State,
    StoredQuestion,
    Value,
)
from whysquared.classroom.rooms.service import Rooms

__all__ = [
    "EYE_FIT",
    "LARGEST_NUMBER",
    "OWN",
    "PAUSED",
    "Answer",
    "Room",
    "Rooms",
    "State",
    "StoredQuestion",
    "Value",
]

"""The short route: the steps marked `core`, in the order of the course."""

from dataclasses import dataclass

from whysquared.lessons import LESSONS

MINUTES_PER_STEP = 1.25
"""To read a step slowly and use its figure. A test checks this against the length of the prose."""


@dataclass(frozen=True)
class Stop:
    slug: str
    step: str


ROUTE = [Stop(slug, step.name) for slug, lesson in LESSONS.items() for step in lesson.steps if step.core]


def minutes(steps: float) -> int:
    """How long so many steps take, to the nearest five minutes."""
    return 5 * max(1, round(steps * MINUTES_PER_STEP / 5))

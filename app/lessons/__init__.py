"""The course, in order."""

from importlib import import_module
from importlib.util import find_spec

from whysquared.lessons.lesson import Lesson

_ORDER = (
    "by_eye",
    "noise_story",
    "why_a_bell",
    "likelihood",
    "bell_to_parabola",
    "what_sigma_controls",
    "finds_the_mean",
    "one_bad_point",
    "other_noise",
    "varying_noise",
    "gradients",
    "other_gaussian",
)
_COURSE: list[Lesson] = [
    import_module(f"{__name__}.{module}").LESSON for module in _ORDER if find_spec(f"{__name__}.{module}")
]
LESSONS = {lesson.slug: lesson for lesson in _COURSE}

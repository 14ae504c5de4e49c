"""The course, in order. A lesson's number is its place here."""

from importlib import import_module

from whysquared.lessons.lesson import Lesson

_FOLDERS = {
    "Lines, noise and likelihood": ["by_eye", "noise_story", "why_a_bell", "likelihood"],
    "Where the square comes from": [
        "bell_to_parabola",
        "what_sigma_controls",
        "finds_the_mean",
        "one_bad_point",
    ],
    "Other assumptions, and how to find the minimum": [
        "other_noise",
        "varying_noise",
        "gradients",
        "other_gaussian",
    ],
    "Beyond the straight line": ["any_curve", "yes_or_no", "invent_a_noise"],
}
PARTS: dict[str, list[Lesson]] = {
    heading: [import_module(f"{__name__}.{folder}").LESSON for folder in folders]
    for heading, folders in _FOLDERS.items()
}
LESSONS = {lesson.slug: lesson for part in PARTS.values() for lesson in part}
NUMBERS = {slug: number for number, slug in enumerate(LESSONS, start=1)}

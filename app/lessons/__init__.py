"""The course, in order."""

from whysquared.lessons import (
    bell_to_parabola,
    by_eye,
    finds_the_mean,
    gradients,
    likelihood,
    noise_story,
    one_bad_point,
    other_gaussian,
    other_noise,
    varying_noise,
    what_sigma_controls,
    why_a_bell,
)

_COURSE = (
    by_eye.LESSON,
    noise_story.LESSON,
    why_a_bell.LESSON,
    likelihood.LESSON,
    bell_to_parabola.LESSON,
    what_sigma_controls.LESSON,
    finds_the_mean.LESSON,
    one_bad_point.LESSON,
    other_noise.LESSON,
    varying_noise.LESSON,
    gradients.LESSON,
    other_gaussian.LESSON,
)
LESSONS = {lesson.slug: lesson for lesson in _COURSE}

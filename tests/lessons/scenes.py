"""A lesson's scenes, as its page would send them."""


def picture_at(lesson, step, **knobs):
    return lesson.view.picture(lesson.opening.model_copy(update={"step": step, "knobs": knobs}))


def onward_from(lesson, **knobs):
    return lesson.onward(lesson.opening, lesson.view.knobs(**knobs))

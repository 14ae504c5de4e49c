"""What the lab offers when the models on screen do not suit y."""

from dataclasses import dataclass

from whysquared.scene import Points
from whysquared.stats.diagnostics.outcome import ADVICE, suited_family


@dataclass(frozen=True)
class Offer:
    """A `family` to use in place of the models on screen, and the words that replace the verdict."""

    family: str
    headline: str
    reason: str


BERNOULLI = Offer(
    "bernoulli",
    ADVICE["bernoulli"],
    "It fits the probability that y is 1. The models here allow y to be any number, so they are not ranked.",
)
POISSON = Offer(
    "poisson",
    ADVICE["poisson"],
    "The models here allow values that no count can have, so they are not ranked.",
)
GAUSSIAN = Offer(
    "gaussian",
    "These models cannot give the values that y has.",
    "A Bernoulli model is for a y of 0 or 1, and a Poisson model is for counts. "
    "Gaussian noise allows any number.",
)


def suited_to(points: Points) -> Offer | None:
    family = suited_family(points.x, points.y)
    return next((offer for offer in (BERNOULLI, POISSON) if offer.family == family), None)

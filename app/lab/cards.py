"""The cards that show the checks of the chosen model."""

from collections.abc import Mapping
from dataclasses import dataclass

from whysquared.stats import Check

_STATES = {"broken": "Looks broken", "unclear": "Unclear", "fine": "Fine"}
# An influential point deserves a look, but it breaks no assumption about the noise.
_INFLUENCE_STATES = _STATES | {"broken": "Found"}


@dataclass(frozen=True)
class Card:
    name: str
    title: str
    lesson: str
    discrete_title: str = ""
    """For Bernoulli and Poisson models, if it differs. They add no noise to the curve."""


CARDS = (
    Card("curve", "The shape of the curve", "finds-the-mean"),
    Card("spread", "The spread of the noise", "varying-noise", "The spread of y"),
    Card("tails", "The tails of the noise", "other-noise", "Zeros and extreme values"),
    Card("symmetry", "The symmetry of the noise", "why-a-bell", "Symmetry"),
    Card("independence", "Independent noise", "noise-story", "Independent rows"),
    Card("influence", "Influential points", "one-bad-point"),
)


def _card(name: str, state: str, label: str, finding: str) -> dict[str, str]:
    return {f"{name}_state": state, f"{name}_label": label, f"{name}_finding": finding}


def blank(label: str, finding: str) -> dict[str, str]:
    """The live values of the cards when there are no checks to show."""
    values = {"checks": label.lower()}
    for card in CARDS:
        values |= _card(card.name, "unclear", label, finding)
    return values


def filled(checks: Mapping[str, Check]) -> dict[str, str]:
    """The live values of the cards."""
    values = {"checks": _count(checks)}
    for name, check in checks.items():
        labels = _INFLUENCE_STATES if name == "influence" else _STATES
        state, label = (check.state, labels[check.state]) if check.applies else ("absent", "Does not apply")
        values |= _card(name, state, label, check.finding)
    return values


def _count(checks: Mapping[str, Check]) -> str:
    is_found = checks["influence"].state == "broken"
    states = [
        check.state
        for name, check in checks.items()
        if check.applies and not (is_found and name == "influence")
    ]
    counts = [f"{states.count(state)} {state}" for state in _STATES if state in states]
    return ", ".join([*counts, "influential points found"] if is_found else counts)

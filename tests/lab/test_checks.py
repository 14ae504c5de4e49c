"""The cards and the charts' text alternatives. tests/stats/diagnostics holds the checks' rates."""

import pytest

from tests.lab.scenes import model, picture, table
from whysquared.lab.cards import CARDS
from whysquared.lessons import LESSONS


def broken(data, **rest):
    values = picture(data, **rest).values
    return {card.name for card in CARDS if values[f"{card.name}_state"] == "broken"}


def test_anscombe_s_quartet():
    found = [broken(f"anscombe-{number}") for number in "1234"]
    assert found == [set(), {"curve"}, {"tails", "influence"}, {"influence"}]


@pytest.mark.parametrize(
    ("data", "fault", "mending"),
    [
        ("anscombe-2", "curve", {"model": model(degree=2)}),
        ("anscombe-3", "influence", {"edits": {"removed": [2]}}),
        ({"source": "simulated", "shape": "fan", "n": 300}, "spread", {"model": model(log_scale_degree=2)}),
        ({"source": "simulated", "shape": "laplace", "n": 300}, "tails", {"model": model("laplace")}),
    ],
)
def test_mending_a_fault_turns_its_card(data, fault, mending):
    assert fault in broken(data)
    assert fault not in broken(data, **mending)


def test_rows_keep_their_numbers_after_others_are_excluded():
    assert "row 3" in picture("anscombe-3", edits={"removed": [0]}).values["influence_finding"].lower()


def test_an_influential_point_is_not_counted_as_a_broken_assumption():
    values = picture("anscombe-4").values
    assert values["influence_label"] == "Found"
    assert "broken" not in values["checks"]


@pytest.mark.parametrize("data", [table(x=[1, 2, 3, 4], y=[1, 3, 2, 5]), table(x=range(20), y=range(20))])
def test_too_few_rows_or_no_noise_is_no_verdict(data):
    values = picture(data).values
    assert {values[f"{card.name}_state"] for card in CARDS} == {"unclear"}


def test_a_text_alternative_says_what_these_data_show():
    data, residuals = (chart.summary for chart in picture("engel").charts)
    assert "rises as income" in data
    assert "fan out" in residuals
    assert "fan out" not in picture("anscombe-1").charts[1].summary
    assert "row 138" in picture("engel", knobs={"plot": "influence"}).charts[1].summary


def test_every_check_links_to_a_lesson():
    assert {card.lesson for card in CARDS} <= LESSONS.keys()

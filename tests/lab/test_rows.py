"""The exports of a y that is two words."""

import pytest

from tests.lab.scenes import analysed, model, scene, table
from whysquared.lab.exports.pytorch import pytorch_script
from whysquared.lab.exports.rows import as_csv, as_table
from whysquared.scene import Table

DATA = table(x=[1, 2, 3, 4, 5], passed=["no", "Yes", "no", None, "yes"])
VARIABLES = {"x": ["x"], "y": "passed"}


@pytest.mark.parametrize(
    ("y", "expected"), [(1, ["yes", "Yes", "no", None, "yes", "no"]), (0.4, [0.4, 1, 0, None, 1, 0])]
)
def test_edits_leave_a_valid_table(y, expected):
    edited = as_table(scene(DATA, variables=VARIABLES, edits={"moved": {0: (1, y)}, "added": [(6, 0)]}))
    assert Table.model_validate(edited.model_dump()).columns[1].values == expected


def test_the_rows_and_the_code_say_which_word_is_1():
    found = analysed(scene(DATA, variables=VARIABLES, model=model("bernoulli")))
    assert '"passed (1 = yes)"' in as_csv(found)
    assert "# y is 0 for 'no' and 1 for 'yes'" in pytorch_script(found.chosen_fit)

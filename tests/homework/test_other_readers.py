"""Other people's code reads what we write."""

import io
from zipfile import ZipFile

import pytest

from whysquared.homework.bank import make_bank
from whysquared.homework.formats import qti
from whysquared.homework.tasks import TASKS
from whysquared.homework.tasks.pytorch_nll import PytorchNll


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_pyslet_finds_every_item_and_its_key():
    from pyslet.qtiv1.xml import QTIDocument

    bank = make_bank(tuple(TASKS), 2, "pyslet", "https://example.edu/")
    with ZipFile(io.BytesIO(qti.write(bank))) as package:
        document = QTIDocument()
        document.read(src=package.read(package.namelist()[1]))
    [quiz] = document.root.Assessment.SectionMixin
    for section, group in zip(quiz.SectionItemMixin, bank, strict=True):
        assert section.title == group.title
        for item, question in zip(section.SectionItemMixin, group.questions, strict=True):
            assert item.title == question.name
            assert item.ItemMetadata.metadata["question_type"][0][0] == "numerical_question"
            always, if_right = item.ResProcessing[0].ConditionMixin
            assert always.DisplayFeedback[0].linkRefID == item.ItemFeedback[0].ident
            [either] = if_right.ConditionVar.ExtendableExpressionMixin
            exact, within = either.ExpressionMixin
            key, tolerance = question.variant.key, question.variant.tolerance
            found = [float(test.get_value()) for test in (exact, *within.ExpressionMixin)]
            assert found == pytest.approx([key, key - tolerance, key + tolerance])


@pytest.mark.libraries
def test_the_real_loss_of_pytorch_converts_to_the_nll(torch):
    y, f, sigma = torch.rand(3, 50, dtype=torch.float64, generator=torch.Generator().manual_seed(1)) * 20 + 1
    loss = torch.nn.GaussianNLLLoss()(f / 12.5, y / 12.5, (sigma / 12.5) ** 2).item()
    nll = -torch.distributions.Normal(f, sigma).log_prob(y).sum().item()
    assert PytorchNll(50, 12.5, loss).solve() == pytest.approx(nll)

import pytest

from whysquared.classroom import questions
from whysquared.classroom.questions.plain_text import plain_text
from whysquared.web.pages.user_text import typeset_user_text


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (r"$\sigma^2$ and $\theta_1$", "σ² and θ₁"),
        (r"$\frac{r + 1}{2} < \theta_1^2$ & so", "(r + 1)/2 < θ₁² & so"),
        (r"$\hat\sigma^2 = \frac{1}{n}\sum r_i^2$", "σ̂² = 1/n ∑rᵢ²"),
        (r"$\sqrt{2\pi}$, $10^{-3}$, $\bar x$", "√(2π), 10⁻³, x̄"),
        (r"$e^{-r^2}$ and $\sigma_\theta$", "e^(−r²) and σ_θ"),
        (r"$a = -b$, $f(-1)$, $-x - 1$", "a = −b, f(−1), −x − 1"),
        (r"$(y - a)^2$", "(y − a)²"),
        ("<b>$5 and $10</b> &amp;", "<b>$5 and $10</b> &amp;"),
    ],
)
def test_formulas_are_written_in_unicode(typed, plain):
    assert plain_text(typeset_user_text(typed)[0]) == plain


def test_no_question_in_the_menu_looks_like_source_code():
    assert not [
        listed.text for listed in questions.menu(questions.NAMES, {}) if set(listed.text) & set("^_$\\")
    ]

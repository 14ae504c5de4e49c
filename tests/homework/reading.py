"""Reads a Moodle file back as a student sees it, with none of the product's code."""

import re
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from bs4 import BeautifulSoup

NUMBER = r"[-−]?\d+(?:\.\d+)?"


def number(text):
    return float(text.replace("−", "-").replace(" ", ""))


@dataclass
class Exported:
    category: str
    name: str
    html: str
    solution: str
    answers: list
    """The value, tolerance, percentage and feedback of each."""

    def __post_init__(self):
        page = BeautifulSoup(self.html, "html.parser")
        self.text = " ".join(paragraph.get_text() for paragraph in page.select("p"))
        self.rows = [np.array([number(cell.text) for cell in row.select("td")]) for row in page.select("tr")]
        self.link = page.a["href"]
        self.key, self.tolerance, *_ = self.answers[0]

    def after(self, words):
        """The number that follows these words, which must occur once."""
        [found] = re.findall(rf"{re.escape(words)}\s*({NUMBER})", self.text)
        return number(found)

    @property
    def line(self):
        [(intercept, slope)] = re.findall(
            rf"(?:f\(x\)|z) = ({NUMBER}) ([-+] [\d.]+)x", self.text.replace(" x\\)", " 1x")
        )
        return np.polynomial.Polynomial([number(intercept), number(slope)])

    @property
    def residuals(self):
        *_, x, y = self.rows
        return y - self.line(x)


def read_moodle(content):
    questions, category = [], None
    for question in ElementTree.fromstring(content):
        if question.get("type") == "category":
            category = question.findtext("category/text")
            continue
        assert question.get("type") == "numerical"
        texts = (question.findtext(f"{part}/text") for part in ("name", "questiontext", "generalfeedback"))
        answers = [
            (
                float(answer.findtext("text")),
                float(answer.findtext("tolerance")),
                int(answer.get("fraction")),
                answer.findtext("feedback/text"),
            )
            for answer in question.iter("answer")
        ]
        questions.append(Exported(category, *texts, answers))
    return questions

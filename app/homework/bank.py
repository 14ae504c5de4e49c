"""A question bank: the variants of some tasks, which `formats` writes as a file."""

from dataclasses import dataclass
from html import escape

from whysquared.homework.markup import address, for_platform
from whysquared.homework.task import Task
from whysquared.homework.tasks import TASKS
from whysquared.homework.variants import for_bank
from whysquared.lessons import NUMBERS

TITLE = "Why Squared"


@dataclass(frozen=True)
class Question:
    variant: Task
    number: int
    link: str

    @property
    def name(self) -> str:
        return f"{self.variant.title}, variant {self.number:03}"

    @property
    def html(self) -> str:
        label = f"{self.variant.link.label} in {TITLE}"
        # The link opens another tab, because leaving the page could end the student's attempt.
        link = f'<a href="{escape(self.link)}" target="_blank" rel="noopener">{label}</a>'
        return f"{for_platform(self.variant.question())}<p>{link}</p>"


@dataclass(frozen=True)
class Group:
    """The variants of one task. A student gets one of them."""

    task: type[Task]
    questions: list[Question]

    @property
    def title(self) -> str:
        return f"Lesson {NUMBERS[self.task.lesson]:02}: {self.task.title}"


def make_bank(names: tuple[str, ...], variants: int, seed: str, site: str) -> list[Group]:
    def group(task: type[Task]) -> Group:
        drawn = enumerate(for_bank(task, seed, variants), start=1)
        return Group(task, [Question(each, number, address(each.link, site)) for number, each in drawn])

    return [group(task) for name, task in TASKS.items() if name in names]

"""CSV, with a row for each variant.

A spreadsheet runs a cell that starts with =, +, - or @. Here every cell is a number, or one line that starts
with a letter, and the only text from the request is the site's address.
"""

import csv
import io

from whysquared.homework.bank import Group
from whysquared.homework.markup import as_line
from whysquared.homework.task import written

COLUMNS = "task", "variant", "question", "link", "key", "tolerance", "solution", "slips"


def write(bank: list[Group]) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(COLUMNS)
    for question in (question for group in bank for question in group.questions):
        variant = question.variant
        asked = variant.name, question.number, as_line(variant.question()), question.link
        slips = as_line([f"For {written(slip.value)}: {slip.advice}" for slip in variant.slips])
        rows.writerow([*asked, variant.key, variant.tolerance, as_line(variant.worked_solution()), slips])
    # Without the byte order mark, Excel reads UTF-8 as a Windows code page.
    return text.getvalue().encode("utf-8-sig")

import re
from pathlib import Path

from whysquared.classroom.rooms import limits

GUIDE = Path(__file__).parents[2] / "docs" / "live-class.md"


def test_every_limit_is_listed_with_its_value():
    rows = re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+)", GUIDE.read_text(encoding="utf-8"), re.MULTILINE)
    listed = {name: int(value.replace(",", "")) for name, value in rows}
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper()}

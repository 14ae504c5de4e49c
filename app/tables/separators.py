"""Which mark separates the columns of a text file."""

from whysquared.tables.model import Separator

SEPARATORS: dict[Separator, tuple[str, str]] = {
    "tab": ("\t", "Tabs"),
    "semicolon": (";", "Semicolons"),
    "bar": ("|", "Vertical bars"),
    "comma": (",", "Commas"),
    "space": (" ", "Spaces"),
    "none": ("\x1f", "Nothing (one column)"),
}


def find_separator(text: str) -> Separator:
    from clevercsv import Detector

    sample = "\n".join(text[:20_000].splitlines()[:60])
    dialect = Detector().detect(sample, delimiters=[mark for mark, _ in SEPARATORS.values()])
    return next(
        (name for name, (mark, _) in SEPARATORS.items() if dialect and mark == dialect.delimiter), "none"
    )

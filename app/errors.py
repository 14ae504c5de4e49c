"""The one error that users' input can cause."""


class InputError(ValueError):
    """Input that has no answer: `field` says where, and the message says why in a student's words."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"


class RowError(InputError):
    """Input whose fault shows in one row, counted from 0. `wording` has "{row}" where the row is named."""

    def __init__(self, field: str, wording: str, row: int) -> None:
        super().__init__(field, wording.format(row=f"row {row + 1:,}"))
        self.args = field, wording, row
        self.wording, self.row = wording, row

    def naming(self, name: str) -> str:
        """The message, for a caller that has its own name for the row."""
        return self.wording.format(row=name)

"""The one error that users' input can cause."""


class InputError(ValueError):
    """Input that has no answer: `field` says where, and the message says why in a student's words."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"

"""A cache whose values have sizes."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """Forgets what was used longest ago, until it is within its limit or holds only the newest value."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._total = 0

    def get(self, key: Hashable) -> Value | None:
        if (entry := self._values.get(key)) is None:
            return None
        self._values.move_to_end(key)
        return entry[0]

    def put(self, key: Hashable, value: Value, size: int = 1) -> None:
        self.forget(key)
        self._values[key] = value, size
        self._total += size
        while self._total > self.limit and len(self._values) > 1:
            self.forget(next(iter(self._values)))

    def forget(self, key: Hashable) -> None:
        _, size = self._values.pop(key, (None, 0))
        self._total -= size

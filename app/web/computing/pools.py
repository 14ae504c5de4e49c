"""Where work runs: on the event loop if it is small and simple, and otherwise in one of three pools."""

from collections.abc import Iterator

from whysquared.scene.size import Size
from whysquared.web import limits
from whysquared.web.computing.pool import Pool
from whysquared.web.computing.turns import Turns

NICENESS = 5


class Pools:
    def __init__(self) -> None:
        self.turns = Turns()
        # With two processes, one slow job does not stop the drags in the lab.
        self.medium = Pool(2, limits.QUEUE_LENGTH, NICENESS, "whysquared.web.app")
        self.large = Pool(1, limits.LARGE_QUEUE_LENGTH, NICENESS, "whysquared.web.app")
        # Small files have a process of their own, so that they never wait for a fit.
        self.small_files = Pool(1, limits.QUEUE_LENGTH, 0, "whysquared.web.computing.uploads")

    def __iter__(self) -> Iterator[Pool]:
        return iter((self.medium, self.large, self.small_files))

    def for_size(self, size: Size) -> Pool | None:
        if size.is_simple and size.numbers <= limits.SMALL_NUMBERS:
            return None
        return self.medium if size.numbers <= limits.MEDIUM_NUMBERS else self._large()

    def for_body(self, length: int) -> Pool | None:
        """A pool, if the body is so long that even reading it would hold up the event loop."""
        if length <= limits.SMALL_BODY_BYTES:
            return None
        return self.medium if length <= limits.MEDIUM_BODY_BYTES else self._large()

    def for_file(self, content: bytes) -> Pool:
        return (len(content) > limits.SMALL_FILE_BYTES and self.for_body(len(content))) or self.small_files

    def _large(self) -> Pool:
        # Beside a large job a process is slow to start, so the one for small files starts now.
        self.small_files.warm()
        return self.large

    def stop(self) -> None:
        for pool in self:
            pool.stop()

"""How many workers this computer or container has room for."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

from whysquared.sizes import MB

MOST_WORKERS = 8
BYTES_FOR_WORKER = 1024 * MB
"""For the worker, the processes of its pools, and the data that they hold."""


def _limits(root: Path, controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in these files, for each control group that holds this process and sets a limit."""
    with suppress(OSError):  # Only Linux has control groups.
        for line in (root / "proc/self/cgroup").read_text(encoding="utf-8").splitlines():
            _, controllers, group = line.split(":", 2)
            if controller not in controllers.split(","):
                continue
            for path in (PurePosixPath(group), *PurePosixPath(group).parents):
                folder = root / "sys/fs/cgroup" / controller / path.relative_to("/")
                # Where there is no limit, a file is missing, or says "max" or −1.
                with suppress(OSError, ValueError):
                    numbers = [int(word) for name in names for word in (folder / name).read_bytes().split()]
                    if min(numbers) > 0:
                        yield numbers


def default_workers(root: Path = Path("/")) -> int:
    """One for each whole core that this process may use, as far as its memory allows."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    quotas = [*_limits(root, "", "cpu.max"), *_limits(root, "cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    memories = [*_limits(root, "", "memory.max"), *_limits(root, "memory", "memory.limit_in_bytes")]
    memory = min([psutil.virtual_memory().total, *(size for (size,) in memories)])
    shares = [quota / period for quota, period in quotas]
    return max(1, math.floor(min(MOST_WORKERS, cores, memory / BYTES_FOR_WORKER, *shares)))

"""What the server asks of the operating system for its processes."""

import multiprocessing
import os
import subprocess
import sys
import threading
from typing import Any

if sys.platform != "win32":
    import resource

# BLAS sizes its pool by the host's cores, not by a container's quota. Set before numpy is imported.
ONE_BLAS_THREAD = {
    f"{name}_THREADS": "1" for name in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}
OPEN_FILES = 10_240
NICENESS = 5


def allow_many_connections() -> None:
    """macOS allows 256 open files unless asked, and each student's browser opens six connections."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < OPEN_FILES:
            most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def end_with_parent() -> None:
    """Leave no orphaned worker, even when the supervisor is killed and has no chance to say so."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def apart() -> dict[str, Any]:
    """Popen's options for a side process, which Ctrl+C in the terminal must not reach."""
    options: dict[str, Any] = {"env": os.environ | ONE_BLAS_THREAD}
    if sys.platform == "win32":
        options["creationflags"] = (
            subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    else:
        options["process_group"] = 0
    return options


def give_way(memory_bytes: int) -> None:
    """Let workers go first for the processor and, where the system enforces it, for memory."""
    if sys.platform != "win32":
        os.nice(NICENESS)
    if sys.platform == "linux":
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft <= memory_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, hard))

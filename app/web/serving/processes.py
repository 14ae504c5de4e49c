"""What the server asks of the operating system for its processes."""

import gc
import multiprocessing
import os
import sys
import threading
from importlib import import_module

from whysquared.web import limits
from whysquared.web.serving.logs import keep_data_out_of_logs

if sys.platform != "win32":
    import resource

# BLAS sizes its pool by the host's cores, not by a container's quota. Set before numpy is imported.
ONE_BLAS_THREAD = {
    f"{name}_THREADS": "1" for name in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM")
}
OPEN_FILES = 10_240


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


def prepare_pool_process(niceness: int, module: str) -> None:
    """Lets the event loop go first for the processor and, where the system enforces it, for memory."""
    os.environ.update(ONE_BLAS_THREAD)
    keep_data_out_of_logs()
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    if sys.platform == "linux":
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= soft <= limits.JOB_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.JOB_MEMORY_BYTES, hard))
    import_module(module)
    end_with_parent()
    # At the usual thresholds, the collector would go over a large table again and again while it is read.
    gc.freeze()
    gc.set_threshold(1_000_000)

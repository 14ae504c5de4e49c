"""Habits shared by every process that the server runs in."""

import multiprocessing
import os
import threading


def use_one_blas_thread() -> None:
    """Call before numpy is imported: BLAS sizes its pool by the host's cores, not by a container's quota."""
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ.setdefault(f"{library}_THREADS", "1")


def end_with_parent() -> None:
    """Leave no orphan, even when the parent is killed and has no chance to say so."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

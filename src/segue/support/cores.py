"""How many threads one job may use."""

import multiprocessing
import os


def usable_cores() -> int:
    """Count the cores that this process may use. A worker of a pool gets one, as its siblings have the others.

    `OMP_NUM_THREADS` sets the number instead, as it does for numpy and torch.
    """
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        return int(given)
    if multiprocessing.parent_process() is not None:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""Settings for the processes that the program owns: the command line and the workers, never the API's host.

`--help` imports this module, so it must not import NumPy or Arrow.
"""

import gc
import os
import sys
import threading
from collections.abc import Callable

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8

_owns_process = False


def tune_process() -> None:
    """Configure the allocator and the garbage collector. Call this before NumPy and Arrow are imported."""
    global _owns_process
    _owns_process = True
    # No matrices are multiplied, so BLAS threads would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The engine creates many objects but few cycles.
    gc.set_threshold(200_000)
    _tune_allocator()


def can_fork() -> bool:
    """Return whether `os.fork` is safe. It never is in the API's host, whose native threads may hold locks."""
    return _owns_process and sys.platform == "linux" and threading.active_count() == 1


def release_free_memory() -> None:
    """Return the pages that the allocator has retained to the system."""
    if malloc_trim := _find_glibc_function("malloc_trim"):
        malloc_trim(0)


def _find_glibc_function(name: str) -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), name, None) if sys.platform == "linux" else None


def _tune_allocator() -> None:
    """By default glibc unmaps each large array when it is freed, and the next one faults its pages in again."""
    if mallopt := _find_glibc_function("mallopt"):
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
        mallopt(_M_ARENA_MAX, 1)

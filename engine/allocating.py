"""Has the allocators give freed memory back, where the C library is glibc.

Left alone, they keep a sixth of all that a large import takes.
"""

import ctypes
import platform
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_LARGE_BYTES = 1 << 20


def return_large_blocks() -> None:
    """glibc would raise both thresholds with each large block that is freed."""
    if _has_glibc():
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
        mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)


def engine_settings() -> dict[str, str]:
    """The environment for formualizer's jemalloc, which elsewhere would refuse the thread.

    Returning memory at once needs no thread, but doubles the time of formulas over large ranges.
    """
    settings = {"_RJEM_MALLOC_CONF": "background_thread:true,dirty_decay_ms:250"}
    return settings if _has_glibc() else {}


def _has_glibc() -> bool:
    return sys.platform == "linux" and platform.libc_ver()[0] == "glibc"

"""Keeping the memory of temporary arrays from one step to the next."""

import numpy as np

KEPT = 32_000_000  # bytes; just under the most that glibc will adapt to


def keep_freed_memory() -> None:
    """Halves the time of a large scene, where the C library is glibc.

    glibc hands freed memory back to the system, so each step would fault in all its arrays again.
    Freeing one large block, whose pages are never touched, makes it keep blocks up to that size.
    """
    np.empty(KEPT, np.uint8)

"""Standard output that loses nothing, however it is buffered and however slowly it is read."""

import select
import sys


def write(data: bytes) -> None:
    """Send all of `data` now."""
    # The raw file says how much it took. Python's layers above it either drop the rest of a short
    # write, when unbuffered, or raise where a non-blocking pipe is full.
    file = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
    rest = memoryview(data)
    while rest:
        written = file.write(rest)
        if written is None:
            select.select([], [file], [])
        else:
            rest = rest[written:]


def write_line(text: str) -> None:
    write(f"{text}\n".encode(sys.stdout.encoding, "backslashreplace"))

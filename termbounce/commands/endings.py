"""How a command ends: with an exit status and at most a line, never with a traceback."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from io import TextIOWrapper

from termbounce.options import UsageError
from termbounce.scene.errors import SceneError
from termbounce.text import printable

EXIT_FAILURE = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130  # what a shell reports for ctrl+c
OUTPUT_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def complain(message: object) -> None:
    with suppress(OSError):
        print(f"termbounce: {printable(str(message))}", file=sys.stderr)


def exit_status_of(command: Callable[[], int]) -> int:
    """Carry out a command, and turn each expected way of stopping into a status."""
    if sys.stdout is None:
        complain("standard output is closed")
        return EXIT_BAD_INPUT
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a locale that lacks a letter
    try:
        status = command()
        sys.stdout.flush()
    except (SceneError, UsageError) as error:
        complain(error)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        _discard_output()
        return EXIT_INTERRUPTED
    except BrokenPipeError:  # `| head` has all that it wants
        _discard_output()
        return 0
    except OSError as error:
        if error.filename or error.errno not in OUTPUT_FAULTS:
            raise
        _discard_output()
        complain(f"cannot write the output: {error.strerror}")
        return EXIT_FAILURE
    except MemoryError:
        complain("out of memory")
        return EXIT_FAILURE
    return status


def _discard_output() -> None:
    """Python flushes once more at exit, which would fail aloud or wait for a reader."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

"""The progress bar of a long run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

SIMULATED_SECONDS = "{task.completed:,.1f} of {task.total:,.1f} s"


@contextmanager
def progress_bar(total: float, label: str = SIMULATED_SECONDS) -> Iterator[Callable[[float], None]]:
    """Gives a function to tell how much is done. `label` is a text column of Rich's.

    The bar is shown only where it can be seen and the samples cannot.
    """
    if sys.stdout.isatty() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return

    from termbounce.terminal.bar import Bar

    with Bar(total, label).shown() as bar:
        yield bar.set_done

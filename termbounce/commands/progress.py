"""The progress bar of a long run."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

DELAY = 0.5  # s: a run that is over sooner shows no bar
REDRAWS_PER_SECOND = 4


@contextmanager
def progress_bar(total: float) -> Iterator[Callable[[float], None]]:
    """A bar of simulated seconds, shown only where it can be seen and the samples cannot."""
    if sys.stdout.isatty() or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    bar = Progress(
        "{task.completed:,.1f} of {task.total:,.1f} s",
        BarColumn(),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=REDRAWS_PER_SECOND,
    )
    task = bar.add_task("", total=total)
    starter = Timer(DELAY, bar.start)  # in a thread, ctrl+c cannot leave it half started
    starter.start()
    try:
        yield lambda done: bar.update(task, completed=done)
    finally:
        starter.cancel()
        starter.join()
        if bar.live.is_started:
            bar.stop()

"""The tour: every demo in turn."""

from itertools import cycle
from pathlib import Path
from time import monotonic

from termbounce.sandbox.viewer import Viewer
from termbounce.scene.demos import demo_paths

SHORTEST_VISIT = 12.0  # s of the wall clock; a demo that ends sooner is repeated
LONGEST_VISIT = 30.0  # s of the wall clock


class Tour:
    def __init__(self, viewer: Viewer) -> None:
        self._viewer, self._sandbox = viewer, viewer.sandbox
        self._demos = cycle(demo_paths().values())
        self._arrived = monotonic()

    @property
    def has_seen_enough(self) -> bool:
        return monotonic() - self._arrived >= SHORTEST_VISIT

    def next_demo(self) -> Path:
        return next(self._demos)

    def arrive(self) -> None:
        """A demo has just started. Give it an end, if it has none or a late one."""
        view, self._arrived = self._viewer.view, monotonic()
        longest = LONGEST_VISIT * self._sandbox.clock.speed * self._sandbox.state.time_scale
        self._sandbox.repeat = min(self._sandbox.repeat or longest, longest)
        if not (view.select or view.follow or view.forces or view.trails_of == "selected"):
            self._viewer.select(None)  # its mark would mean nothing without the sidebar

    def leave(self) -> None:
        self._sandbox.repeat = self._sandbox.scene.view.repeat


def demo_after(path: Path | None) -> Path:
    """The next demo in the list. After the last, or after any other scene, comes the first."""
    paths = list(demo_paths().values())
    return paths[(paths.index(path) + 1) % len(paths)] if path in paths else paths[0]

"""The link's figures, for the sidebar."""

from dataclasses import dataclass

BYTES_PER_KILOBIT = 125
BITING_SHARE = 0.85  # of the cap; traffic this close to it is being held back
LIMITING_SHARE = 0.4  # of the time; a link that frames wait for so long sets the picture rate


@dataclass(frozen=True)
class LinkStatus:
    pictures_per_second: float = 0.0
    bytes_per_second: float = 0.0
    cap: float | None = None  # kbit/s
    is_capped: bool = False
    is_limiting: bool = False  # whether the link, or its cap, holds the picture back


class Meter:
    """Counts between readings.

    While the picture stands still it reads zero. Otherwise the bytes that show a new reading
    would change the next one, and a paused app would never fall silent.
    """

    def __init__(self, now: float) -> None:
        self.pictures = 0.0
        self.bytes = 0
        self.waited = 0.0  # s that frames have waited for the link
        self._since = now

    def read(self, now: float, cap: float | None) -> LinkStatus:
        """The figures since the last reading. `cap` is in bytes a second."""
        elapsed = now - self._since
        traffic = self.bytes / elapsed if self.pictures else 0.0
        is_capped = cap is not None and traffic >= BITING_SHARE * cap
        status = LinkStatus(
            self.pictures / elapsed,
            traffic,
            None if cap is None else cap / BYTES_PER_KILOBIT,
            is_capped,
            is_limiting=is_capped or (bool(traffic) and self.waited >= LIMITING_SHARE * elapsed),
        )
        self.pictures, self.bytes, self.waited, self._since = 0.0, 0, 0.0, now
        return status

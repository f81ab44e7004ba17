"""Flow control: when the next frame may go, and how large it may be.

Writes to a terminal over SSH never block, because sshd and the network buffer megabytes. So
each frame ends in a numbered probe that the terminal answers. The answers give the link's
rate and its round trip, and frames are held back so that little more than one round trip's
worth of bytes is ever on the way.
"""

from collections import deque
from math import inf
from typing import NamedTuple

INITIAL_RATE = 16_000.0  # bytes/s, until answers say better
MIN_RATE = 1_000.0  # bytes/s
INITIAL_WINDOW = 3_000  # bytes over SSH before the first answer: about one screen of 80 x 24
FALLBACK_CAP = 20_000.0  # bytes/s over SSH when the link cannot be measured

FRAME_TIME = 0.035  # s of the link's time that one frame may take
MIN_FRAME = 800  # bytes; a few balls move as one picture on any link
MAX_CAPPED_FRAME_TIME = 0.25  # s; under a very low cap even MIN_FRAME would hold up keys
MIN_FLIGHTS = 2  # frames; with one at a time, the link would idle while each answer came back
PACE_SLACK = 0.01  # s of lateness that the next frame may make up

CLEAR_DELAY = 0.012  # s above the best round trip; below it the link has much to spare
CONGESTED_DELAY = 0.07  # s above the best round trip; past it the rate is too high
STALLED_DELAY = 0.25  # s above the best round trip; past it nothing more is sent
CLEAR_GAIN, BUSY_GAIN = 2.0, 1.25  # the pace over the known rate: how a higher one is found
MAX_CUT = 0.7  # the share of the rate that is left after one late answer, at least
RECENT_ANSWERS = 3  # a delay counts only if this many answers in a row have it
REROUTED_ANSWERS = 8  # this many late answers on an otherwise idle link: the path is longer now

CLOCK_STEP = 1e-6  # s; no answer is quicker, whatever the clock says
PATIENCE = 1.0  # s without a first answer, after which none is expected
RETRY_TIME = 2.0  # s without an answer, after which the last probe is sent again


class Flight(NamedTuple):
    """A frame that has been sent and not yet answered."""

    number: int
    sent_at: float
    sent_through: int  # all bytes sent, this frame's included
    delivered: int  # all bytes answered, when this frame was sent
    delivered_at: float
    is_light: bool  # too little was ahead of it to make a queue


class Flow:
    """Times are seconds on any steady clock, passed in so that tests can bring their own."""

    def __init__(self, cap: float | None, is_remote: bool, is_multiplexed: bool) -> None:
        self.probe_numbers = 0  # probes count from 1 to this; 0 turns them off
        self.rate = INITIAL_RATE
        self.round_trip = inf  # the best seen
        self._stated_cap = cap
        self._is_remote = self._may_fall_back = is_remote
        self._is_multiplexed = is_multiplexed
        self._flights: deque[Flight] = deque()
        self._recent: deque[tuple[float, float]] = deque(maxlen=RECENT_ANSWERS)  # trip, rate
        self._delay = 0.0  # how long frames have lately waited in queues
        self._late_trips: list[float] = []
        self._number = 0
        self._sent = self._delivered = 0
        self._delivered_at = self._probed_at = self._free_at = -inf

    @property
    def is_answered(self) -> bool:
        return self.round_trip < inf

    @property
    def awaits_answer(self) -> bool:
        return bool(self._flights)

    def is_blind(self, now: float) -> bool:
        """Whether there are no answers to go by, and none is expected."""
        if not self.probe_numbers:
            return True
        has_waited = self.awaits_answer and now - self._flights[0].sent_at >= PATIENCE
        return has_waited and not self.is_answered

    def cap(self, now: float) -> float | None:
        """The limit in force, in bytes a second."""
        if self._stated_cap is not None:
            return self._stated_cap
        is_unmeasured = self._is_multiplexed or self.is_blind(now)
        return FALLBACK_CAP if self._may_fall_back and is_unmeasured else None

    def lift_cap(self) -> None:
        self._stated_cap, self._may_fall_back, self._free_at = None, False, -inf

    def budget(self, now: float) -> float:
        """The bytes that the next frame may have."""
        cap = self.cap(now) or inf
        rate = cap if self.is_blind(now) else min(self.rate, cap)
        return min(max(rate * FRAME_TIME, MIN_FRAME), cap * MAX_CAPPED_FRAME_TIME)

    def wait(self, now: float) -> float:
        """The time until a frame may go, unless an answer comes first. 0 is now."""
        if self.is_blind(now) or not self._is_full(now):
            return max(self._free_at - now, 0.0)
        if not self.is_answered:
            return max(self._flights[0].sent_at + PATIENCE - now, PACE_SLACK)
        return max(self._probed_at + RETRY_TIME - now, PACE_SLACK)

    def overdue_probe(self, now: float) -> int | None:
        """The number of a probe to send again, since an answer may have been lost."""
        if not (self.is_answered and self._flights and now >= self._probed_at + RETRY_TIME):
            return None
        self._probed_at = now
        return self._flights[-1].number

    def sent(self, size: int, now: float) -> int | None:
        """Record a frame. Returns the number for its probe, or None if it gets none."""
        is_blind = self.is_blind(now)
        pace = min(self.cap(now) or inf, inf if is_blind else self.rate * self._gain())
        self._free_at = max(self._free_at, now - PACE_SLACK) + size / pace
        if is_blind:
            return None
        if not self._flights:
            self._delivered_at = now
        self._sent += size
        self._number = self._number % self.probe_numbers + 1
        self._probed_at = now
        self._flights.append(
            Flight(
                self._number,
                now,
                self._sent,
                self._delivered,
                self._delivered_at,
                is_light=len(self._flights) < MIN_FLIGHTS,
            )
        )
        return self._number

    def answered(self, number: int, now: float) -> None:
        """Take an answer. It also stands for any earlier ones that were lost."""
        # A window that has just been made narrower answers with its last column.
        fitting = (
            f for f in self._flights if number in (f.number, min(f.number, self.probe_numbers))
        )
        flight = next(fitting, None)
        if flight is None:
            return
        while self._flights.popleft() is not flight:
            pass
        self._delivered, self._delivered_at = flight.sent_through, now
        trip = now - flight.sent_at
        carried = flight.sent_through - flight.delivered
        rate = carried / max(now - flight.delivered_at, CLOCK_STEP)
        self._recent.append((trip, rate))
        self._learn_round_trip(trip, flight.is_light)
        self._delay = min(self._recent)[0] - self.round_trip
        if self._delay <= CONGESTED_DELAY:
            self.rate = max(self.rate, rate)
        elif carried >= MIN_FRAME / 2:  # less than that cannot have caused the delay
            best = max(rate for _, rate in self._recent)
            self.rate = max(best, self.rate * MAX_CUT, MIN_RATE)

    def _learn_round_trip(self, trip: float, is_light: bool) -> None:
        self.round_trip = min(self.round_trip, trip)
        if not is_light or trip - self.round_trip <= CONGESTED_DELAY:
            self._late_trips.clear()
            return
        self._late_trips.append(trip)
        if len(self._late_trips) == REROUTED_ANSWERS:
            self.round_trip = min(self._late_trips)
            self._late_trips.clear()

    def _is_full(self, now: float) -> bool:
        if not self._flights:
            return False
        if len(self._flights) >= self.probe_numbers - 1:  # one number is kept for the farewell
            return True
        in_flight = self._sent - self._delivered
        if not self.is_answered:
            return self._is_remote and in_flight >= INITIAL_WINDOW
        if now - self._flights[0].sent_at > self.round_trip + STALLED_DELAY:
            return True
        headroom = (self._gain() - 1) * self.round_trip
        if self._delay >= CLEAR_DELAY:
            headroom = min(headroom, CONGESTED_DELAY)
        window = self.rate * (self.round_trip + headroom)
        return in_flight >= window and len(self._flights) >= MIN_FLIGHTS

    def _gain(self) -> float:
        return CLEAR_GAIN if self._delay < CLEAR_DELAY else BUSY_GAIN

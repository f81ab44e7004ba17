"""The one queue of events, kept from step to step."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

UNQUEUED: Final = -1
BRANCHES: Final = 4  # of the heap; siblings' times then share a line of the cache


@mypyc_attr(acyclic=True)
class Timer:
    """Something with a next event. Of two that are due at once, the lower id goes first."""

    def __init__(self, id: i64) -> None:
        self.due = -math.inf
        self.slot: i64 = UNQUEUED
        self.id = id


@final
class Queue:
    """A heap in which each timer knows its place, so that it can be moved."""

    def __init__(self) -> None:
        self._timers: list[Timer] = []
        self._dues = vec[float]()

    def first_due(self) -> float:
        return self._dues[0] if self._timers else math.inf

    def second_due(self) -> float:
        due = math.inf
        for slot in range(i64(1), min(i64(BRANCHES + 1), i64(len(self._timers)))):
            due = min(due, self._dues[slot])
        return due

    def first(self) -> Timer:
        return self._timers[0]

    def schedule(self, timer: Timer, due: float) -> None:
        timer.due = due
        if due == math.inf:
            self.cancel(timer)
            return
        if timer.slot == UNQUEUED:
            timer.slot = len(self._timers)
            self._timers.append(timer)
            if timer.slot == len(self._dues):
                self._dues = append(self._dues, due)
        self._sift(timer, due, timer.slot)

    def cancel(self, timer: Timer) -> None:
        slot = timer.slot
        if slot == UNQUEUED:
            return
        timer.slot = UNQUEUED
        last = self._timers.pop()
        if last is not timer:
            self._sift(last, self._dues[len(self._timers)], slot)

    def _sift(self, timer: Timer, due: float, slot: i64) -> None:
        """Move the hole at a slot up or down to where the timer belongs."""
        dues, count = self._dues, i64(len(self._timers))
        while slot > 0:
            parent = (slot - 1) >> 2
            if self._is_before(parent, due, timer):
                break
            self._put(self._timers[parent], dues[parent], slot)
            slot = parent
        while BRANCHES * slot + 1 < count:
            least = BRANCHES * slot + 1
            for child in range(least + 1, min(least + BRANCHES, count)):
                if dues[child] < dues[least] or (
                    dues[child] == dues[least] and self._timers[child].id < self._timers[least].id
                ):
                    least = child
            if not self._is_before(least, due, timer):
                break
            self._put(self._timers[least], dues[least], slot)
            slot = least
        self._put(timer, due, slot)

    def _is_before(self, slot: i64, due: float, timer: Timer) -> bool:
        held = self._dues[slot]
        return held < due or (held == due and self._timers[slot].id < timer.id)

    def _put(self, timer: Timer, due: float, slot: i64) -> None:
        self._timers[slot], self._dues[slot] = timer, due
        timer.slot = slot

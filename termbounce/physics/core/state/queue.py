"""The one queue of events, kept from step to step."""

import math
from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

UNQUEUED: Final = -1
BRANCHES: Final = 4  # of the heap; siblings' times then share a line of the cache


class Timer:
    """Something with a next event. Of two that are due at once, the lower id goes first."""

    def __init__(self, id: i64) -> None:
        self.due = -math.inf
        self.ticket: i64 = UNQUEUED
        self.id = id


@final
class Queue:
    """A heap of tickets, so that sifting touches a few arrays and none of the timers."""

    def __init__(self) -> None:
        self._count: i64 = 0
        # By place in the heap. The tickets past its end are free.
        self._dues = vec[float]()
        self._tickets = vec[i64]()
        # By ticket.
        self._timers: list[Timer | None] = []
        self._ids = vec[i64]()
        self._places = vec[i64]()

    def first_due(self) -> float:
        return self._dues[0] if self._count > 0 else math.inf

    def second_due(self) -> float:
        due = math.inf
        for place in range(i64(1), min(i64(BRANCHES + 1), self._count)):
            due = min(due, self._dues[place])
        return due

    def first(self) -> Timer | None:
        return self._timers[self._tickets[0]]

    def schedule(self, timer: Timer, due: float) -> None:
        timer.due = due
        if due == math.inf:
            self.cancel(timer)
            return
        if timer.ticket == UNQUEUED:
            self._admit(timer)
        self._sift(timer.ticket, due, self._places[timer.ticket])

    def cancel(self, timer: Timer) -> None:
        ticket = timer.ticket
        if ticket == UNQUEUED:
            return
        timer.ticket, self._timers[ticket] = UNQUEUED, None
        self._count = end = self._count - 1
        last, self._tickets[end] = self._tickets[end], ticket
        if last != ticket:
            self._sift(last, self._dues[end], self._places[ticket])

    def _admit(self, timer: Timer) -> None:
        end = self._count
        if end == len(self._tickets):
            self._dues, self._tickets = append(self._dues, 0.0), append(self._tickets, end)
            self._ids, self._places = append(self._ids, 0), append(self._places, 0)
            self._timers.append(None)
        timer.ticket = ticket = self._tickets[end]
        self._timers[ticket], self._ids[ticket], self._places[ticket] = timer, timer.id, end
        self._count = end + 1

    def _sift(self, ticket: i64, due: float, place: i64) -> None:
        """Move the hole at a place up or down to where the ticket belongs."""
        while place > 0:
            parent = (place - 1) >> 2
            if self._is_before(parent, due, ticket):
                break
            self._put(self._tickets[parent], self._dues[parent], place)
            place = parent
        while BRANCHES * place + 1 < self._count:
            least = BRANCHES * place + 1
            for child in range(least + 1, min(least + BRANCHES, self._count)):
                if self._is_before(child, self._dues[least], self._tickets[least]):
                    least = child
            if not self._is_before(least, due, ticket):
                break
            self._put(self._tickets[least], self._dues[least], place)
            place = least
        self._put(ticket, due, place)

    def _is_before(self, place: i64, due: float, ticket: i64) -> bool:
        held = self._dues[place]
        if held == due:
            return self._ids[self._tickets[place]] < self._ids[ticket]
        return held < due

    def _put(self, ticket: i64, due: float, place: i64) -> None:
        self._tickets[place], self._dues[place] = ticket, due
        self._places[ticket] = place

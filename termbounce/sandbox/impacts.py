"""Finds a body's last impact by playing the recorded past again, or its next one in a copy."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from termbounce.physics.records import Event
from termbounce.physics.simulation import STEP_RATE, Simulation
from termbounce.sandbox.history import History

GLANCING = 0.1  # of a ball's speed: the little hops along a track change its velocity by less
LONGEST_SEARCH = 1.0  # s
LOOK_AHEAD = 10 * STEP_RATE  # steps


class Sighting(NamedTuple):
    event: Event
    step: int  # the first one after it


def last_sighting(
    history: History, end: int, ball_id: int | None, kinds: tuple[str, ...]
) -> Sighting | None:
    """The last event of these kinds up to the step `end`, of one ball or else of any.

    A glancing impact counts only if there is nothing else.
    """
    glancing = None
    for sighting in _newest_first(history, end, ball_id):
        if sighting.event.kind in kinds:
            if not _is_glancing(sighting.event):
                return sighting
            glancing = glancing or sighting
    return glancing


def stand_at(history: History, sighting: Sighting) -> tuple[Simulation, Event]:
    """A copy of the world at the instant of the event, with that step's events so far."""
    *_, state = history.replay(sighting.step - 1)
    state.simulation.is_recording = True
    state.simulation.step(until=lambda event: _key(event) == _key(sighting.event))
    return state.simulation, sighting.event


def look_ahead(
    history: History, ball_id: int | None, kinds: tuple[str, ...]
) -> tuple[Simulation, Event] | None:
    """A copy of the world at the next such event, if it is left alone and one comes soon."""

    def is_wanted(event: Event) -> bool:
        return event.kind in kinds and (ball_id is None or ball_id in (event.ball, event.other))

    simulation, deadline = history.state.simulation.copy(), time.monotonic() + LONGEST_SEARCH
    simulation.resume(deadline)
    simulation.is_recording = True
    for _ in range(LOOK_AHEAD):
        if simulation.is_still or simulation.is_mid_step or time.monotonic() > deadline:
            break
        if simulation.step(until=is_wanted, deadline=deadline):
            return simulation, next(filter(is_wanted, simulation.events))
    return None


def _newest_first(history: History, end: int, ball_id: int | None) -> Iterator[Sighting]:
    deadline = time.thread_time() + LONGEST_SEARCH
    end = min(end, _last_eventful_step(history.state.simulation, ball_id))
    while end > history.earliest and time.thread_time() < deadline:
        stretch = history.replay(end, LONGEST_SEARCH)
        simulation = next(stretch).simulation
        end = min(simulation.steps, _last_eventful_step(simulation, ball_id))
        simulation.is_recording, was_still = True, simulation.is_still
        found: list[Sighting] = []
        for _ in stretch:
            events = () if was_still else simulation.events
            found += (
                Sighting(event, simulation.steps)
                for event in events
                if ball_id is None or ball_id in (event.ball, event.other)
            )
            was_still = simulation.is_still
        yield from reversed(found)


def _last_eventful_step(simulation: Simulation, ball_id: int | None) -> int:
    """The ball has had no event since, so a long flight or roll needs no replay."""
    balls = simulation.balls
    if ball_id is None or simulation.ledger.tunnelled:
        return simulation.steps
    times = [*balls.impact_time[balls.id == ball_id]]
    times += (when for when, _ in simulation.crossings.values())
    return math.floor(float(np.nanmax([-simulation.dt, *times])) / simulation.dt) + 1


def _is_glancing(event: Event) -> bool:
    return event.kind == "impact" and all(
        before is None or after is None or abs(after - before) < GLANCING * abs(before)
        for before, after in (
            (event.velocity_in, event.velocity_out),
            (event.other_velocity_in, event.other_velocity_out),
        )
    )


def _key(event: Event) -> tuple[object, ...]:
    return event.t, event.kind, event.ball, event.other, event.against

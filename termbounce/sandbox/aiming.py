"""A throw in the making: its velocity and the path that it would take."""

import time

import numpy as np
from numpy.typing import NDArray

from termbounce.sandbox import spawning
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.state import STEP, STEP_RATE
from termbounce.scene.limits import MAX_SPEED

SPEED_PER_METRE = 2.5  # 1/s: a drag across a third of the world throws about that far on Earth
PREVIEW_STEPS = round(1.5 * STEP_RATE)
PREVIEW_BUDGET = 0.08  # CPU seconds; a preview that needs more is cut short
PREVIEW_CROWD = 64  # balls; among more than these, the preview heeds only walls and pegs


class Aim:
    """A drag that began on a ball, which it throws, or on free space, where it throws a new one."""

    def __init__(self, sandbox: Sandbox, start: complex, ball_id: int | None) -> None:
        self._sandbox = sandbox
        self._start = start
        self._ball_id = ball_id
        self.pointer = start

    @property
    def velocity(self) -> complex:
        velocity = (self.pointer - self._start) * SPEED_PER_METRE
        return velocity * MAX_SPEED / max(abs(velocity), MAX_SPEED)

    def grab(self) -> None:
        if self._ball_id is not None:
            self._sandbox.select(self._ball_id)

    def path(self) -> NDArray[np.complex128]:
        """Where the ball would be after each step, found by throwing it in a copy of the world."""
        state = self._sandbox.state.copy()
        simulation, ball_id = state.simulation, self._ball_id
        if ball_id is None:
            before = len(simulation.balls)
            spawning.near(state, self._start, self.velocity).apply(state)
            if len(simulation.balls) == before:
                return np.empty(0, np.complex128)
            ball_id = int(simulation.balls.id[-1])
        elif simulation.balls.row_of(ball_id) is not None:
            simulation.set_velocity(ball_id, self.velocity)
        if len(simulation.balls) > PREVIEW_CROWD:
            simulation.remove_balls(simulation.balls.id[simulation.balls.id != ball_id])
        path = []
        deadline = time.thread_time() + PREVIEW_BUDGET
        while (row := simulation.balls.row_of(ball_id)) is not None:
            path.append(simulation.balls.position[row])
            if len(path) > PREVIEW_STEPS or time.thread_time() > deadline:
                break
            simulation.step(STEP)
        return np.array(path, np.complex128)

    def release(self) -> None:
        """Throw. Without a drag, this is a click: it drops a new ball and leaves an old one be."""
        if self._ball_id is None:
            self._sandbox.spawn_at(self._start, self.velocity)
        elif self.velocity:
            self._sandbox.throw(self._ball_id, self.velocity)

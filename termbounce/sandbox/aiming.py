"""A throw in the making: its velocity and the path that it would take."""

import cmath
import math

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.samples import pair
from termbounce.sandbox.commands import RefusalError, Throw
from termbounce.sandbox.state import State
from termbounce.sandbox.viewer import Viewer

# In a second of play. A drag across a third of the world throws about that far on Earth.
SPEED_PER_METRE = 2.5

TURN_STEP = 5.0  # degrees
FINE = 0.1  # of a step
FIRST_SPEED = 10  # steps of speed, for a ball that stands still


class Aim:
    """A throw of a ball or, without one, of a new ball from the point `start`."""

    def __init__(self, viewer: Viewer, start: complex, ball_id: int | None) -> None:
        self._viewer = viewer
        self._start = start
        self._ball_id = ball_id
        self._top_speed = viewer.sandbox.simulation.scene.world.top_speed
        self.velocity = 0j

    def drag_to(self, point: complex) -> None:
        velocity = (point - self._start) * SPEED_PER_METRE / self._viewer.sandbox.state.time_scale
        self.velocity = velocity * self._top_speed / max(abs(velocity), self._top_speed)

    def path(self) -> Vectors:
        path = self._viewer.sandbox.preview(self._start, self._ball_id, self.velocity)
        return path if len(path) else np.array([self._start])  # as for a ball that has gone

    def release(self) -> None:
        """Throw. Without a drag, this is a click: it drops a new ball and leaves an old one be."""
        if self._ball_id is None:
            self._viewer.spawn_at(self._start, self.velocity)
        elif self.velocity:
            self._viewer.do(Throw(self._ball_id, pair(self.velocity)))


class KeyAim(Aim):
    """A throw of the selected ball, set in round steps of angle and speed."""

    def __init__(self, viewer: Viewer) -> None:
        viewer.select_if_none()
        row, simulation = viewer.selected_row, viewer.sandbox.simulation
        if row is None:
            raise RefusalError("There is nothing to throw: add a ball with b.")
        super().__init__(viewer, complex(simulation.balls.position[row]), viewer.selected)
        self.is_fine = False
        self._speed_step = _speed_step(viewer.sandbox.state)
        velocity = complex(simulation.balls.velocity[row])
        if abs(velocity) < self._speed_step:
            upward = cmath.rect(1, cmath.phase(-simulation.gravity) - math.pi / 4)
            velocity = FIRST_SPEED * self._speed_step * (upward if simulation.gravity else 1)
        self._speed = min(
            round(abs(velocity) / self._speed_step) * self._speed_step, self._top_speed
        )
        self._angle = round(math.degrees(cmath.phase(velocity)) / TURN_STEP) * TURN_STEP
        self.adjust()

    def toggle_fine(self) -> None:
        self.is_fine = not self.is_fine

    def adjust(self, turn: int = 0, speed: int = 0) -> None:
        """By so many steps anticlockwise, and so many faster."""
        share = FINE if self.is_fine else 1.0
        self._angle += turn * share * TURN_STEP
        faster = self._speed + speed * share * self._speed_step
        if faster > FINE * self._speed_step / 2:
            self._speed = min(faster, self._top_speed)
        self.velocity = cmath.rect(self._speed, math.radians(self._angle))


def _speed_step(state: State) -> float:
    """A round number that suits the world: 1 m/s in one of the usual size."""
    is_everyday = state.gravity.unit == 1  # where the speed of a fall sets the pace
    fitting = math.sqrt(abs(state.simulation.size)) / 5 if is_everyday else state.brisk_speed / 12
    return 10.0 ** round(math.log10(fitting))

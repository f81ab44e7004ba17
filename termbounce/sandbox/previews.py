"""The path that a throw would take, found by making it in a copy of the world."""

import time

import numpy as np

from termbounce.physics.arrays import Vectors
from termbounce.physics.simulation import STEP_RATE
from termbounce.sandbox import spawning
from termbounce.sandbox.state import State
from termbounce.scene.errors import SceneError

PREVIEW_STEPS = round(1.5 * STEP_RATE)
PREVIEW_BUDGET = 0.08  # CPU seconds; a preview that needs more is cut short
PREVIEW_CROWD = 200  # balls; among more than these, the preview heeds only the surfaces


def path_of_throw(
    state: State, start: complex, ball_id: int | None, velocity: complex, budget: float
) -> Vectors:
    """Where a ball, or else a new one at `start`, would be after each step."""
    if state.simulation.is_mid_step:  # only for a guest, whose aim does not hold up time
        return np.zeros(0, np.complex128)
    state = state.copy()
    simulation = state.simulation
    if ball_id is None:
        ball_id = simulation.next_id
        if len(simulation.balls) < state.most_bodies:
            spawning.near(state, start, velocity)
    elif simulation.balls.row_of(ball_id) is not None:
        simulation.set_velocity(ball_id, velocity)
    acts_from_afar = (
        simulation.scene.link or simulation.scene.joint or simulation.scene.world.attraction
    )
    if len(simulation.balls) > PREVIEW_CROWD and not acts_from_afar:
        simulation.remove_balls(simulation.balls.id[simulation.balls.id != ball_id].tolist())
    path = []
    deadline = time.thread_time() + budget
    while (row := simulation.balls.row_of(ball_id)) is not None:
        path.append(simulation.balls.position[row])
        if len(path) > PREVIEW_STEPS or time.thread_time() > deadline:
            break
        try:
            simulation.step(deadline=time.monotonic() + budget)
        except SceneError:  # a force law has failed, as it will after the throw
            break
        if simulation.is_mid_step:
            break
    return np.array(path, np.complex128)

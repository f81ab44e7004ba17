"""The short cut for balls that ignore each other must give what the whole step gives."""

import numpy as np
import pytest
from pytest import approx

from termbounce.physics import coasting, tolerances
from termbounce.scene.schema import Drain, Peg, Swarm
from tests.physics.worlds import books, wall, world

KINDS = [
    {"friction": 0, "restitution": 0},
    {"friction": 0, "restitution": 0.3, "spin": 5},
    {"friction": 0, "restitution": 1},
    {"restitution": 0.3},
]
ODD_KINDS = [{"damping": 0.5}, {"deceleration": 1.5}, {"method": "discrete"}, {"speed": 0}]


@pytest.mark.parametrize(
    ("edges", "gravity"),
    [("bounce", (0, -9.81)), ("bounce", (15, 4)), ("wrap", (0, -9.81)), ("open", (0, 0))],
)
def test_each_step_agrees_with_one_that_takes_every_stage(edges, gravity, monkeypatch):
    swarms = [Swarm(count=300, radius=0.03, speed=3, **kind) for kind in KINDS]
    swarms += [Swarm(**{"count": 20, "radius": 0.1, "speed": 9} | kind) for kind in ODD_KINDS]
    things = wall(1 + 6j, 6 + 4j, 9 + 3.6j, 12 + 5j), wall(15 + 3j, 9 + 1j, friction=0)
    things += (Peg(position=(4, 2), radius=0.5),)
    drain = Drain(region=((13, 0), (13.2, 0.5)))
    quick = world(*swarms, *things, drain, gravity=gravity, edges=edges, ball_collisions=False)
    start, coasted, coast = books(quick), [], coasting.coast
    monkeypatch.setattr(coasting, "coast", lambda *given: coasted.append(coast(*given)))
    monkeypatch.setattr(tolerances, "BUSY_SHARE", 1)

    for _ in range(120):
        full = quick.copy()
        monkeypatch.setattr(tolerances, "COASTING_BALLS", np.inf)
        full.step()
        monkeypatch.setattr(tolerances, "COASTING_BALLS", 0)
        quick.step()
        for balls in quick.balls, full.balls:
            balls.calm_time[balls.asleep] = 1  # how long a sleeper has slept means nothing
        for ours, theirs in zip(quick.balls.columns(), full.balls.columns(), strict=True):
            np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)
        assert quick.drained == full.drained
        assert quick.ledger.collisions == full.ledger.collisions
        assert quick.ledger.tunnelled == full.ledger.tunnelled
        assert books(quick) == approx(books(full), abs=1e-9 * abs(start))
    assert len(coasted) == 120

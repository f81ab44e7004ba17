"""What an event did, for whoever has asked to be told."""

from typing import final

from mypy_extensions import i64

from termbounce.physics.core.state.bodies import Body
from termbounce.physics.core.vectors import zero


@final
class Record:
    """What one event did, kept only while someone is recording."""

    def __init__(self, kind: str, time: float, body: Body, owner: i64) -> None:
        self.kind, self.time, self.owner = kind, time, owner
        self.name = ""  # of a joint
        self.parties = [Party(body, time)]
        self.normal, self.point = zero(), zero()
        self.normal_impulse, self.friction_impulse = 0.0, 0.0
        self.restitution, self.friction, self.kick = 0.0, 0.0, 0.0
        self.surface_velocity = zero()
        # For the discrete method.
        self.is_mended = False
        self.is_edge = False
        self.before = zero()
        self.depth = 0.0
        self.corrected = zero()


@final
class Party:
    """One body's side of a record."""

    def __init__(self, body: Body, time: float) -> None:
        self.id, self.label = body.id, body.label
        self.position_in = self.position_out = body.position_at(time)
        self.velocity_in = self.velocity_out = body.velocity_at(time)
        self.spin_in = self.spin_out = body.spin_at(time)

    def finish(self, body: Body, time: float) -> None:
        self.position_out, self.velocity_out = body.position_at(time), body.velocity_at(time)
        self.spin_out = body.spin_at(time)

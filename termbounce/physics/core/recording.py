"""What an event did, for whoever has asked to be told."""

from typing import final

from mypy_extensions import i64

from termbounce.physics.core.bodies import Ball, Contact
from termbounce.physics.core.vectors import zero


@final
class Record:
    """What one event did, kept only while someone is recording."""

    def __init__(self, kind: str, time: float, ball: Ball, owner: i64) -> None:
        self.kind, self.time, self.owner = kind, time, owner
        self.parties = [Party(ball, time)]
        self.normal = zero()
        self.push, self.rub = 0.0, 0.0
        self.restitution, self.friction, self.kick = 0.0, 0.0, 0.0
        self.surface_velocity = zero()
        # For the discrete method.
        self.is_mended = False
        self.is_edge = False
        self.before = zero()
        self.depth = 0.0
        self.corrected = zero()

    def finish(self, contact: Contact, kick: float) -> None:
        self.parties[0].finish(contact.first)
        if len(self.parties) > 1:
            self.parties[1].finish(contact.second)
        self.normal, self.push, self.rub = contact.normal, contact.push, contact.rub
        self.restitution, self.friction, self.kick = contact.restitution, contact.friction, kick
        self.surface_velocity = contact.surface_velocity


@final
class Party:
    """One ball's side of a record."""

    def __init__(self, ball: Ball, time: float) -> None:
        self.id, self.label = ball.id, ball.label
        self.position_in = self.position_out = ball.position_at(time)
        self.velocity_in = self.velocity_out = ball.velocity_at(time)
        self.spin_in = self.spin_out = ball.spin_at(time)

    def finish(self, ball: Ball) -> None:
        self.position_out, self.velocity_out = ball.position, ball.velocity
        self.spin_out = ball.spin

"""What a guest may do to the world. The host checks this, whatever the guest's app has checked."""

from termbounce.sandbox import commands
from termbounce.sandbox.commands import Command, RefusalError
from termbounce.sandbox.effects import Stream
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Role

MOST_BODIES = 1_000  # in the world; past it guests add none, so that it stays quick for all
MOST_DRAWN = 100  # walls beyond the scene's own
FASTEST_THROW = 100  # world sizes a second
MOST_WHILE_PAUSED = 200  # commands; the history keeps all that are given at one step
MOST_UNANSWERED = 45  # frames, over a second, that a silent guest's hand stays down
ADD_BODIES = commands.Spawn, commands.SpawnBox, commands.SpawnAt, commands.Pour


class Rules:
    def __init__(self, sandbox: Sandbox, role: Role) -> None:
        self._sandbox, self._role = sandbox, role
        self._paused_at, self._while_paused = -1, 0

    def check_lead(self) -> None:
        """For a pause, a step, a change of speed, a restart or a slider. Raises RefusalError."""
        if self._role != "lead":
            raise RefusalError("Only the host can do that.")

    def check(self, command: Command) -> None:
        """Raises RefusalError."""
        if self._role == "watch":
            raise RefusalError("Guests only watch.")
        if self._sandbox.is_stopped and not isinstance(command, commands.LetGo):
            self._check_while_stopped()
        simulation = self._sandbox.simulation
        if isinstance(command, ADD_BODIES) and self._is_crowded:
            raise RefusalError(
                f"Guests add nothing to a slowed world, or past {MOST_BODIES:,} bodies."
            )
        if isinstance(command, commands.DrawWall):
            drawn = len(simulation.surfaces()) - len(simulation.scene.surfaces)
            if drawn >= MOST_DRAWN:
                raise RefusalError(f"Guests draw no more than {MOST_DRAWN} walls. Rub some out.")
        if self.is_too_fast(complex(*getattr(command, "velocity", ()))):
            raise RefusalError("That throw is too fast for a shared world.")

    def is_too_fast(self, velocity: complex) -> bool:
        return abs(velocity) > FASTEST_THROW * self._sandbox.state.brisk_speed

    def _check_while_stopped(self) -> None:
        if self._role != "lead":
            raise RefusalError("The host has paused the world.")
        now = self._sandbox.history.now
        self._while_paused = self._while_paused + 1 if now == self._paused_at else 1
        self._paused_at = now
        if self._while_paused > MOST_WHILE_PAUSED:
            raise RefusalError("Let time run on before you change more.")

    def must_let_go(self, hand: int, unanswered: int) -> bool:
        is_pouring = isinstance(self._sandbox.state.effects.get(hand), Stream)
        return unanswered > MOST_UNANSWERED or (is_pouring and self._is_crowded)

    @property
    def _is_crowded(self) -> bool:
        return self._sandbox.simulation.count >= MOST_BODIES or self._sandbox.clock.is_slowed

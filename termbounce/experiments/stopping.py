"""Ending a run early: at rest, or at the instant of an event."""

from termbounce.experiments.events import KINDS
from termbounce.physics.records import Event
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError, suggestion
from termbounce.scene.explanations import shown

REST = "rest"
WORDS = (*KINDS, REST)
SCOUTS_LEAD = 4.0  # s of play; longer than a world takes to fall asleep


class Stop:
    """The end of a run: one of `WORDS`, or an event with the thing named `what`."""

    def __init__(self, simulation: Simulation, what: object) -> None:
        self._simulation = simulation
        self.what = _meaning_of(what, simulation)
        self.is_reached = False
        self._scout: Simulation | None = None

    def rest_before(self, time: float, dt: float, end: float) -> float | None:
        """The instant at which all motion ends, if that is awaited and comes by `time`.

        Only a while later does the world know that it has come to rest. So a copy runs ahead, in
        the same steps of `dt`. Under a law of time it never knows, so rest must last to the `end`.
        """
        if self.what != REST:
            return None
        self._scout = scout = self._scout or self._simulation.copy()
        horizon = time + SCOUTS_LEAD * scout.scene.world.time_scale
        while not scout.is_still and scout.time < horizon:
            scout.step(dt)
        while (instant := scout.rested_since) is not None and instant <= time:
            if scout.is_still or scout.time >= end:
                return instant
            scout.step(dt)
        return None

    @property
    def disappointment(self) -> str:
        """What to say of a run that has ended without it."""
        awaited = self.what if self.what in WORDS else f"event with {shown(self.what)}"
        return f"--seconds ran out at {self._simulation.time:g} s, before any {awaited}"

    def awaits(self, event: Event) -> bool:
        if self.what in WORDS:
            return event.kind == self.what
        labels = self._simulation.labels
        balls = (labels[each].name for each in (event.label, event.other_label) if each is not None)
        return event.kind in KINDS and (event.against == self.what or self.what in balls)


def _meaning_of(what: object, simulation: Simulation) -> str:
    scene = simulation.scene
    surfaces = (surface.name for surface in simulation.surfaces())
    balls = scene.ball_names | {label.name for label in simulation.labels}
    names = {"edges", *surfaces, *scene.gate_names, *scene.drain_names, *balls}
    names |= {link.name for link in simulation.links()}
    names |= {joint.name for joint in simulation.joints()}
    names.update("pulley" for link in simulation.links() if link.table.over)
    known = [*WORDS, *sorted(names - {""})]
    if isinstance(what, str):
        if what in known:
            return what
        if what.lower() in WORDS:
            return what.lower()
    cure = suggestion(str(what), known) or f"Give {', '.join(WORDS)} or a name."
    problem = f"nothing in the scene is named {shown(what)}"
    raise SceneError(problem, place="until", cure=cure)

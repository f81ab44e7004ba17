"""From an event of the physics to the stages that explain it."""

from typing import NamedTuple

import numpy as np

from termbounce.physics.balls import SHAPES
from termbounce.physics.records import Bounce, Event
from termbounce.physics.simulation import Simulation
from termbounce.render.bodies import rim_of
from termbounce.render.units import duration
from termbounce.sandbox import impacts
from termbounce.sandbox.commands import RefusalError
from termbounce.sandbox.viewer import Viewer
from termbounce.text import printable
from termbounce.ui.explainer.continuous import Solved
from termbounce.ui.explainer.discrete import Mended, tunnel_stages
from termbounce.ui.explainer.friction import Slowed, friction_stages
from termbounce.ui.explainer.stages import Collider, Line, Role, Stage

EXPLAINED = ("impact", "tunnel")  # kinds of event
IN_WORDS = {"edges": "an edge", "pulley": "its pulley"}


class Explanation(NamedTuple):
    title: str
    note: str  # the method, and when
    stages: list[Stage]


def explain(simulation: Simulation, event: Event) -> Explanation:
    """`simulation` stands at the event, which is an impact or a ball tunnelling."""
    ids = [event.ball] if event.other is None else [event.ball, event.other]
    bodies = [_body(simulation, ball_id) for ball_id in ids]
    ball, detail, frame = bodies[0], event.detail, simulation.dt
    against = event.against or "a wall"
    surface = IN_WORDS.get(against) or printable(against)
    title, when = f"{ball.name} hits {surface}", f"at {duration(event.t, frame / 10)}"
    if isinstance(detail, Bounce):
        earlier = (e for e in simulation.events if e.kind == "impact" and e.t < event.t)
        since = max((e.t for e in earlier if e.ball in ids or e.other in ids), default=0.0)
        method, stages = "continuous", Solved(event, detail, bodies, since, frame).stages()
    else:
        assert detail is not None
        if event.kind == "tunnel":
            title = f"{ball.name} passes through {surface}"
            return Explanation(title, f"discrete, {when}", tunnel_stages(detail, ball, frame))
        method, stages = "discrete", Mended(event, detail, ball, simulation.gravity, frame).stages()
    if event.other is not None:
        title = f"{ball.name} (A) hits {bodies[1].name} (B)"
    elif against not in IN_WORDS and any(each.hits for each in simulation.scene.surfaces):
        stages = [_with_tangent(stage, event, ball) for stage in stages]
    return Explanation(title, f"{method}, {when}", stages)


def explain_friction(simulation: Simulation) -> Explanation | None:
    """Of the first body under each law, from its speed in the scene or else its present one."""
    balls, written = simulation.balls, simulation.scene.ball
    speeds = np.abs(balls.velocity)
    for row in np.flatnonzero(balls.id < len(written)):
        speeds[row] = max(speeds[row], abs(written[balls.id[row]].launch_velocity))
    constant, proportional = (
        next(
            (Slowed(float(speeds[row]), float(law[row])) for row in np.flatnonzero(law * speeds)),
            None,
        )
        for law in (balls.deceleration, balls.damping)
    )
    if not (constant or proportional):
        return None
    return Explanation(
        "How friction slows a ball", "", friction_stages(constant, proportional, simulation.dt)
    )


def explain_to(viewer: Viewer) -> tuple[Simulation, Explanation]:
    """The last impact. Where there has been none, the friction laws or else the next impact."""
    viewer.sandbox.catch_up()
    history = viewer.sandbox.history
    if sighting := impacts.last_sighting(history, history.now, viewer.selected, EXPLAINED):
        simulation, event = impacts.stand_at(history, sighting)
    elif laws := explain_friction(history.state.simulation):
        return history.state.simulation, laws
    elif ahead := impacts.look_ahead(history, viewer.selected, EXPLAINED):
        simulation, event = ahead
    else:
        subject = "There is" if viewer.selected is None else "The selected body has"
        raise RefusalError(f"{subject} no impact in the recorded past, and none is near.")
    if viewer.selected is None:
        viewer.select(event.ball)
    title, note, stages = explain(simulation, event)
    return simulation, Explanation(title, note if sighting else f"to come: {note}", stages)


def _with_tangent(stage: Stage, event: Event, ball: Collider) -> Stage:
    """The tangent at the contact stands in for a surface that the impact may have broken."""
    if not (stage.is_in_world and event.normal):
        return stage
    point = event.position - ball.radius * event.normal
    if isinstance(event.detail, Bounce):
        point = event.detail.point
    ends = [point + ball.radius * event.normal * end for end in (-3j, 3j)]
    marks = [Line(ends, Role.PLAIN), *stage.marks]
    return stage._replace(marks=marks, frame=stage.frame or stage.marks)


def _body(simulation: Simulation, ball_id: int) -> Collider:
    balls = simulation.balls
    row = balls.row_of(ball_id)
    assert row is not None
    name = printable(simulation.labels[balls.label[row]].name)
    corners, rounding = simulation.outline(ball_id)
    rim = rim_of(corners, rounding) * np.exp(1j * balls.angle[row]) if corners else ()
    name = name or f"{SHAPES[balls.shape[row]]} {ball_id}"
    radius, mass, inertia = (float(c[row]) for c in (balls.radius, balls.mass, balls.inertia))
    return Collider(name, radius, mass, inertia, bool(balls.rolls[row]), tuple(map(complex, rim)))

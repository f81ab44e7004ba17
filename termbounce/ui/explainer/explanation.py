"""From an event of the physics to the stages that explain it."""

from typing import NamedTuple

from termbounce.physics.records import Bounce, Event
from termbounce.physics.simulation import Simulation
from termbounce.text import printable
from termbounce.ui.explainer.continuous import Solved
from termbounce.ui.explainer.discrete import Mended, tunnel_stages
from termbounce.ui.explainer.stages import Body, Line, Role, Stage

IN_WORDS = {"edges": "an edge", "pulley": "its pulley"}


class Explanation(NamedTuple):
    title: str
    method: str
    stages: list[Stage]


def explain(simulation: Simulation, event: Event) -> Explanation:
    """`simulation` stands at the event, which is an impact or a ball tunnelling."""
    ids = [event.ball] if event.other is None else [event.ball, event.other]
    bodies = [_body(simulation, ball_id) for ball_id in ids]
    ball, detail = bodies[0], event.detail
    against = event.against or "a wall"
    surface = IN_WORDS.get(against) or printable(against)
    title = f"{ball.name} hits {surface}"
    if isinstance(detail, Bounce):
        earlier = (e for e in simulation.events if e.kind == "impact" and e.t < event.t)
        since = max((e.t for e in earlier if e.ball in ids or e.other in ids), default=0.0)
        method, stages = "continuous", Solved(event, detail, bodies, since).stages()
    else:
        assert detail is not None
        if event.kind == "tunnel":
            title = f"{ball.name} passes through {surface}"
            return Explanation(title, "discrete", tunnel_stages(detail, ball))
        method, stages = "discrete", Mended(event, detail, ball, simulation.gravity).stages()
    if event.other is not None:
        title = f"{ball.name} (A) hits {bodies[1].name} (B)"
    elif against not in IN_WORDS and any(each.hits for each in simulation.scene.surfaces):
        stages = [_with_tangent(stage, event, ball) for stage in stages]
    return Explanation(title, method, stages)


def _with_tangent(stage: Stage, event: Event, ball: Body) -> Stage:
    """The tangent at the contact stands in for a surface that the impact may have broken."""
    if not (stage.is_in_world and event.normal):
        return stage
    ends = [event.position + ball.radius * event.normal * end for end in (-1 - 3j, -1 + 3j)]
    marks = [Line(ends, Role.PLAIN), *stage.marks]
    return stage._replace(marks=marks, frame=stage.frame or stage.marks)


def _body(simulation: Simulation, ball_id: int) -> Body:
    balls = simulation.balls
    row = balls.row_of(ball_id)
    assert row is not None
    name = printable(simulation.labels[balls.label[row]].name) or f"ball {ball_id}"
    radius, mass, inertia = (float(c[row]) for c in (balls.radius, balls.mass, balls.inertia))
    return Body(name, radius, mass, inertia, bool(balls.rolls[row]))

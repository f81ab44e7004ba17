"""From a scene's links and joints to the core's, and back to readings of them."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

from termbounce.physics.core import commands, gauges, population
from termbounce.physics.core.shapes.joints import link_length, point_of
from termbounce.physics.core.state import bodies
from termbounce.physics.core.state.bodies import HINGE, Body, End
from termbounce.physics.core.state.space import Space
from termbounce.physics.models import pair
from termbounce.physics.pieces import pulley_at
from termbounce.physics.readings import JointReading, LinkReading
from termbounce.scene.schema import Joint, Link, body_at

KINDS = {
    "rod": bodies.ROD,
    "string": bodies.STRING,
    "spring": bodies.SPRING,
    "hinge": bodies.HINGE,
    "weld": bodies.WELD,
    "rail": bodies.RAIL,
}
STUCK = Joint(kind="weld", bodies=())  # stands for the table of a sticky body's weld

Hold = tuple[Body, complex | None, bool]  # a body or the ground, a point of it, and if it is wound


def add_link(space: Space, table: Link, holds: Sequence[Hold]) -> int:
    pulleys = [complex(*pulley) for pulley in table.over]
    if holds[0][0] is space.ground:  # the core's first end is always on a body
        holds, pulleys = holds[::-1], pulleys[::-1]
    places = [complex(*body.position_at(space.now)) if at is None else at for body, at, _ in holds]
    aims = [pulleys[0], pulleys[-1]] if pulleys else places[::-1]
    first, last = (_end(space, hold, aim) for hold, aim in zip(holds, aims, strict=True))
    joint = _joint(space, table, first, last, f"link{space.next_joint + 1}")
    if pulleys:
        first.pulley, last.pulley = (pulley_at(pair(aim)) for aim in aims)
        joint.fixed_length = sum(abs(b - a) for a, b in pairwise(pulleys))
    if table.kind == "spring":
        joint.stiffness, joint.damping = table.actual_stiffness, table.actual_damping
    joint.rest_length = (
        link_length(space, joint, space.now) if table.length is None else table.length
    )
    population.add_joint(space, joint)
    return joint.id


def _end(space: Space, hold: Hold, aim: complex) -> End:
    body, at, is_wound = hold
    if at is None:
        return End(body, (0.0, 0.0))
    if not is_wound:
        return population.end_at(space, body, pair(at))
    end, arm = End(body, (0.0, 0.0)), at - complex(*body.position_at(space.now))
    end.drum = math.copysign(abs(arm), (arm * (aim - at).conjugate()).imag)
    return end


def add_joint(space: Space, table: Joint, held: Sequence[Body], number: int) -> int:
    first, second = (*held, space.ground)[:2]
    place = table.position or first.position_at(space.now)
    corners, segment = [complex(*corner) for corner, _ in groupby(table.points)], 0
    if table.kind == "rail":  # its body may have been typed a little off it
        segment, foot = _nearest_on_rail(corners, complex(*place))
        commands.set_position(space, first, place := pair(foot))
    ends = (population.end_at(space, body, place) for body in (first, second))
    joint = _joint(space, table, next(ends), next(ends), f"joint{number + 1}")
    joint.track = [pair(corner) for corner in corners]
    joint.segment = segment
    population.add_joint(space, joint)
    return joint.id


def _nearest_on_rail(corners: Sequence[complex], point: complex) -> tuple[int, complex]:
    """The number of the nearest segment, and its nearest point."""
    feet = [
        start + (end - start) * min(max(((point - start) / (end - start)).real, 0), 1)
        for start, end in pairwise(corners)
    ]
    return min(enumerate(feet), key=lambda foot: abs(foot[1] - point))


def _joint(space: Space, table: Link | Joint, first: End, last: End, name: str) -> bodies.Joint:
    joint = bodies.Joint(space.next_joint, KINDS[table.kind], first, last)
    joint.table, joint.name, joint.strength = table, table.name or name, table.breaks or math.inf
    space.next_joint += 1
    return joint


def links_of(space: Space) -> list[LinkReading]:
    readings = []
    for joint in space.joints.values():
        if isinstance(table := joint.table, Link):
            ends = [joint.first, joint.last][:: -1 if body_at(table.ends[0]) is None else 1]
            first, last = (complex(*gauges.leaving_point(space, joint, end)) for end in ends)
            path = first, *(complex(*pulley) for pulley in table.over), last
            sizes = link_length(space, joint, space.now), joint.rest_length
            a, b = (None if end.body is space.ground else end.body.id for end in ends)
            force = gauges.tension(space, joint)
            readings.append(LinkReading(joint.id, table, table.name, path, *sizes, force, (a, b)))
    return readings


def joints_of(space: Space, first_id: int) -> list[JointReading]:
    """Their ids count from `first_id` of the core's."""
    readings = []
    for joint in space.joints.values():
        if joint.kind >= HINGE:
            table = joint.table if isinstance(joint.table, Joint) else STUCK
            force, torque = gauges.joint_force(space, joint)
            place = complex(*point_of(space, joint.first, space.now))
            ids = tuple(
                end.body.id for end in (joint.first, joint.last) if end.body is not space.ground
            )
            number = joint.id - first_id
            name = joint.name or f"joint{number + 1}"
            readings.append(
                JointReading(number, table, name, table.kind, place, complex(*force), torque, ids)
            )
    return readings

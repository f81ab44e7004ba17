"""Checking a joint against the bodies that it joins."""

from collections.abc import Sequence
from itertools import pairwise

from termbounce.scene import limits
from termbounce.scene.errors import Keys, SceneError
from termbounce.scene.explanations import shown
from termbounce.scene.geometry import nearest_on_segment
from termbounce.scene.links import End, Roll
from termbounce.scene.schema import Joint, Scene


def check_joints(scene: Scene) -> None:
    roll = Roll(scene if scene.joint else Scene())
    for row, joint in enumerate(scene.joint):
        keys = ("joint", row)
        check_joint(joint, [roll.end(name, (*keys, "bodies")) for name in joint.bodies], keys)


def check_joint(joint: Joint, bodies: Sequence[End], keys: Keys = ()) -> None:
    if joint.kind == "rail":
        centre, corners = complex(*bodies[0].position), [complex(*p) for p in joint.points]
        nearest = min(
            (nearest_on_segment(centre, start, end) for start, end in pairwise(corners)),
            key=lambda point: abs(point - centre),
        )
        if abs(nearest - centre) > limits.RAIL_TOLERANCE * bodies[0].reach:
            problem = (
                f"the rail misses the centre of {shown(joint.bodies[0])} "
                f"by {abs(nearest - centre):.3g} m"
            )
            cure = f"Move the rail, or put that centre at [{nearest.real:g}, {nearest.imag:g}]."
            raise SceneError(problem, keys=(*keys, "points"), cure=cure)

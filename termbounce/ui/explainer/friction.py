"""The stages of the two friction laws, each with a graph of speed against time."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from termbounce.ui.explainer.stages import Line, Mark, Number, Role, Stage, arrow

GRAPH = 1.3 + 1j  # its width and height
PIECES = 40
SHOWN_STOPS, SHOWN_DECAYS = 1.5, 4.0  # the graph's span, in times to stop and in 1 / damping


class Slowed(NamedTuple):
    """A body's first speed, and the coefficient of the law that slows it."""

    speed: float
    coefficient: float


def friction_stages(
    constant: Slowed | None, proportional: Slowed | None, frame: float
) -> list[Stage]:
    span = max(
        SHOWN_STOPS * constant.speed / constant.coefficient if constant else 0,
        SHOWN_DECAYS / proportional.coefficient if proportional else 0,
    )
    top = max(each.speed for each in (constant, proportional) if each)
    axes = [arrow(0, GRAPH.real, Role.FAINT, "time"), arrow(0, 1.1j, Role.FAINT, "speed")]

    def curve(speed_at: Callable[[float], float], role: Role, label: str) -> list[Mark]:
        shares = np.linspace(0, 1, PIECES).tolist()
        points = [complex(s * GRAPH.real, speed_at(s * span) / top) for s in shares]
        named = PIECES // (5 if role is Role.FAULT else 2)
        return [Line(points, role), Line(points[named - 1 : named + 1], role, label)]

    stages, curves, distances = [], [], []
    if constant:
        v, a = constant
        curves += curve(lambda t: max(v - a * t, 0), Role.FAULT, "constant")
        distances.append(Number("constant", v**2 / (2 * a), "m", Role.FAULT))
        stages.append(_constant(v, a, frame)._replace(marks=[*axes, *curves]))
    if proportional:
        u, k = proportional
        curves += curve(lambda t: u * math.exp(-k * t), Role.IN, "proportional")
        distances.append(Number("proportional", u / k, "m", Role.IN))
        stages.append(_proportional(u, k, frame)._replace(marks=[*axes, *curves[-2:]]))
    if constant and proportional:
        caption = (
            "The area under each curve is the distance that the ball goes. One gets there and"
            " stops. The other is ever nearer, and never arrives."
        )
        stages.append(Stage("Compare", caption, distances, [*axes, *curves], is_in_world=False))
    return stages


def _constant(speed: float, deceleration: float, frame: float) -> Stage:
    return Stage(
        "Constant",
        "Each frame takes the same amount off the speed, as when a puck slides. It stops dead."
        " Without the test for zero it would set off backward.",
        [
            Number("first speed", speed, "m/s"),
            Number("deceleration", deceleration, "m/s²", Role.FAULT),
            Number("off a frame", deceleration * frame, "m/s"),
            Number("stops after", speed / deceleration, "s"),
            Number("distance", speed**2 / (2 * deceleration), "m"),
        ],
        [],
        formula="distance = v² / (2 deceleration)",
        is_in_world=False,
        code=(
            "speed = vel.length()",
            "left = max(speed - deceleration * dt, 0)",
            "vel *= left / speed if speed else 0",
        ),
    )


def _proportional(speed: float, damping: float, frame: float) -> Stage:
    return Stage(
        "Proportional",
        "Each frame takes the same share of the speed, as in syrup. The slower the ball, the less"
        " it loses, so it only fades away.",
        [
            Number("first speed", speed, "m/s"),
            Number("damping", damping, "/s", Role.IN),
            Number("kept a frame", 100 * math.exp(-damping * frame), "%"),
            Number("halves every", math.log(2) / damping, "s"),
            Number("distance", speed / damping, "m"),
        ],
        [],
        formula="distance = v / damping",
        is_in_world=False,
        code=("kept = exp(-damping * dt)", "vel *= kept"),
    )

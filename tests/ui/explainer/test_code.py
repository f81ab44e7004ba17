"""The Python that the discrete stages show does what the physics did."""

import math
from dataclasses import dataclass

import pytest

from termbounce.ui.explainer.explanation import explain
from termbounce.ui.explainer.friction import Slowed, friction_stages
from tests.ui.explainer.impacts import first_impact


@dataclass
class Vector:
    x: float
    y: float

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        return self + other * -1

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    def dot(self, other):
        return self.x * other.x + self.y * other.y

    def length(self):
        return math.hypot(self.x, self.y)


def run(stages, **names):
    names = {k: Vector(v.real, v.imag) if isinstance(v, complex) else v for k, v in names.items()}
    names |= {"dt": 1 / 60, "radius": 0.25, "restitution": 0.5, "exp": math.exp}
    for stage in stages:
        assert 2 <= len(stage.code) <= 3
        exec("\n".join(stage.code), names)
    return {k: complex(v.x, v.y) if isinstance(v, Vector) else v for k, v in names.items()}


@pytest.mark.parametrize(
    ("name", "pos", "vel", "gravity"),
    [("wall", 4 + 2.3j, 9 - 11.8j, -12j), ("edge", 4 + 0.3j, 9 - 12j, 0j)],
)
def test_the_code_of_a_bounce(name, pos, vel, gravity):
    simulation, event = first_impact(name)
    stages = [stage for stage in explain(simulation, event).stages if stage.title != "True path"]
    after = run(stages, pos=pos, vel=vel, gravity=gravity, on_wall=1 + 2j, normal=1j)
    assert (after["pos"], after["vel"]) == pytest.approx((event.position, event.velocity_out))


def test_the_code_of_tunnelling_misses_the_wall_and_then_finds_it():
    stages, start = explain(*first_impact("tunnel")).stages, 7.6 + 4j
    after = run(stages, pos=start, last=start, vel=60 + 0j, on_wall=8 + 1j, normal=-1 + 0j)
    assert after["crossed"] and not after["hit"]


def test_the_code_of_the_friction_laws():
    constant, proportional, _ = friction_stages(Slowed(5, 1), Slowed(5, 1), 1 / 60)
    assert run([constant] * 60, vel=3 + 4j, deceleration=1)["vel"] == pytest.approx(2.4 + 3.2j)
    assert run([constant] * 60, vel=3 + 4j, deceleration=9)["vel"] == 0
    assert run([proportional] * 60, vel=5 + 0j, damping=1)["vel"] == pytest.approx(5 / math.e)

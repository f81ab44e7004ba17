"""What must make no difference: far things, the file's order, the frame, the scale and the rate."""

import random
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    SAND,
    G,
    ball,
    curve,
    heading,
    link,
    motion,
    pair,
    peg,
    run,
    swarm,
    wall,
    world,
)

EXACT, INTEGRATED = 1e-6, 2e-3  # m and m/s: for separate impacts, and where forces vary
SECONDS = 1.5


@dataclass(frozen=True)
class Frame:
    """Scenes are written about the origin, and put into the world through one of these.

    Gravity is scaled with the lengths, so that all times stay the same.
    """

    degrees: float = 0
    scale: float = 1
    hand: int = 1  # -1 in a mirror

    def vector(self, given):
        return complex(given.real, self.hand * given.imag) * heading(self.degrees) * self.scale

    def point(self, given):
        return (20 + 20j) * self.scale + self.vector(given)

    def ball(self, position, velocity=0j, radius=0.25, spin=0, mass=1, **keys):
        placed = self.point(position), self.vector(velocity)
        return ball(*placed, radius=radius * self.scale, spin=spin * self.hand, mass=mass, **keys)

    def wall(self, *points, **keys):
        return wall(*map(self.point, points), **keys)

    def readings(self, balls):
        """Positions, velocities and the speeds of rims, as the scene's author would see them."""
        vectors = np.array([balls.position - self.point(0), balls.velocity]) / self.vector(1)
        rims = balls.spin * balls.radius / self.scale * self.hand
        return np.array([*(vectors.real + 1j * self.hand * vectors.imag), rims])


def bounces(frame):
    dice = random.Random(1)
    for place in -2 + 1j, -1 + 2j, 0.3 + 1.5j, 1.2 + 2j, 2 + 0.5j:
        launch = dice.uniform(2, 6) * heading(dice.uniform(0, 360))
        traits = {"spin": dice.uniform(-9, 9), "mass": dice.uniform(1, 3), "friction": 0.2}
        yield frame.ball(place, launch, dice.uniform(0.2, 0.4), restitution=0.9, **traits)
    yield frame.wall(-3 - 2j, 3 - 1.5j, 3.5 + 3j, -3 + 3.5j, closed=True)
    yield frame.wall(-1.5 - 0.5j, -0.5)
    yield peg(frame.point(1 - 0.3j), 0.3 * frame.scale)


def two_at_once(frame):
    for place, velocity in (-2, 4), (0.25j, 0), (-0.25j, 0), (3, -1):
        yield frame.ball(place, velocity, restitution=0.8)


def skid_and_roll(frame):
    down = heading(-20)
    yield frame.ball(0.25j * down, 2 * down, spin=15, **SAND)
    yield frame.ball((3 + 0.25j) * down, -down, rolls=False, **SAND)
    yield frame.wall(-2 * down, 15 * down)


def bowl(frame):
    yield frame.ball(1.75 * heading(-30), friction=0.15, restitution=0.3)
    yield curve(frame.point(0), 2 * frame.scale)


def pendulums(frame):
    yield frame.ball(1.5 * heading(-40), name="upper")
    yield frame.ball(2.5 * heading(-40), name="lower", mass=2)
    yield frame.ball(5 - 1j, 1, name="sprung")
    yield link("rod", frame.point(0), "upper")
    yield link("string", "upper", "lower")
    yield link("spring", frame.point(5), "sprung", stiffness=30, damping=0.2)


def mill(frame):
    yield frame.ball(1.2 + 1.5j, restitution=0.8, friction=0.2)
    turning = motion("steady", 6, pivot=frame.point(0), turn=360 * frame.hand)
    yield frame.wall(-2, 2, motion=turning)


def comet(frame):
    yield frame.ball(3, 4j, air_drag=0.05 / frame.scale)
    yield peg(frame.point(-1 - 1j), 0.2 * frame.scale, pull=30 * frame.scale**3)


SCENES = {
    bounces: EXACT,
    two_at_once: EXACT,
    skid_and_roll: EXACT,
    bowl: INTEGRATED,
    pendulums: INTEGRATED,
    mill: EXACT,
    comet: INTEGRATED,
}
PLAIN = Frame()


@cache
def outcome(things, frame=PLAIN, order=1, rate=60):
    size = (40 * frame.scale,) * 2
    simulation = world(
        *list(things(frame))[::order], gravity=pair(frame.vector(-G * 1j)), size=size
    )
    return frame.readings(run(simulation, SECONDS, rate))[:, ::order]


CHANGES = {
    "reversed": {"order": -1},
    "mirrored": {"frame": Frame(degrees=180, hand=-1)},
    "on its side": {"frame": Frame(degrees=90)},
    "turned": {"frame": Frame(degrees=217)},
    "small": {"frame": Frame(scale=1 / 70)},
    "large": {"frame": Frame(scale=90)},
    "2 Hz": {"rate": 2},
    "1,000 Hz": {"rate": 1000},
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("things", SCENES)
def test_an_orderly_scene_runs_the_same_course(things, change):
    assert outcome(things, **CHANGES[change]) == approx(outcome(things), abs=SCENES[things])


def drop_on_a_stack():
    return [ball(2 + height * 1j, restitution=0.9) for height in (0.25, 0.75, 6.25)]


def collapsing_heap():
    return [
        ball(1 + 0.55 * (n % 4) + 0.02 * n + (0.3 + 0.55 * (n // 4)) * 1j, **SAND)
        for n in range(16)
    ]


def swinging_chain():
    balls = [ball(3.5 + n / 2 + 7j, name=str(n), radius=0.1) for n in range(4)]
    return [*balls, *(link("rod", *ends) for ends in pairwise([3 + 7j, *"0123"]))]


FAR = ((10, 0), (14, 5))
BYSTANDERS = {
    "a pile": [swarm(200, radius=0.12, region=FAR, **SAND)],
    "an elastic jam": [swarm(60, radius=0.2, region=FAR, deceleration=1.5)],
    "dust and a boulder": [
        ball(12 + 7j, radius=1.9),
        swarm(50, radius=0.005, speed=90, region=FAR),
    ],
    "a stiff spring": [ball(12 + 5j, name="b"), link("spring", "b", 12 + 6j, stiffness=1e6)],
    "a stalled piston": [
        ball(12 + 0.25j, **SAND),
        wall(11 + 1j, 13 + 1j, motion=motion("once", 0.1, -1j)),
    ],
    "discrete balls": [swarm(20, region=FAR, method="discrete")],
}


@pytest.mark.parametrize("bystanders", BYSTANDERS)
@pytest.mark.parametrize("things", [drop_on_a_stack, collapsing_heap, swinging_chain])
def test_what_cannot_reach_a_ball_changes_nothing_for_it(things, bystanders):
    alone, watched = (
        run(world(*things(), wall(8, 8 + 9j), *others, gravity=EARTH), SECONDS)
        for others in ([], BYSTANDERS[bystanders])
    )
    assert watched.position[: len(alone)] == approx(alone.position, abs=1e-9)
    assert watched.velocity[: len(alone)] == approx(alone.velocity, abs=1e-9)


def test_a_drop_on_a_stack_rebounds_as_a_series_of_separate_impacts_would():
    speeds = [0.0, 0.0, 0.0, -((2 * G * 5) ** 0.5)]  # of the floor, and of the balls upward
    while closing := [n for n in range(3) if speeds[n] > speeds[n + 1] + 1e-12]:
        lower = closing[0]
        change = 1.9 * (speeds[lower] - speeds[lower + 1])
        speeds[lower + 1] += change / 2 if lower else change
        speeds[lower] -= change / 2 if lower else 0
    simulation = world(*drop_on_a_stack(), gravity=EARTH)
    flight = 1.1 - (2 * 5 / G) ** 0.5
    assert run(simulation, 1.1).velocity[2].imag + G * flight == approx(speeds[3], rel=0.01)

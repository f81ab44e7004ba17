"""The core against an independent solver, which can tell right physics from balanced books."""

import random

import numpy as np
import pytest
from pytest import approx

from tests.physics import oracle
from tests.physics.worlds import (
    EARTH,
    ball,
    books,
    heading,
    peg,
    run,
    wall,
    world,
)

TOLERANCE = 1e-6  # m, m/s and rad/s
WINDOW = 0.25  # s after which the oracle starts afresh, before chaos can magnify rounding


def pinball(seed, gravity=EARTH, **wrong):
    """`wrong` gives factors by which to falsify the balls' traits."""
    dice, balls = random.Random(seed), []
    for column in range(7):
        traits = {
            "radius": dice.uniform(0.1, 0.35),
            "mass": dice.uniform(0.5, 4),
            "inertia": dice.uniform(0.4, 0.9),
            "restitution": dice.uniform(0.85, 0.99),
            "friction": dice.choice([0.05, 0.6]),
        }
        if column % 2:
            traits |= {key: traits[key] * factor for key, factor in wrong.items()}
        launch = dice.uniform(3, 9) * heading(dice.uniform(0, 360))
        balls.append(ball(0.5 + 0.8 * column + 4.4j, launch, spin=dice.uniform(-20, 20), **traits))
    walls = wall(0.9 + 2.8j, 2 + 2j, 2.8 + 2.3j), wall(4.2 + 1j, 5 + 1.9j)
    pegs = peg(4 + 3j, 0.4), peg(2.5 + 0.9j, 0.05)
    return world(*balls, *walls, *pegs, gravity=gravity, size=(6, 5))


def worst_disagreement(simulation, traits, seconds):
    """The oracle's balls have `traits`, and start each window where the simulation's are."""
    worst, impacts = 0, 0
    for _ in range(round(seconds / WINDOW)):
        discs = oracle.discs_of(traits)
        for disc, now in zip(discs, oracle.discs_of(simulation.balls), strict=True):
            disc.position, disc.velocity, disc.spin = now.position, now.velocity, now.spin
        impacts += oracle.advance(discs, simulation.scene, WINDOW)
        balls = run(simulation, WINDOW)
        for name in "position", "velocity", "spin":
            theirs = [getattr(disc, name) for disc in discs]
            worst = max(worst, np.abs(getattr(balls, name) - theirs).max())
    return worst, impacts


@pytest.mark.parametrize(("seed", "gravity"), [(1, EARTH), (2, EARTH), (3, (4, -3)), (4, (0, 0))])
def test_every_impact_agrees_with_the_oracle(seed, gravity):
    simulation = pinball(seed, gravity)
    worst, impacts = worst_disagreement(simulation, simulation.balls, 1.5)
    assert worst < TOLERANCE
    assert simulation.ledger.collisions == impacts > 20


@pytest.mark.parametrize("trait", ["restitution", "friction", "inertia", "mass", "radius"])
def test_the_oracle_catches_an_error_of_a_thousandth_that_the_books_miss(trait):
    simulation = pinball(1, **{trait: 0.999})
    start = books(simulation)
    worst, _ = worst_disagreement(simulation, pinball(1).balls, 0.5)
    assert worst > 100 * TOLERANCE
    assert books(simulation) == approx(start, rel=1e-9)

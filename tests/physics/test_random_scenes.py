"""What must hold in any scene."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from termbounce.scene.schema import Drain, Emitter, Peg
from tests.physics.worlds import (
    PILE_ERROR,
    ball,
    bits,
    clearance,
    energy,
    is_inside,
    run,
    wall,
    watching,
    world,
)

PEN = [2 + 1j, 8 + 0.2j, 14 + 2j, 13 + 8j, 8 + 6.5j, 3 + 8.5j]
SECONDS = 0.5

# Coarse grids make touching, coinciding and parallel things common.
places = st.builds(lambda x, y: complex(x, y) / 4, st.integers(20, 44), st.integers(7, 24))
velocities = st.builds(
    lambda x, y, scale: complex(x, y) * scale,
    st.integers(-3, 3),
    st.integers(-3, 3),
    st.sampled_from([0, 0.01, 1, 3, 60]),
)
gravities = st.sampled_from([(0, 0), (0, -9.81), (0, -1.62), (15, -20)])
shapes = {"radius": st.sampled_from([0.03, 0.125, 0.25, 0.5]), "spin": st.sampled_from([0, 9])}
any_balls = st.builds(
    ball,
    places,
    velocities,
    mass=st.sampled_from([None, 0.1, 50]),
    restitution=st.sampled_from([0, 0.5, 0.95, 1]),
    friction=st.sampled_from([0, 0.2, 1.5]),
    rolling_resistance=st.sampled_from([0, 0.1]),
    deceleration=st.sampled_from([0, 0, 1.5]),
    damping=st.sampled_from([0, 0, 0.5]),
    **shapes,
)
obstacles = st.lists(
    st.lists(places, min_size=2, max_size=4, unique=True).map(lambda points: wall(*points))
    | places.map(lambda at: Peg(position=(at.real, at.imag), radius=0.25)),
    max_size=4,
)


@given(st.lists(any_balls, min_size=1, max_size=12), obstacles, gravities)
def test_nothing_escapes_and_the_ledger_balances(balls, things, gravity):
    simulation = world(*balls, *things, wall(*PEN, closed=True), gravity=gravity)
    in_play = simulation.kinetic() + simulation.balls.mass.sum() * np.hypot(*gravity) * 9 + 1e-3
    for state in watching(simulation, SECONDS, PILE_ERROR):
        assert is_inside(state.position, PEN).all()
        assert np.isfinite([state.velocity, state.spin]).all()
        assert simulation.ledger.lost > -1e-4 * in_play
    assert simulation.ledger.tunnelled == 0


@given(st.lists(st.builds(ball, places, velocities, **shapes), max_size=8), obstacles, gravities)
def test_elastic_balls_that_start_clear_keep_their_energy(balls, things, gravity):
    simulation = world(*things, gravity=gravity)
    for each in balls:
        at, others = complex(*each.position), simulation.balls
        room = clearance(simulation, at)
        if (np.abs(others.position - at) - others.radius).min(initial=room) > each.radius + 0.01:
            simulation.add_ball(each)
    start = energy(simulation)
    run(simulation, SECONDS)
    assert energy(simulation) == approx(start, rel=1e-9, abs=1e-9)


@given(
    st.lists(any_balls, max_size=8),
    obstacles,
    gravities,
    st.sampled_from(["bounce", "wrap", "open"]),
)
def test_a_run_and_a_copy_of_it_repeat_bit_for_bit(balls, things, gravity, edges):
    source = Emitter(position=(8, 7), velocity=(0, -9), rate=30, spread=90, radius=0.1)
    scene = *balls, *things, source, Drain(region=((7, 5), (9, 5.5)))
    first, second = (world(*scene, gravity=gravity, edges=edges) for _ in range(2))
    run(first, 0.1), run(second, 0.1)
    twin = second.copy()
    run(second, 0.05)
    run(first, 0.1), run(twin, 0.1)
    assert bits(first) == bits(twin)
    assert (first.ledger, first.drained) == (twin.ledger, twin.drained)

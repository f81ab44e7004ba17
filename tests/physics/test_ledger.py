"""Each entry in the books has a cause, and the size that the cause gives it."""

import pytest
from pytest import approx

from tests.physics.worlds import (
    EARTH,
    PILE_ERROR,
    SAND,
    G,
    ball,
    books,
    curve,
    energy,
    link,
    peg,
    run,
    steps,
    swarm,
    until_still,
    wall,
    watching,
    world,
    worst_error,
)

CLOSED = {
    "bouncing": [swarm(15, speed=4, restitution=0.8, friction=0.3), peg(8 + 3j, 1)],
    "sliding and rolling": [
        ball(2 + 7j, **SAND),
        ball(14 + 7j, rolls=False, **SAND),
        wall(6j, 7, 9 + 1j, 16 + 5j),
    ],
    "in a bowl": [ball(6 + 4j, **SAND), curve(8 + 4.5j, 3)],
    "under drag": [ball(2 + 7j, 9, air_drag=0.2), ball(9 + 7j, 3, damping=1, deceleration=1)],
    "on a string": [ball(9 + 8j, name="bob"), link("string", "bob", 8 + 6j, length=3)],
    "on a spring": [ball(9 + 8j, name="bob"), link("spring", "bob", 8 + 6j, damping=1)],
}


@pytest.mark.parametrize("name", CLOSED)
def test_where_nothing_gives_energy_none_is_added_and_lost_only_grows(name):
    simulation = world(*CLOSED[name], gravity=EARTH)
    start, lost = energy(simulation), 0
    for _ in steps(simulation, 3):
        assert simulation.ledger.added == approx(0, abs=1e-9 * start)
        assert simulation.ledger.lost >= lost - 1e-12 * start
        lost = simulation.ledger.lost
    assert lost > 0.01 * start


def test_a_settling_pile_is_given_nothing_and_keeps_its_books():
    simulation = world(swarm(150, radius=0.12, **SAND), gravity=EARTH, size=(3, 9))
    start, lost = energy(simulation), 0
    for _ in watching(simulation, 6, PILE_ERROR):
        assert simulation.ledger.lost >= lost - 1e-12 * start
        lost = simulation.ledger.lost
    assert simulation.ledger.added == 0


@pytest.mark.parametrize("restitution", [0.3, 1])
def test_a_force_that_brakes_a_ball_in_a_pile_does_not_drive_it_after_a_bounce(restitution):
    heavy = [ball(x + 0.3j, mass=20, restitution=restitution) for x in (1.5, 2.2)]
    grains = swarm(40, radius=0.12, region=((0, 0.6), (3, 2.5)), **SAND)
    simulation = world(*heavy, grains, gravity=EARTH, size=(3, 9))
    run(simulation, 1)
    simulation.set_velocity(0, 6 - 8j)
    assert worst_error(simulation, 0.3) < PILE_ERROR


def test_an_impulse_wakes_a_sleeper_and_is_booked():
    simulation = world(ball(8 + 0.25j, mass=2), gravity=EARTH)
    assert until_still(simulation, 2)
    simulation.apply_impulse(0, 6 + 8j)
    assert simulation.ledger.added == approx(25)
    assert run(simulation, 0.5).position == approx([9.5 + 2.25j - 0.125j * G])


def test_an_impulse_along_a_rod_moves_both_its_balls():
    simulation = world(ball(4 + 4j, name="a"), ball(6 + 4j, name="b"), link("rod", "a", "b"))
    simulation.apply_impulse(0, 4)
    assert run(simulation, 0.5).velocity == approx([2, 2])
    assert books(simulation) == approx(0, abs=1e-6)


def test_a_ball_that_comes_or_goes_brings_its_share_of_the_attraction():
    simulation = world(ball(4 + 4j, mass=2), peg(8 + 7j, 0.1, pull=6), attraction=10)
    simulation.add_ball(ball(8 + 4j, mass=3))
    assert simulation.ledger.added == approx(-10 * 2 * 3 / 4 - 6 * 3 / 3)
    simulation.remove_balls([0])
    assert simulation.ledger.added == approx(-6 * 3 / 3 + 6 * 2 / 5)

"""The demos of boxes, bars and joints show what their descriptions promise."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce import load
from termbounce.physics.simulation import Simulation
from termbounce.scene.overrides import with_param
from tests.physics.shapes import row_of
from tests.physics.worlds import G, events, run, steps


def started(name, **params):
    scene = load(name)
    for param, value in params.items():
        scene = with_param(scene, param, value)
    return Simulation(scene)


def place_of(simulation, name):
    return simulation.balls.position[row_of(simulation, name)]


@pytest.mark.parametrize(("grip", "fallen"), [(0.25, [1, 1]), (0.4, [0, 1]), (0.5, [0, 0])])
def test_a_ladder_stands_only_if_it_is_steep_enough_for_its_grip(grip, fallen):
    simulation = started("ladder", grip=grip)
    start = simulation.balls.position
    assert list(np.abs(run(simulation, 3).position - start) > 0.01) == fallen


def test_one_seesaw_balances_and_the_other_throws_its_ball():
    simulation = started("seesaw")
    beam, heights = row_of(simulation, "beam"), []
    for balls in steps(simulation, 5):
        assert abs(balls.angle[beam]) < 0.1
        heights.append(place_of(simulation, "ball").imag)
    assert max(heights) > 5


def test_every_domino_falls_and_the_last_is_the_largest():
    simulation = started("dominoes")
    balls = run(simulation, simulation.scene.view.repeat)
    assert np.abs(balls.angle[balls.shape > 0]).min() > 0.8
    assert balls.mass[-1] > 8 * balls.mass[-6]


def test_the_tower_stands_until_the_ball_comes():
    simulation = started("tower")
    start = simulation.balls.position[1:]
    assert run(simulation, 0.8).position[1:] == approx(start, abs=0.01)
    assert run(simulation, 5).position[1:].imag.max() < start.imag.max() / 2


def test_the_bridge_carries_the_light_ball_and_breaks_under_the_heavy_one():
    simulation = started("bridge")
    assert events(simulation, 2.7, "break") == []
    assert place_of(simulation, "20 kg").real > 14
    assert events(simulation, 3.5, "break")[0].against.startswith("chord")
    assert place_of(simulation, "400 kg").imag < 3


def test_a_stronger_bridge_carries_both():
    simulation = started("bridge", strength=8000)
    assert events(simulation, 10.5, "break") == []
    assert place_of(simulation, "400 kg").real > 14


def test_the_cloth_stops_the_light_ball_and_is_torn_by_the_heavy_one():
    simulation = started("cloth")
    assert events(simulation, 2, "break") == []
    assert place_of(simulation, "light").real < 7
    assert len(events(simulation, 1, "break")) > 5


@pytest.mark.parametrize("speed", [20, 40])
def test_the_bullet_lifts_the_block_to_the_line_and_loses_five_sixths_of_its_energy(speed):
    simulation = started("ballistic", speed=speed)
    top = max(balls.position[1].imag for balls in steps(simulation, 2))
    assert top == approx(2.5 + (speed / 6) ** 2 / (2 * G), rel=1e-3)
    assert top == approx(simulation.scene.gate[0].points[0][1], rel=1e-3)
    assert simulation.ledger.lost == approx(5 / 6 * speed**2 / 2, rel=1e-3)


def test_the_coasters_speed_goes_by_its_height_all_the_way_round_the_loop_and_back():
    simulation = started("coaster")
    top, headings, farthest = simulation.balls.position[0].imag, [], 0
    for balls in steps(simulation, 12):
        [at], [velocity] = balls.position, balls.velocity
        assert abs(velocity) ** 2 / (2 * G) == approx(top - at.imag, abs=1e-3 * top)
        headings.append(np.angle(velocity))
        farthest = max(farthest, at.real)
    assert np.ptp(np.unwrap(headings[:180])) > math.tau
    assert farthest > 15

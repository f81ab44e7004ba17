"""Each demo shows what its description promises."""

import math

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx

from termbounce.physics.simulation import Simulation
from termbounce.scene.advice import warnings
from termbounce.scene.demos import FOLDER, demos
from termbounce.scene.loading import load
from termbounce.scene.validation import why_not_stretch
from tests.physics.worlds import G, books, energy, run, steps

HEADER_WIDTH = 78  # what is left for a description in 80 columns
LONGEST_REST = 6  # s of the wall clock that a demo may stand still


def started(name):
    return Simulation(load(name))


def places(simulation, seconds):
    """A row for each step, and a column for each ball."""
    return np.array([balls.position for balls in steps(simulation, seconds)])


def gate_times(name, seconds):
    simulation = started(name)
    run(simulation, seconds)
    return {gate: time for gate, (time, _) in simulation.crossings.items()}


def test_every_file_is_offered_under_a_topic():
    assert {demo.path for demo in demos()} == set(FOLDER.glob("*.toml"))


@pytest.mark.parametrize("demo", demos(), ids=lambda demo: demo.name)
def test_a_demo_runs_with_a_balanced_ledger(demo):
    assert 0 < len(demo.description) <= HEADER_WIDTH
    simulation = started(demo.name)
    scene, start = simulation.scene, books(simulation)
    assert warnings(scene) == []
    run(simulation, 1.5)
    tolerance = 1e-4 if why_not_stretch(scene) else 1e-9  # curves and links are integrated
    if demo.name == "four-steps":
        tolerance = 0.02  # the discrete method loses m (g dt)^2 / 2 in each step of a fall
    assert books(simulation) == approx(start, rel=tolerance, abs=tolerance)
    assert (simulation.ledger.tunnelled > 0) == (demo.name == "tunnelling")


@pytest.mark.parametrize("demo", [d for d in demos() if d.topic != "Games"], ids=lambda d: d.name)
def test_no_demo_leaves_a_dead_screen(demo):
    """One that never repeats has a source of balls or of energy, or loses no energy."""
    simulation = started(demo.name)
    scene = simulation.scene
    if scene.view.repeat:
        run(simulation, max(scene.view.repeat - LONGEST_REST * scene.view.speed, 0), rate=10)
        assert not simulation.is_still
    elif not any(emitter.limit is None for emitter in scene.emitter):
        run(simulation, 5)
        ledger = simulation.ledger
        assert ledger.lost - ledger.added < 1e-6 * simulation.kinetic()


@pytest.mark.parametrize("name", ["welcome", "gas"])
def test_the_endless_demos_lose_nothing(name):
    simulation = started(name)
    start = energy(simulation)
    run(simulation, 5)
    assert energy(simulation) == approx(start, rel=1e-9)


def test_friction_stops_one_twin_dead_while_the_other_creeps_on():
    balls = run(started("friction"), 5)
    assert balls.velocity == approx([0, 6 * math.exp(-2.5)])
    assert balls.position.real - 1.5 == approx([12, 12 * (1 - math.exp(-2.5))], abs=1e-3)


def test_an_edge_keeps_the_speed_along_it_and_returns_e_of_the_rest():
    assert run(started("edges"), 0.6).velocity == approx([8 + 16j, 8 + 11.2j, 8 + 6.4j])


def test_only_the_discrete_shot_gets_past_the_wall():
    simulation = started("tunnelling")
    assert run(simulation, 0.1).position.real == approx([7.55 - (12 - 6.55), 13])
    assert simulation.ledger.tunnelled == 1


def test_sliding_beats_skidding_beats_rolling():
    sine, cosine = math.sin(math.radians(20)), math.cos(math.radians(20))
    speeds = np.abs(run(started("rolling"), 2).velocity)
    assert speeds == approx(2 * G * np.array([sine, sine - 0.06 * cosine, sine * 2 / 3]), rel=1e-3)


def test_as_many_balls_leave_the_cradle_as_came_in():
    at_rest = np.tile(np.arange(5, 10), 2)
    swings = places(started("cradle"), 20).real - at_rest
    for last_period in (swings[:245], swings[-250:]):
        assert last_period.max(axis=0) == approx([0, 0, 0, 0, 2.4, 0, 0, 0, 2.4, 2.4], abs=0.01)
        assert last_period.min(axis=0) == approx([-2.4, 0, 0, 0, 0, -2.4, -2.4, 0, 0, 0], abs=0.01)


def test_the_cycloid_wins_in_the_textbook_time():
    straight = math.hypot(3 * math.pi, 6) * math.sqrt(2 / (6 * G))
    expected = {"straight": straight, "cycloid": math.pi * math.sqrt(3 / G)}
    assert gate_times("brachistochrone", 2.1) == approx(expected, abs=0.002)


def test_the_race_goes_to_the_least_inertia():
    sliding = G * math.sin(math.radians(12))
    inertias = {"block": 0, "sphere": 0.4, "disc": 0.5, "hoop": 1}
    expected = {name: math.sqrt(2 * 10 * (1 + each) / sliding) for name, each in inertias.items()}
    assert gate_times("race", 5.5) == approx(expected, rel=1e-4)


def test_only_the_higher_ball_gets_round_the_loop():
    high, low = (places(started("loop"), 3.5) - (10 + 4.4j)).T
    high, low = (path[np.argmax(path.real > 0) :] for path in (high, low))
    assert np.abs(high) == approx(3, abs=0.005)
    assert np.unwrap(np.angle(high))[-1] > math.pi
    # It leaves at 5/3 R, and its parabola peaks at 50/27 R.
    assert low.imag.max() + 3 == approx(3 * 50 / 27, abs=0.01)


def test_the_pendulums_line_up_again():
    simulation = started("pendulum")
    start = simulation.balls.position
    sides = np.sign(run(simulation, 20).position.real - 1.2)
    assert list(sides) == [1, -1] * 5
    assert run(simulation, 20).position == approx(start, abs=0.002)


def test_the_double_pendulums_start_as_one_and_part_ways():
    tips = places(started("chaos"), 10)[:, 1::2]
    gaps = np.abs(tips - np.roll(tips, 1, axis=1))
    assert gaps[:60].max() < 0.05
    assert gaps.max(axis=0).min() > 1


def test_the_springs_keep_the_textbook_periods_and_trade_their_motion():
    light, heavy, damped, left, right = places(started("springs"), 7).T
    t = np.arange(1, len(light) + 1) / 60
    assert light.imag == approx(5.5 - 2 * np.cos(20**0.5 * t), abs=0.005)
    assert heavy.imag == approx(5.5 - 2 * np.cos(5**0.5 * t), abs=0.005)
    assert np.abs(damped.imag - 5.5)[-90:].max() < 2 * math.exp(-0.15 * 5.5)
    assert left.real == approx(4.5 - np.cos(4 * t) - np.cos(4.5 * t), abs=0.005)
    assert right.real == approx(9.5 - np.cos(4 * t) + np.cos(4.5 * t), abs=0.005)


def test_a_counterweight_slows_a_fall_and_a_heavy_pulley_slows_it_more():
    shares = np.array([-1, -1 / 2, 1 / 2, -1 / 5, 1 / 5, 0, -1 / 4, 1 / 4])
    assert run(started("atwood"), 1).velocity == approx(1j * G * shares, abs=1e-4)


def test_a_year_depends_on_the_long_axis_alone():
    simulation = started("orbits")
    inner, planet, comet, outer = simulation.balls.position
    opposite = 2 * (7 + 5.5j) - outer
    assert run(simulation, 6).position == approx([inner, planet, comet, opposite], abs=0.01)


def test_the_three_stars_take_each_others_places():
    simulation = started("figure-eight")
    red, gold, blue = simulation.balls.position
    simulation.step(6.3259 / 6)
    simulation.step(6.3259 / 6)
    assert simulation.balls.position == approx([blue, red, gold], abs=0.005)


def test_the_piston_heats_the_gas_as_it_halves_the_area():
    """In two dimensions T A is constant, where A is the area that the balls leave free."""
    simulation = started("piston")
    start, radius = energy(simulation), simulation.balls.radius[0]
    excluded = 2 * len(simulation.balls) * math.pi * radius**2
    before, after = ((width - 2 * radius) * (8 - 2 * radius) - excluded for width in (14, 7))
    run(simulation, 10)
    assert energy(simulation) / start == approx(before / after, rel=0.1)


def test_the_drum_holds_its_balls_and_mixes_them():
    def share_beside_their_like(balls):
        gaps = np.abs(balls.position - balls.position[:, None])
        return (balls.label[np.argsort(gaps)[:, 1:5]] == balls.label[:, None]).mean()

    simulation = started("drum")
    assert share_beside_their_like(simulation.balls) > 0.85
    balls = run(simulation, 20)
    assert share_beside_their_like(balls) < 0.65
    assert len(balls) == 80
    assert np.abs(balls.position - (5.5 + 5.5j)).max() < 5.2


def test_the_sand_runs_as_fast_when_little_is_left():
    scene, counts = load("hourglass"), []
    for seed in range(5):  # in one run, the flow varies by a tenth from second to second
        simulation = Simulation(replace(scene, world=replace(scene.world, seed=seed)))
        counts.append([(run(simulation, 2).position.imag > 5.5).sum() for _ in range(3)])
    full, half, low = np.mean(counts, axis=0)
    assert 0 < low < full / 2
    assert half - low == approx(full - half, rel=0.15)


def test_pi_counts_its_digits():
    simulation = started("pi")
    run(simulation, 12)
    assert simulation.ledger.collisions == int(100 * math.pi)


def test_the_galton_board_makes_a_bell():
    """Sent down all at once and passing through each other, which is far quicker."""
    scene = load("galton")
    rush = replace(scene.emitter[0], rate=5000, limit=1000)
    world = replace(scene.world, ball_collisions=False)
    places = run(Simulation(replace(scene, emitter=(rush,), world=world)), 7).position.real
    spread = np.abs(places - 7) / places.std()
    assert places.std() > 1.5
    assert [(spread < 1).mean(), (spread < 2).mean()] == approx([0.683, 0.954], abs=0.05)

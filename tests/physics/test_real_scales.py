"""Problems typed in SI as a book prints them, from atoms to planets."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce import loads
from termbounce.physics.simulation import Simulation
from tests.physics.worlds import energy, period_of

DAY = 86_400  # s


def played(text, steps):
    """The world after so many of its own steps, and all that happened in them."""
    simulation, happened = Simulation(loads(text)), []
    simulation.is_recording = True
    for _ in range(steps):
        simulation.step()
        happened += simulation.events
    return simulation, happened


def test_argon_in_a_20_nm_box_keeps_its_energy_and_obeys_the_gas_law():
    text = """
        world = { size = [20e-9, 20e-9], gravity = [0, 0], time_scale = 6e-10 }
        swarm = [{ count = 60, radius = 0.17e-9, mass = 6.63e-26, speed = 350, restitution = 1 }]
    """
    simulation, _ = played(text, 300)
    kinetic, side = 60 * 6.63e-26 * 350**2 / 2, 20e-9 - 2 * 0.17e-9
    assert simulation.kinetic() == approx(kinetic, rel=1e-9, abs=0)
    pressure = simulation.impulses()["edges"] / (4 * side * simulation.time)
    crowding = 1 + 2 * 60 * math.pi * 0.17e-9**2 / side**2
    assert pressure * side**2 == approx(kinetic * crowding, rel=0.03, abs=0)


def test_a_molecule_of_carbon_monoxide_vibrates_at_64_terahertz():
    text = """
        world = { size = [1e-9, 1e-9], gravity = [0, 0], time_scale = 1e-13 }
        link = [{ kind = "spring", ends = ["C", "O"], stiffness = 1860 }]
        gate = [{ points = [[4e-10, 0], [4e-10, 1e-9]] }]
        [[ball]]
        name = "C"
        position = [4e-10, 5e-10]
        radius = 3e-11
        mass = 1.993e-26
        velocity = [-400, 0]
        [[ball]]
        name = "O"
        position = [5.13e-10, 5e-10]
        radius = 3e-11
        mass = 2.656e-26
        velocity = ["400 * 1.993 / 2.656", 0]
    """
    _, crossings = played(text, 60)
    reduced = 1 / (1 / 1.993e-26 + 1 / 2.656e-26)
    assert 1 / period_of(crossings) == approx(math.sqrt(1860 / reduced) / math.tau, rel=1e-4)


def test_an_oil_drop_falls_at_the_speed_that_stokes_gives():
    text = """
        world = { size = [1e-3, 1e-3] }
        [[ball]]
        position = [5e-4, 9e-4]
        radius = 2e-6
        mass = 3e-14
        force = [0, "-6.8e-10 * vy"]
    """
    simulation, _ = played(text, 6)
    assert simulation.balls.velocity == approx([-3e-14j * 9.81 / 6.8e-10], rel=1e-4)


def test_two_cars_lock_together_and_skid_to_a_stop():
    text = """
        world = { size = [120, 20] }
        [[box]]
        position = [10, 0.5]
        size = [4, 1]
        mass = 1800
        velocity = [25, 0]
        friction = 0.7
        sticky = true
        [[box]]
        position = [14.001, 0.5]
        size = [4, 1]
        mass = 900
        friction = 0.7
    """
    simulation, _ = played(text, 240)
    skid = (25 * 1800 / 2700) ** 2 / (2 * 0.7 * 9.81)
    assert simulation.balls.position.real - [10, 14] == approx([skid, skid], rel=1e-3)
    assert simulation.is_still


@pytest.mark.parametrize(
    ("pull", "radius", "orbit", "mass", "days"),
    [
        (3.986e14, 6.371e6, 6.771e6, 4.2e5, 92.41 / 1440),
        (3.986e14, 6.371e6, 4.2164e7, 3000, 0.99727),
        (1.32712e20, 6.96e8, 1.49598e11, 5.97e24, 365.256),
        (1.32712e20, 6.96e8, 4.4984e12, 1.02e26, 60_228),
    ],
    ids=["space station", "geostationary", "Earth", "Neptune"],
)
def test_a_real_orbit_takes_its_real_time(pull, radius, orbit, mass, days):
    text = f"""
        params = {{ r = {orbit} }}
        world = {{ size = ["4 * r", "4 * r"], gravity = [0, 0], time_scale = {days * DAY} }}
        peg = [{{ position = ["2 * r", "2 * r"], radius = {radius}, pull = {pull} }}]
        gate = [{{ points = [[0, "2 * r"], ["r * 1.5", "2 * r"]] }}]
        [[ball]]
        position = ["3 * r", "2 * r"]
        velocity = [0, "sqrt({pull} / r)"]
        radius = {radius / 1e5}
        mass = {mass}
    """
    _, (first, second) = played(text, 100)
    assert second.t - first.t == approx(days * DAY, rel=2e-4)


def test_the_moon_stays_with_the_earth_for_a_year_round_the_sun():
    text = """
        ball = [
          { position = [2e11, 2e11], radius = 7e8, mass = 1.9885e30 },
          { position = [3.496e11, 2e11], velocity = [0, 29772], radius = 6e6, mass = 5.972e24 },
          { position = [3.499844e11, 2e11], velocity = [0, 30795], radius = 2e6, mass = 7.35e22 },
        ]
        [world]
        size = [4e11, 4e11]
        gravity = [0, 0]
        attraction = 6.674e-11
        time_scale = "60 * 86400"
    """
    simulation = Simulation(loads(text))
    start, spokes = energy(simulation), []
    for _ in range(365):
        simulation.step()
        spokes.append(np.diff(simulation.balls.position[1:])[0])
    assert np.abs(spokes) == approx(3.8e8, rel=0.06)
    assert np.unwrap(np.angle(spokes))[-1] / math.tau == approx(365 / 27.3, rel=0.04)
    assert energy(simulation) == approx(start, rel=1e-5)

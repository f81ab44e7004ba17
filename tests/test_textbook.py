"""Problems of a first course in mechanics, each entered as a book would print it."""

import math

import numpy as np
from pytest import approx

from termbounce import World, loads

G = 9.81
NEWTON = 6.674e-11


def sin(degrees):
    return math.sin(math.radians(degrees))


def cos(degrees):
    return math.cos(math.radians(degrees))


def last(text, *times, body=0, **options):
    """Every column of one body at the end of a run."""
    table = World(loads(text)).run(*times, columns="all", **options)
    row = np.flatnonzero(table["id"] == body)[-1]
    return {name: column[row] for name, column in table.items()}


def start(text):
    return World(loads(text)).sample()


def test_a_stone_thrown_from_a_cliff():
    """At 18 m/s and 35 degrees, from 40 m up. Where does it land?"""
    text = """
    world = { size = [100, 60] }
    wall = [{ name = "cliff", points = [[0, 40], [5, 40]] }]
    ball = [{ on = "cliff", along = 5, speed = 18, angle = 35 }]
    """
    up = 18 * sin(35)
    flight = (up + math.sqrt(up**2 + 2 * G * 40)) / G
    assert last(text, until="impact")["x"] == approx(5 + 18 * cos(35) * flight)


def test_a_car_skids_to_a_stop():
    """1,400 kg at 90 km/h, on a road of 0.7. How far, and how long?"""
    text = """
    world = { size = [80, 20] }
    wall = [{ name = "road", start = [0, 1], length = 80, friction = 0.7 }]
    box = [{ on = "road", along = 5, size = [4.5, 1.4], mass = 1400, speed = "90 / 3.6" }]
    """
    end = last(text, until="rest")
    assert (end["x"] - 5, end["t"]) == approx((25**2 / (1.4 * G), 25 / (0.7 * G)), rel=2e-3)


def test_a_crate_pulled_by_a_slanting_rope():
    """20 kg, 110 N at 30 degrees, coefficients 0.5 and 0.35. Its acceleration? And with 80 N?"""
    text = """
    params = { pull = 110 }
    [[box]]
    on = "floor"
    mass = 20
    friction = 0.35
    static_friction = 0.5
    force = ["pull * cos(30)", "pull * sin(30)"]
    """
    wanted = (110 * cos(30) - 0.35 * (20 * G - 110 * sin(30))) / 20
    assert last(text, 1)["ax"] == approx(wanted, rel=1e-3)
    assert last(text.replace("110", "80"), 1)["x"] == approx(1, abs=1e-4)


def test_a_block_on_a_slope_lifted_by_a_hanging_weight():
    """4 kg on 25 degrees with friction 0.15, and 3 kg over a pulley. The acceleration?"""
    text = """
    params = { px = "2 + 9 * cos(25) - 0.25 * sin(25)", py = "4 + 9 * sin(25) + 0.25 * cos(25)" }
    wall = [{ name = "slope", start = [2, 4], length = 8, angle = 25, friction = 0.15 }]
    box = [{ name = "block", on = "slope", along = 2, mass = 4 }]
    ball = [{ name = "weight", position = ["px", 6], mass = 3 }]
    link = [{ kind = "string", ends = ["block", "weight"], over = [["px", "py"]] }]
    """
    assert -last(text, 1)["vy"] == approx(G * (3 - 4 * sin(25) - 0.6 * cos(25)) / 7, rel=1e-3)


def test_two_blocks_pushed_along():
    """12 N on 2 kg, which touches 4 kg, with no friction. The acceleration?"""
    text = """
    box = [
        { on = "floor", along = 1, mass = 2, friction = 0, force = [12, 0] },
        { on = "floor", along = 1.5, mass = 4, friction = 0 },
    ]
    """
    assert last(text, 1, body=1)["vx"] == approx(2, rel=1e-3)


def test_a_skydivers_terminal_speed():
    """80 kg, with a drag of 0.25 v^2. The speed after 8 s?"""
    text = """
    world = { size = [100, 1000] }
    ball = [{ position = [50, 990], mass = 80, air_drag = 0.25 }]
    """
    terminal = math.sqrt(80 * G / 0.25)
    assert last(text, 8)["speed"] == approx(terminal * math.tanh(8 * G / terminal), rel=1e-4)


def test_the_work_of_a_force_that_varies():
    """F = 6 x - x^2 acts on 2 kg from x = 1, at rest, to x = 4. Its speed there?"""
    text = """
    world = { gravity = [0, 0] }
    ball = [{ position = [1, 4], mass = 2, force = ["6 * x - x^2", 0] }]
    gate = [{ points = [[4, 0], [4, 9]] }]
    """
    assert last(text, until="gate")["vx"] == approx(math.sqrt(45 - 21), rel=1e-4)


def test_a_bat_strikes_a_ball():
    """145 g at 40 m/s meets a half sine of 14 kN that lasts 1.5 ms. Its velocity after?"""
    text = """
    world = { gravity = [0, 0], time_scale = 1e-3 }
    [[ball]]
    position = [8, 4]
    radius = 0.037
    mass = 0.145
    velocity = [-40, 0]
    force = ["14e3 * sin(180 * t / 1.5e-3) * (t < 1.5e-3)", 0]
    """
    assert last(text, 3e-3)["vx"] == approx(14e3 * 3e-3 / math.pi / 0.145 - 40, rel=1e-4)


def test_two_cars_lock_together_at_a_crossing():
    """1,500 kg east at 25 m/s, and 2,500 kg north at 20 m/s. The wreck's momentum and loss?"""
    text = """
    world = { size = [60, 60], gravity = [0, 0], edges = "open" }
    ball = [
        { position = [5, 25], radius = 2, mass = 1500, velocity = [25, 0], sticky = true },
        { position = [30, 5], radius = 2, mass = 2500, velocity = [0, 20] },
    ]
    """
    world = World(loads(text))
    world.run(1.5)
    assert world.velocities == approx(np.array([[37.5 / 4, 12.5]] * 2), rel=1e-6)
    assert world.sample()["lost"] == approx(1500 * 2500 / 4000 * (25**2 + 20**2) / 2, rel=1e-6)


def test_a_bullet_in_a_ballistic_pendulum():
    """10 g at 400 m/s, into 2 kg on a string of 1.5 m. How high does it swing?"""
    text = """
    world = { size = [4, 3] }
    ball = [{ position = [1.85, 1], radius = 0.005, mass = 0.01, speed = 400, sticky = true }]
    box = [{ name = "block", position = [2, 1], size = [0.2, 0.2], mass = 2 }]
    link = [{ kind = "string", ends = ["block", [2, 2.5]] }]
    """
    table = World(loads(text)).run(1, 1 / 60)
    assert table["y"][table["id"] == 1].max() - 1 == approx((4 / 2.01) ** 2 / (2 * G), rel=3e-3)


def test_a_flywheel_under_a_torque():
    """A disc of 30 kg and 0.4 m, with 6 N m for 5 s. How many turns?"""
    text = """
    ball = [{ name = "wheel", position = [8, 4], radius = 0.4, mass = 30, torque = 6 }]
    joint = [{ bodies = ["wheel"] }]
    """
    assert last(text, 5)["rotation"] == approx(math.degrees(6 / 2.4 * 25 / 2), rel=1e-4)


def test_a_bucket_unwinds_a_windlass():
    """3 kg falls from a drum of 5 kg and 0.3 m. Its acceleration?"""
    text = """
    ball = [
        { name = "bucket", position = [8.3, 6], mass = 3 },
        { name = "drum", position = [8, 8], radius = 0.3, mass = 5 },
    ]
    joint = [{ bodies = ["drum"] }]
    link = [{ kind = "string", ends = ["bucket", { body = "drum", at = [8.3, 8], wound = true }] }]
    """
    assert last(text, 1)["ay"] == approx(-G * 3 / 5.5, rel=1e-3)


def test_a_bowling_ball_starts_to_roll():
    """It leaves the hand at 7 m/s with no spin. Its speed once it rolls?"""
    text = """
    world = { size = [20, 5] }
    ball = [{ on = "floor", radius = 0.11, mass = 7, inertia = 0.4, speed = 7, friction = 0.2 }]
    """
    assert last(text, 2)["vx"] == approx(5)


def test_a_sign_hangs_from_a_boom():
    """A boom of 3 m and 8 kg, with 20 kg at its end and a cable at 35 degrees. The forces?"""
    text = """
    bar = [{ name = "boom", points = [[2, 5], [5, 5]], mass = 8 }]
    ball = [{ name = "sign", position = [5, 4], mass = 20 }]
    joint = [{ bodies = ["boom"], position = [2, 5] }]
    link = [
        { kind = "string", ends = [{ body = "boom", at = [5, 5] }, [2, "5 + 3 * tan(35)"]] },
        { kind = "string", ends = [{ body = "boom", at = [5, 5] }, "sign"] },
    ]
    """
    state, tension = start(text), 24 * G / sin(35)
    assert state["links"][0]["force"] == approx(tension, rel=1e-3)
    assert state["joints"][0]["force"] == approx([tension * cos(35), 4 * G], rel=1e-3)


def test_a_ladder_against_a_smooth_wall():
    """5 m and 12 kg, at 65 degrees. The force from the wall?"""
    text = """
    wall = [{ name = "wall", points = [[2, 0], [2, 8]], friction = 0 }]
    bar = [{ points = [["2 + 5 * cos(65)", 0], [2, "5 * sin(65)"]], mass = 12, friction = 0.6 }]
    """
    # Its round ends touch half a thickness beyond its points, which lengthens friction's arm.
    push = 12 * G * 2.5 * cos(65) / (5 * sin(65) + 0.025)
    assert start(text)["forces"]["wall"] == approx([push, 0], rel=1e-3)


def test_a_geostationary_satellite():
    """Launched level at 3,075 m/s, 42,164 km from the Earth's centre. Half a turn takes?"""
    text = """
    world = { size = [1e8, 1e8], gravity = [0, 0], time_scale = 3600 }
    peg = [{ position = [5e7, 5e7], radius = 6.371e6, pull = "6.674e-11 * 5.972e24" }]
    ball = [{ position = ["5e7 + 42164e3", 5e7], radius = 2, mass = 2000, velocity = [0, 3075] }]
    gate = [{ points = [[0, 5e7], [4e7, 5e7]] }]
    """
    pull = NEWTON * 5.972e24
    axis = 1 / (2 / 42164e3 - 3075**2 / pull)
    assert last(text, 1e5, until="gate")["t"] == approx(math.pi * (axis**3 / pull) ** 0.5, rel=1e-4)


def test_two_asteroids_fall_together():
    """Each of 1e15 kg and 5 km in radius, from rest 100 km apart. How fast does each hit?"""
    text = """
    world = { size = [2e5, 1e5], gravity = [0, 0], attraction = 6.674e-11, time_scale = 1e4 }
    ball = [
        { position = [5e4, 5e4], radius = 5e3, mass = 1e15 },
        { position = [15e4, 5e4], radius = 5e3, mass = 1e15 },
    ]
    """
    world = World(loads(text), events=True)
    world.run(2e5, until="impact")
    wanted = math.sqrt(NEWTON * 1e15 * (1 / 1e4 - 1 / 1e5))
    assert world.events[0]["velocity_in"][0] == approx(wanted, rel=1e-3)


def test_a_damped_oscillator():
    """200 g on 5 N/m with 0.1 N s/m, let go from 2 cm. Where is it after 3 s?"""
    text = """
    world = { size = [0.4, 0.2], gravity = [0, 0] }
    ball = [{ name = "m", position = [0.22, 0.1], radius = 0.01, mass = 0.2 }]
    link = [{ kind = "spring", ends = ["m", [0, 0.1]], length = 0.2, stiffness = 5, damping = 0.1 }]
    """
    rate = math.sqrt(25 - 0.25**2)
    wanted = 0.02 * math.exp(-0.75) * (math.cos(3 * rate) + 0.25 / rate * math.sin(3 * rate))
    assert last(text, 3)["x"] - 0.2 == approx(wanted, rel=2e-3)


def test_a_metre_rule_swings_from_its_20_cm_mark():
    """Through a small angle. A quarter of its period?"""
    text = """
    params = { x = "sin(2)", y = "-cos(2)" }
    world = { size = [2, 2] }
    bar = [{ name = "rule", points = [["1 - .2 * x", "1 - .2 * y"], ["1 + .8 * x", "1 + .8 * y"]] }]
    joint = [{ bodies = ["rule"], position = [1, 1] }]
    gate = [{ points = [[1, 0], [1, 1]] }]
    """
    wanted = math.pi / 2 * math.sqrt((1 / 12 + 0.3**2) / (G * 0.3))
    assert last(text, until="gate")["t"] == approx(wanted, rel=1e-3)


def test_argon_presses_on_its_box():
    """100 atoms at 350 m/s, in a square of 20 nm. The force on the walls?"""
    text = """
    world = { size = [20e-9, 20e-9], gravity = [0, 0], time_scale = 1e-10 }
    swarm = [{ count = 100, radius = 0.17e-9, mass = 6.63e-26, speed = 350, restitution = 1 }]
    """
    table = World(loads(text)).run(2e-9, balls=False, columns="all")
    energy, side = 50 * 6.63e-26 * 350**2, 20e-9 - 0.34e-9
    covered = 100 * math.pi * 0.17e-9**2 / side**2
    assert table["kinetic"][-1] / energy == approx(1, rel=1e-9)
    force = table["impulse_edges"][-1] / 2e-9
    assert force * side / (4 * energy) == approx(1 / (1 - covered) ** 2, rel=0.03)

"""Scenes with one impact to explain. The balls have a radius of 0.25 m and a mass of 1 kg."""

from termbounce.physics.simulation import Simulation
from termbounce.scene.loading import parse

WEIGHTLESS = "world = {gravity = [0, 0]}\n"
SHELF = "wall = [{points = [[1, 2], [15, 2]]}]\n"
DISCRETE = 'method = "discrete"'

SCENES = {
    "wall": f"""world = {{gravity = [0, -12]}}\n{SHELF}
        ball = [{{position = [4, 2.3], velocity = [9, -11.8], restitution = 0.5, {DISCRETE}}}]""",
    "edge": f"""{WEIGHTLESS}
        ball = [{{position = [4, 0.3], velocity = [9, -12], restitution = 0.5, {DISCRETE}}}]""",
    "drop": f"ball = [{{position = [4, 3], {DISCRETE}}}]",
    "tunnel": f"""{WEIGHTLESS}wall = [{{points = [[8, 1], [8, 8]], name = "[b]net"}}]
        ball = [{{position = [7.6, 4], velocity = [60, 0], {DISCRETE}}}]""",
    "grip": f"""{WEIGHTLESS}{SHELF}
        ball = [{{position = [4, 2.29], velocity = [3, -4], restitution = 0.5, friction = 0.5}}]""",
    "slide": f"""{WEIGHTLESS}{SHELF}
        ball = [{{position = [4, 2.29], velocity = [-3, -4], restitution = 0.5, friction = 0.1}}]
    """,
    "pair": f"""{WEIGHTLESS}ball = [
        {{position = [3.95, 4], velocity = [5, 0], restitution = 0.5, friction = 0, name = "cue"}},
        {{position = [4.4, 4.3], mass = 3, restitution = 0.5}},
    ]""",
    "paddle": f"""{WEIGHTLESS}ball = [{{position = [4, 4], restitution = 0.5}}]
        [[wall]]
        points = [[3, 2], [3, 6]]
        kick = 1
        motion = {{drive = "once", period = 1, shift = [4, 0]}}""",
    "brick": """ball = [{position = [4, 3], velocity = [2, 0]}]
        wall = [{points = [[1, 2], [15, 2]], hits = 1}]""",
    "giant": f"""{WEIGHTLESS}ball = [
        {{position = [1, 5], velocity = [9, 0], radius = 0.02, spin = 90}},
        {{position = [8, 4.5], radius = 4, rolls = false}},
    ]""",
    "cradle": """link = [{ends = ["a", [7, 8]]}, {ends = ["b", [7.5, 8]]}]
        ball = [
            {position = [4, 4], name = "a", restitution = 1},
            {position = [7.5, 3], name = "b", restitution = 1},
        ]""",
    "stick": f"""{WEIGHTLESS}
        bar = [{{points = [[8, 3], [8, 6]], thickness = 0.1, mass = 3, restitution = 1}}]
        ball = [{{position = [7, 5.5], velocity = [7, 0], restitution = 1}}]""",
    "corner": f"""{WEIGHTLESS}{SHELF}[[box]]
        position = [8, 3]
        size = [1, 1]
        rotation = 15
        velocity = [0, -4]
        mass = 1
        friction = 0""",
    "seam": """world = {gravity = [0, 0], edges = "wrap"}
        ball = [{position = [15, 4], velocity = [5, 0]}, {position = [0.25, 4]}]""",
    "rod": f"""{WEIGHTLESS}link = [{{ends = ["bob", [3, 7]]}}]
        ball = [{{position = [2, 4], velocity = [5, 0]}}, {{position = [5, 4], name = "bob"}}]""",
}


def first_impact(name):
    """A simulation that stands at its first event, and that event."""
    simulation = Simulation(parse(SCENES[name]))
    simulation.is_recording = True
    assert any(simulation.step(until=lambda _: True) for _ in range(600))
    return simulation, simulation.events[0]

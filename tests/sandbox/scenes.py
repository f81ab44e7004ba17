"""Small scenes for the tests of the sandbox and the app."""

from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.loading import parse

THROW = parse("""
title = "Throw"
description = "Two balls in free flight above a ramp."
[[wall]]
points = [[1.0, 3.0], [7.0, 1.0]]
[[peg]]
position = [13.0, 1.5]
radius = 0.3
[[ball]]
name = "lob"
position = [2.0, 5.0]
velocity = [3.0, 4.0]
radius = 0.5
mass = 2.0
[[ball]]
position = [13.0, 8.0]
velocity = [-1.0, 0.0]
radius = 0.5
mass = 1.0
""")

LOSSY = parse("""
[world]
size = [6, 4]
[[wall]]
points = [[0.5, 2.0], [4.0, 1.0]]
[[swarm]]
count = 5
speed = 2.0
restitution = 0.6
[[emitter]]
position = [5.0, 3.5]
radius = 0.1
rate = 3.0
spread = 40.0
velocity = [-1.0, 0.0]
""")

DRIFT = parse("""
[world]
gravity = [0, 0]
edges = "wrap"
[[ball]]
position = [8, 4.5]
velocity = [1, 0]
""")

PADDLE = parse("""
view.repeat = 5
[[wall]]
points = [[6, 1], [8, 1]]
motion = { drive = "steer", shift = [4, 0], period = 1 }
""")

EMPTY = parse("")


def crowd(count):
    return parse(f"""
    [world]
    gravity = [0, 0]
    ball_collisions = false
    [[swarm]]
    count = {count}
    radius = 0.01
    speed = 1.0
    """)


class Watched(Sandbox):
    """A sandbox with its host's viewer."""

    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)
        self.viewer = Viewer(self)

"""A guest, with nothing but the readings, sees what the host sees."""

import numpy as np
import pytest
from msgspec.structs import replace

from termbounce.render.overlays import Overlays
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport
from termbounce.sandbox import commands
from termbounce.sandbox.sandbox import Sandbox
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.demos import demo_paths
from termbounce.scene.loading import load
from termbounce.sharing.messages import LONGEST_NEWS, Inbox
from termbounce.sharing.mirror import Mirror, Reading
from termbounce.sharing.readings import Reader
from termbounce.ui.facts import body_facts, world_facts


class Pair:
    """A host and a guest, with no socket between them."""

    def __init__(self, scene):
        self.sandbox, self.mirror = Sandbox(scene, 1.5, paused=True), Mirror(1, lambda _: None)
        self.reader, self._parts = Reader(self.sandbox, str), ()
        self.pass_on()
        self.viewers = Viewer(self.sandbox), Viewer(self.mirror, 1, "watch")
        for viewer in self.viewers:
            viewer.look(replace(viewer.view, trails=1.0, trails_of="all", strobe=0.1))

    def pass_on(self, *more):
        inbox, had, self._parts = Inbox(Reading, LONGEST_NEWS), self._parts, self.reader.read()
        inbox.unread += b"".join([*(part for part in self._parts if part not in had), *more])
        while reading := inbox.take():
            self.mirror.take(reading)

    def step(self, count):
        for _ in range(count):
            self.sandbox.travel(1)
            self.pass_on()

    def check(self):
        body = int(self.sandbox.simulation.balls.id[0])
        self.mirror.simulation.forces(body)
        self.pass_on(self.reader.forces(body))
        host, guest = (seen_by(viewer, body) for viewer in self.viewers)
        assert guest == host


def seen_by(viewer, body):
    sandbox, simulation = viewer.sandbox, viewer.sandbox.simulation
    marks = dict.fromkeys(("arrows", "axes", "names", "center_of_mass", "forces"), True)
    tracks = {"trails": viewer.trails.shown(), "ghosts": viewer.ghosts.shown()}
    overlays, view = Overlays(**tracks, **marks, selected=body), Viewport(simulation.size, 80, 24)
    return (
        Painter().paint(simulation, view, DARK, "braille", overlays),
        [*world_facts(sandbox, 20), *body_facts(simulation, 0, 20)],
        np.array(viewer.series.totals(sandbox.shown_step)).tolist(),
        (sandbox.sliders, sandbox.state.game, sandbox.state.controls, sandbox.seconds_rewound),
    )


@pytest.mark.parametrize("demo", demo_paths())
def test_every_demo_looks_the_same(demo):
    pair = Pair(load(demo))
    pair.step(13)
    pair.check()


def test_so_does_a_world_that_is_changed_and_rewound():
    pair = Pair(load("cradle"))
    for command in commands.Spawn(5), commands.DrawWall(((1, 1), (2, 1))), commands.Remove(1):
        pair.step(5)
        pair.sandbox.do(command)
        pair.pass_on()
    pair.step(5)
    pair.check()
    pair.sandbox.travel(-12)
    pair.check()


def test_a_guest_has_every_array_of_the_bodies():
    """But for the accelerations, which can cost a copy of the world, and are never shown."""
    pair = Pair(load("welcome"))
    pair.step(1)
    balls, columns = pair.sandbox.simulation.balls, pair.mirror.simulation.balls
    for name in {name for name in dir(balls) if not name.startswith("_")} - {"acceleration"}:
        if isinstance(array := getattr(balls, name), np.ndarray):
            np.testing.assert_array_equal(getattr(columns, name), array, name)


def test_trails_go_on_over_the_steps_that_a_guest_missed():
    pair = Pair(load("welcome"))
    pair.step(3)
    pair.sandbox.travel(10)
    pair.step(2)
    steps = [round(60 * snapshot.time) for snapshot in pair.viewers[1].trails.shown()]
    assert steps == [0, 1, 2, 3, 14, 15]

"""The scene's [view] table, and the trails and ghosts that the sandbox keeps for it."""

import math

import numpy as np
import pytest

from termbounce.sandbox import commands, viewing
from termbounce.scene.loading import parse
from tests.sandbox.scenes import THROW, Watched, crowd

LOB = """
world = {size = [100, 100]}
ball = [{position = [1, 1], velocity = [3, 30], name = "lob"}, {position = [90, 0.25], name = "b"}]
"""


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)
    monkeypatch.setattr("termbounce.sandbox.tracks.LONGEST_REFILL", math.inf)


def lob(view=""):
    return Watched(parse(f"{LOB}view = {{{view}}}"))


def assert_parabola(track, steps):
    """That the track shows the lob at exactly these steps."""
    t, shown = np.array(steps) / 60, track.shown()
    assert [snapshot.time for snapshot in shown] == pytest.approx(t)
    path = [snapshot.position[0] for snapshot in shown]
    assert path == pytest.approx(1 + 1j + (3 + 30j) * t - 9.81j * t**2 / 2)


def test_nothing_is_kept_while_trails_are_off_yet_they_show_the_whole_flight_once_on():
    sandbox = lob()
    sandbox.travel(300)
    assert (sandbox.viewer.trails, sandbox.viewer.ghosts) == (None, None)
    sandbox.viewer.next_long_trails()
    assert_parabola(sandbox.viewer.trails, range(301))


def test_a_trail_is_whole_after_any_jump():
    sandbox = lob("trails = 1")
    for steps in (350, -1, -200, 1, 130, -250, 5):
        sandbox.travel(steps)
        now = sandbox.history.now
        assert_parabola(sandbox.viewer.trails, range(max(now - 60, 0), now + 1))


def test_a_trail_shows_the_new_future_only():
    sandbox = lob("trails = 60")
    sandbox.travel(100)
    sandbox.travel(-50)
    sandbox.do(commands.Throw(0, (0, 0)))
    sandbox.travel(20)
    across = [snapshot.position[0].real for snapshot in sandbox.viewer.trails.shown()]
    assert across == pytest.approx(1 + 3 * np.minimum(np.arange(71), 50) / 60)


def test_the_trail_of_one_ball_goes_with_the_selection():
    sandbox = lob('trails = 60, trails_of = "selected", select = "b"')
    sandbox.travel(90)
    assert {tuple(snapshot.id) for snapshot in sandbox.viewer.trails.shown()} == {(1,)}
    sandbox.viewer.select_next()
    assert_parabola(sandbox.viewer.trails, range(91))
    sandbox.viewer.select(None)
    assert sandbox.viewer.trails is None


def test_the_trails_of_a_crowd_are_bounded(monkeypatch):
    monkeypatch.setattr(viewing, "TRAIL_POINTS", 3000)
    sandbox = Watched(crowd(100))
    sandbox.viewer.next_long_trails()
    for steps in (200, -100):
        sandbox.travel(steps)
        assert 2000 < sum(len(snapshot.id) for snapshot in sandbox.viewer.trails.shown()) <= 3000
        assert sandbox.viewer.trails.shown()[-1].time == sandbox.simulation.time


def test_the_strobe_flashes_ten_times_a_second_and_then_at_each_frame():
    sandbox = lob()
    sandbox.travel(40)
    for steps in (range(0, 41, 6), range(41)):
        sandbox.viewer.next_strobe()
        assert_parabola(sandbox.viewer.ghosts, steps)
    sandbox.viewer.next_strobe()
    assert sandbox.viewer.ghosts is None


def test_a_scenes_view_ends_with_it_and_the_users_choices_do_not():
    sandbox = lob("axes = true, speed = 0.3, zoom = 4")
    assert (sandbox.viewer.view.axes, sandbox.clock.speed) == (True, 0.3)
    sandbox.viewer.toggle("arrows")
    sandbox.change_speed(1)
    sandbox.restart()
    assert (sandbox.viewer.view.zoom, sandbox.clock.speed) == (4, 0.5)
    sandbox.load(THROW)
    view = sandbox.viewer.view
    assert (view.axes, view.arrows, view.zoom, sandbox.clock.speed) == (False, True, 1, 1)


def test_a_scene_repeats_only_while_it_runs_and_until_the_user_changes_it():
    sandbox = lob("repeat = 2, speed = 0.5")
    sandbox.travel(30)
    assert sandbox.seconds_to_repeat is None
    sandbox.toggle_pause()
    assert sandbox.seconds_to_repeat == 3
    sandbox.do(commands.NextGravity())
    assert sandbox.seconds_to_repeat is None
    sandbox.restart()
    assert sandbox.seconds_to_repeat == 4


def test_a_scenes_trails_shorten_under_a_players_crowd_but_long_trails_do_not():
    sandbox = Watched(parse("view.trails = 2"))
    assert sandbox.viewer.trail_seconds == 2
    sandbox.viewer.spawn(60)
    assert sandbox.viewer.trail_seconds == 2 * 15 / 60
    sandbox.viewer.next_long_trails()
    assert sandbox.viewer.trail_seconds == 90

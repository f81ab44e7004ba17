"""The tools, used while time runs, and what rewind makes of them."""

import math

import msgspec
import numpy as np
import pytest

from termbounce.samples import json_line, sample
from termbounce.sandbox import commands, effects
from termbounce.sandbox.clock import Clock
from termbounce.sandbox.commands import RefusalError
from termbounce.sandbox.hand import CLICK_STEPS, Hand
from termbounce.sandbox.viewer import Viewer
from termbounce.scene.loading import parse
from tests.sandbox.scenes import EMPTY, THROW, Watched

REACH = 0.3  # m


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)
    monkeypatch.setattr("termbounce.sandbox.sandbox.Clock", lambda: Clock(lambda: 0.0))


def run(sandbox, steps):
    sandbox.travel(steps)
    sandbox.toggle_pause()


def pressed(viewer, tool, *points):
    hand = Hand(viewer)
    hand.take(tool)
    hand.move(points[0], REACH)
    hand.press()
    for point in points[1:]:
        hand.move(point, REACH)
    return hand


def test_a_click_on_free_space_drops_one_ball_and_a_hold_pours_up_to_thirty_a_second():
    sandbox = Watched(EMPTY)
    hand = pressed(sandbox.viewer, "hand", 3 + 8j)
    run(sandbox, CLICK_STEPS - 1)
    hand.release()
    assert sandbox.simulation.balls.position == pytest.approx([3 + 8j], abs=0.01)
    hand = pressed(sandbox.viewer, "hand", 12 + 8j)
    run(sandbox, CLICK_STEPS + 60)
    hand.release()
    run(sandbox, 10)
    assert 27 <= sandbox.simulation.count - 1 <= 30  # now and then the spout is full


def test_a_carried_ball_follows_the_hand_stops_at_a_wall_and_falls_when_let_go():
    sandbox = Watched(
        parse("ball = [{position = [2, 0.25]}]\nwall = [{points = [[8, 0], [8, 9]]}]")
    )
    hand = pressed(sandbox.viewer, "hand", 2 + 0.25j, 5 + 6j)
    run(sandbox, 120)
    assert sandbox.simulation.balls.position[0] == pytest.approx(5 + 6j, abs=0.1)
    hand.move(15 + 6j, REACH)
    run(sandbox, 120)
    assert sandbox.simulation.balls.position[0].real == pytest.approx(7.75, abs=0.02)
    hand.release()
    run(sandbox, 600)
    assert sandbox.simulation.balls.position[0].imag < 0.3


def test_a_flung_ball_leaves_at_the_speed_of_the_hand():
    sandbox = Watched(parse("world.gravity = [0, 0]\nball = [{position = [2, 4]}]"))
    hand = pressed(sandbox.viewer, "hand", 2 + 4j)
    for step in range(1, 41):
        hand.move(2 + 4j + 6 * step / 60, REACH)
        run(sandbox, 1)
    hand.release()
    run(sandbox, 5)
    assert sandbox.simulation.balls.velocity[0] == pytest.approx(6, rel=0.15)


def test_a_click_on_a_ball_selects_it_and_changes_nothing():
    sandbox = Watched(THROW)
    hand = pressed(sandbox.viewer, "hand", 13 + 8j)
    run(sandbox, 5)
    hand.release()
    assert (sandbox.viewer.selected, sandbox.is_touched) == (1, False)


def test_a_press_beside_a_ball_grips_its_rim():
    sandbox = Watched(parse("ball = [{position = [2, 4]}]"))
    pressed(sandbox.viewer, "hand", 2.5 + 4j).take_hold()
    assert sandbox.simulation.hands()[0].grip == pytest.approx(2.25 + 4j)


def test_a_wall_drawn_under_a_falling_ball_catches_it_until_it_is_rubbed_out():
    sandbox = Watched(parse("[[ball]]\nposition = [8, 8]\nrestitution = 0"))
    run(sandbox, 10)
    stairs = [x + 4j + 0.1j * (x % 2) for x in range(4, 13)]
    pressed(sandbox.viewer, "wall", *stairs).release()
    assert [each.table.points for each in sandbox.simulation.surfaces()] == [((4, 4), (12, 4))]
    run(sandbox, 120)
    assert sandbox.simulation.balls.position[0] == pytest.approx(8 + 4.25j)
    pressed(sandbox.viewer, "rub", 5 + 8j, 5 + 1j).release()
    run(sandbox, 120)
    assert sandbox.simulation.balls.position[0] == pytest.approx(8 + 0.25j)


def test_rubbing_takes_only_what_it_touches():
    sandbox = Watched(
        parse("""
        peg = [{position = [2, 2], radius = 1}]
        arc = [{position = [8, 4], radius = 3, angles = [180, 360]}]""")
    )
    for point, left in ((8 + 4j, 2), (8 + 7j, 2), (8 + 1j, 1), (2 + 2j, 0)):
        assert sandbox.is_touched == (len(sandbox.simulation.surfaces()) < 2)
        pressed(sandbox.viewer, "rub", point).release()
        assert len(sandbox.simulation.surfaces()) == left


def test_a_burst_sends_near_bodies_straight_away_whatever_their_mass():
    sandbox = Watched(
        parse("ball = [{position = [7, 4], mass = 50}, {position = [8, 5]}, {position = [15, 4]}]")
    )
    pressed(sandbox.viewer, "burst", 8 + 4j)
    left, up, far = sandbox.simulation.balls.velocity
    assert up.imag > 5
    assert (left, up.real, far) == pytest.approx((-up.imag, 0, 0))


def test_a_shake_leaves_a_floating_ball_as_it_was_and_tosses_a_resting_one():
    floating = Watched(parse("world.gravity = [0, 0]\n[[ball]]\nposition = [8, 4]"))
    resting = Watched(parse("[[ball]]\nposition = [8, 0.25]"))
    for sandbox in (floating, resting):
        run(sandbox, 60)
        sandbox.do(commands.Shake())
        run(sandbox, len(effects.SHAKE) * effects.SHAKE_EVERY)
    balls = floating.simulation.balls
    assert (balls.position[0], balls.velocity[0]) == pytest.approx((8 + 4j, 0), abs=1e-9)
    assert resting.simulation.balls.position[0].imag > 1


def test_every_tool_is_replayed_bit_for_bit():
    sandbox, record = Watched(THROW), {}
    strokes = {
        "hand": (2 + 5j, 4 + 7j),
        "pour": (9 + 8j, 11 + 8j),
        "wall": (7 + 4j, 12 + 3j),
        "burst": (9 + 4j, 9 + 4j),
        "rub": (4 + 4j, 4 + 1j),
    }
    sandbox.do(commands.Shake())
    for tool, (start, end) in strokes.items():
        hand = pressed(sandbox.viewer, tool, start)
        run(sandbox, 5)
        hand.move(end, REACH)
        run(sandbox, 5)
        hand.release()
        run(sandbox, 4)
        record[sandbox.history.now] = json_line(sample(sandbox.simulation))
        run(sandbox, 1)
    for step in (*reversed(record), *record):
        sandbox.travel(step - sandbox.history.now)
        assert json_line(sample(sandbox.simulation)) == record[step]


def test_a_pour_of_the_past_is_a_recording_and_ends_in_a_new_future():
    sandbox = Watched(EMPTY)
    hand = pressed(sandbox.viewer, "pour", 8 + 8j)
    run(sandbox, 40)
    sandbox.travel(-20)
    hand.move(3 + 8j, REACH)
    assert (hand.drag, sandbox.history.latest, sandbox.simulation.count) == (None, 40, 10)
    sandbox.do(commands.NextGravity())
    run(sandbox, 40)
    assert sandbox.simulation.count == 10


def test_each_person_has_a_hand_and_a_selection_of_their_own():
    sandbox = Watched(THROW)
    guest = Viewer(sandbox, hand=7, role="play")
    guest.select(1)
    pressed(sandbox.viewer, "pour", 6 + 8j)
    pressed(guest, "pour", 10 + 8j)
    guest.do(commands.LetGo(hand=0))
    assert (sandbox.state.hands_down, sandbox.viewer.selected, guest.selected) == ([0], 0, 1)
    guest.close()
    assert (list(sandbox.pointers), sandbox.watchers) == ([0], [sandbox.viewer])


def test_one_who_only_watches_can_select_and_change_nothing():
    sandbox = Watched(THROW)
    guest = Viewer(sandbox, hand=1, role="watch")
    pressed(guest, "hand", 13 + 8j, 5 + 5j).release()
    with pytest.raises(RefusalError, match="only watch"):
        guest.spawn()
    assert (guest.selected, sandbox.is_touched) == (1, False)


@pytest.mark.parametrize(
    "message",
    [
        {"type": "Spawn", "count": 10**6},
        {"type": "Burst", "at": [math.nan, 0]},
        {"type": "DrawWall", "points": np.ones((1000, 2)).tolist()},
        {"type": "RemoveLink", "link": 0},
    ],
)
def test_a_guests_command_is_bounded(message):
    decode = msgspec.msgpack.Decoder(commands.Play).decode
    assert decode(msgspec.msgpack.encode(commands.Pour((1, 2)))) == commands.Pour((1, 2))
    with pytest.raises(msgspec.ValidationError):
        decode(msgspec.msgpack.encode(message))


def test_a_ball_added_to_an_empty_scene_comes_to_rest():
    sandbox = Watched(EMPTY)
    sandbox.viewer.spawn()
    sandbox.travel(60 * 60)
    assert sandbox.state.is_still

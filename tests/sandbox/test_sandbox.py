import math

import numpy as np
import pytest

from termbounce import load
from termbounce.sandbox import commands, impacts
from termbounce.sandbox.aiming import SPEED_PER_METRE, Aim, KeyAim
from termbounce.sandbox.commands import RefusalError
from termbounce.sandbox.series import TRACKED_BALLS
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse
from tests.sandbox.scenes import DRIFT, EMPTY, LOSSY, PADDLE, THROW, Watched, crowd


@pytest.fixture(autouse=True)
def no_time_limits(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.sandbox.LONGEST_SKIP", math.inf)
    monkeypatch.setattr("termbounce.sandbox.sandbox.PREVIEW_BUDGET", math.inf)


def smallest_gap(balls):
    distance = np.abs(balls.position[:, None] - balls.position)
    gap = distance - balls.radius[:, None] - balls.radius
    return gap[np.triu_indices(len(balls), 1)].min()


def test_on_the_moon_a_ball_falls_more_slowly():
    sandbox = Watched(THROW)
    sandbox.do(commands.NextGravity())
    sandbox.travel(30)
    assert sandbox.simulation.balls.velocity[1] == pytest.approx(-1 - 0.81j)


def test_material_keys_act_on_all_balls_and_on_later_ones():
    sandbox = Watched(LOSSY)
    sandbox.do(commands.NextFrictionLaw())
    sandbox.do(commands.ShiftBounce(0.1))
    sandbox.do(commands.SwitchMethod())
    sandbox.viewer.spawn()
    sandbox.viewer.spawn(5)
    balls = sandbox.simulation.balls
    assert len(balls) == 11
    assert set(balls.deceleration) == {1.5}
    assert set(balls.damping) == {0}
    assert set(balls.friction) == {0.2}
    assert balls.restitution == pytest.approx(0.7)
    assert balls.discrete.all()


def test_time_goes_on_when_a_crowd_among_tied_balls_turns_discrete():
    """Those that a tied ball keeps in its island meet the floor there, and then leave it."""
    sandbox = Watched(load("springs"))
    for _ in range(10):
        if len(sandbox.simulation.balls) <= 450:
            sandbox.viewer.spawn(50)
        sandbox.travel(6)
    sandbox.do(commands.SwitchMethod())
    sandbox.travel(60)
    assert sandbox.simulation.steps == 120
    assert sandbox.simulation.balls.position.imag.min() > 0


def test_friction_laws_go_round_with_or_without_balls():
    for scene in (THROW, EMPTY):
        sandbox, seen = Watched(scene), []
        for _ in range(3):
            sandbox.do(commands.NextFrictionLaw())
            traits = sandbox.state.traits
            seen.append((sandbox.state.friction_law, traits.deceleration, traits.damping))
        assert seen == [("constant", 1.5, 0), ("proportional", 0, 0.5), ("none", 0, 0)]


def test_a_scene_of_unlike_balls_is_mixed_until_a_key_settles_it():
    sandbox = Watched(
        parse("""
        ball = [{position = [1, 1], damping = 1, method = "discrete", restitution = 0.3},
                {position = [3, 1], deceleration = 1, restitution = 1}]""")
    )
    state = sandbox.state
    assert (state.friction_law, state.method, state.bounce) == ("mixed", "mixed", (0.3, 1))
    sandbox.do(commands.NextFrictionLaw())
    sandbox.do(commands.SwitchMethod())
    for _ in range(7):
        sandbox.do(commands.ShiftBounce(0.1))
    assert (state.friction_law, state.method, state.bounce) == ("none", "continuous", (1, 1))


def test_spawned_balls_take_free_space_until_there_is_none():
    sandbox = Watched(parse("[world]\nsize = [4, 1]"))
    with pytest.raises(RefusalError, match="no room"):
        for _ in range(200):
            sandbox.viewer.spawn()
    balls = sandbox.simulation.balls
    assert len(balls) > 20
    assert smallest_gap(balls) >= 0
    with pytest.raises(RefusalError, match="room"):
        for _ in range(200):
            sandbox.viewer.spawn(50)
    assert smallest_gap(sandbox.simulation.balls) >= 0


def test_the_limit_on_balls_is_a_refusal(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.state.MAX_BALLS", 60)
    sandbox = Watched(EMPTY)
    sandbox.viewer.spawn(50)
    with pytest.raises(RefusalError, match="at most 60 bodies"):
        sandbox.viewer.spawn(50)
    assert len(sandbox.simulation.balls) == 50


@pytest.mark.parametrize("size", ["[0.01, 0.01]", "[10000, 10000]", "[100, 0.05]", "[1, 50]"])
def test_spawning_suits_a_world_of_any_size(size):
    sandbox = Watched(parse(f"[world]\nsize = {size}"))
    sandbox.viewer.spawn()
    sandbox.viewer.spawn_at(0j)
    sandbox.travel(2)
    assert len(sandbox.simulation.balls) == 2


def test_a_click_drops_a_ball_there_or_beside_what_is_in_the_way():
    sandbox = Watched(THROW)
    sandbox.viewer.spawn_at(8 + 6j)
    sandbox.viewer.spawn_at(13 + 1.5j)  # on the peg
    balls = sandbox.simulation.balls
    assert balls.position[2] == pytest.approx(8 + 6j, abs=0.01)
    assert 0.3 + balls.radius[3] <= abs(balls.position[3] - (13 + 1.5j)) < 2.5
    assert sandbox.viewer.selected == 3


def test_selection_goes_round_and_outlives_its_ball():
    sandbox = Watched(crowd(3))
    sandbox.viewer.select_next(-1)
    assert sandbox.viewer.selected == 2
    sandbox.viewer.select_next()
    assert sandbox.viewer.selected == 0
    sandbox.viewer.remove_selected()
    assert sandbox.viewer.selected in (1, 2)
    sandbox.do(commands.Clear())
    sandbox.viewer.select_next()
    sandbox.viewer.remove_selected()
    assert sandbox.viewer.selected is None


def test_no_ticks_are_needed_when_nothing_can_move_except_in_a_replay():
    sandbox = Watched(DRIFT)
    sandbox.do(commands.Clear())
    assert not sandbox.is_running
    sandbox.travel(5)
    sandbox.viewer.spawn()
    sandbox.travel(-3)
    sandbox.toggle_pause()
    assert len(sandbox.simulation.balls) == 0
    assert sandbox.is_running


def test_rewinding_goes_from_impact_to_impact():
    sandbox = Watched(parse("[[ball]]\nposition = [8, 1.25]"))
    sandbox.travel(90)
    fall = math.sqrt(2 / 9.81)  # from 1 m; the first bounce lasts 2 * 0.8 times that
    for instant in (2.6 * fall, fall):
        sandbox.viewer.rewind_to_impact()
        assert sandbox.simulation.steps == math.ceil(60 * instant)
    with pytest.raises(RefusalError, match="no earlier impact"):
        sandbox.viewer.rewind_to_impact()


def test_rewinding_passes_over_a_glancing_impact_and_stops_at_a_gate():
    sandbox = Watched(
        parse("""
        world.gravity = [0, 0]
        ball = [{position = [1, 1.25], velocity = [4, 0], restitution = 0, friction = 0}]
        wall = [{points = [[5, 1], [7, 1.1], [9, 1.3]]}]
        gate = [{points = [[3.1, 0], [3.1, 3]]}]""")
    )
    sandbox.travel(120)
    assert sandbox.simulation.ledger.collisions == 1  # with the ramp, whose joint is a curve
    sandbox.viewer.rewind_to_impact()
    assert sandbox.simulation.steps == math.ceil(60 * 2.1 / 4)


def last_impact(sandbox):
    history, kinds = sandbox.history, ("impact", "tunnel")
    sighting = impacts.last_sighting(history, history.now, sandbox.viewer.selected, kinds)
    return sighting and impacts.stand_at(history, sighting)


def test_the_last_impact_comes_with_the_world_at_its_instant():
    sandbox = Watched(parse("ball = [{position = [2, 8]}, {position = [8, 1.25]}]"))
    sandbox.travel(40)
    assert last_impact(sandbox) is None
    _, coming = impacts.look_ahead(sandbox.history, 0, ("impact",))
    assert coming.t == pytest.approx(math.sqrt(2 * 7.75 / 9.81))
    sandbox.viewer.select(None)
    simulation, event = last_impact(sandbox)
    assert simulation.time == event.t == pytest.approx(math.sqrt(2 / 9.81))
    assert simulation.balls.position[1] == pytest.approx(8 + 0.25j)
    assert event.velocity_in == pytest.approx(-1j * math.sqrt(2 * 9.81))
    assert sandbox.simulation.steps == 40
    sandbox.viewer.rewind_to_impact()
    assert last_impact(sandbox)[1].t == event.t


def test_an_impact_is_found_after_a_long_flight_and_a_long_rest():
    sandbox = Watched(
        parse("""
        world.gravity = [0, 0]
        ball = [{position = [1, 4], velocity = [-2, 0], restitution = 1, damping = 1}]""")
    )
    sandbox.travel(1200)
    sandbox.history.rest(100_000)
    assert last_impact(sandbox)[1].t == pytest.approx(-math.log(1 - 0.75 / 2), abs=1e-3)


def test_a_tunnelling_counts_as_an_impact():
    sandbox = Watched(
        parse("""
        world.gravity = [0, 0]
        ball = [{position = [1, 4], velocity = [120, 0], method = "discrete"}]
        wall = [{points = [[4, 0], [4, 9]]}]""")
    )
    sandbox.travel(4)
    assert last_impact(sandbox)[1].kind == "tunnel"


def test_the_players_keys_are_kept_in_rewind_and_stop_the_repeats():
    sandbox = Watched(PADDLE)
    sandbox.travel(5)
    assert sandbox.repeats_at == 5
    sandbox.do(commands.Press("right"))
    for steps in (40, -43, 43):
        sandbox.travel(steps)
    assert sandbox.simulation.moving_surfaces()[0].offset == pytest.approx(4 * 0.25)
    assert sandbox.repeats_at is None


def test_the_players_keys_leave_a_scene_without_controls_alone():
    sandbox = Watched(THROW)
    with pytest.raises(RefusalError, match="Nothing in this scene"):
        sandbox.do(commands.Press("left"))
    assert not sandbox.is_touched


def test_a_scene_that_cannot_run_leaves_the_old_one():
    sandbox = Watched(THROW)
    sandbox.travel(3)
    with pytest.raises(SceneError):
        sandbox.load(parse("[[swarm]]\ncount = 130\nradius = 0.56"))
    assert (sandbox.scene, sandbox.simulation.steps) == (THROW, 3)


def test_restart_undoes_the_keys_and_stretches_from_the_scene_as_written():
    sandbox = Watched(parse("[world]\nsize = [10, 10]\nstretch = true"), aspect=3)
    sandbox.do(commands.NextGravity())
    sandbox.restart(aspect=2)
    assert (sandbox.simulation.size, sandbox.state.gravity.name) == (20 + 10j, "Earth")


def test_the_series_follow_the_laws_of_free_flight():
    sandbox = Watched(THROW)
    sandbox.travel(30)
    t, position, velocity, *_ = sandbox.viewer.series.motion(30, ball_id=0)
    assert t == pytest.approx(np.arange(31) / 60)
    assert position == pytest.approx(2 + 5j + (3 + 4j) * t - 9.81j * t**2 / 2)
    assert velocity == pytest.approx(3 + 4j - 9.81j * t, abs=1e-6)
    assert sandbox.viewer.series.totals(30).momentum == pytest.approx(5 + 8j - 3 * 9.81j * t)
    assert sandbox.viewer.series.totals(30).total == pytest.approx(25.5 + 9.81 * 18)


def test_the_acceleration_is_gravity_with_gaps_at_an_impact_and_a_throw():
    sandbox = Watched(parse("[[ball]]\nposition = [8, 1.25]"))
    sandbox.travel(40)
    sandbox.do(commands.Throw(0, (0, 5)))
    sandbox.travel(10)
    acceleration = sandbox.viewer.series.motion(50, ball_id=0).acceleration
    is_known = np.isfinite(acceleration)
    assert list(np.flatnonzero(~is_known)) == [0, math.ceil(60 * math.sqrt(2 / 9.81)), 40]
    assert acceleration[is_known] == pytest.approx(-9.81j, abs=1e-4)  # from 32-bit records


def test_the_total_stays_constant_through_losses_spawns_and_gravity():
    sandbox = Watched(LOSSY)
    for act in (
        sandbox.viewer.spawn,
        lambda: sandbox.do(commands.NextGravity()),
        sandbox.viewer.remove_selected,
    ):
        act()
        sandbox.travel(40)
    energies = sandbox.viewer.series.totals(120)
    assert energies.lost[-1] > 1
    present_sum = energies.kinetic[-1] + energies.potential[-1] + energies.lost[-1]
    assert energies.total == pytest.approx(present_sum, rel=1e-5)


def test_the_series_show_the_new_future_only():
    sandbox = Watched(DRIFT)
    sandbox.travel(20)
    sandbox.travel(-10)
    sandbox.do(commands.Throw(0, (-2, 0)))
    sandbox.travel(5)
    velocity = sandbox.viewer.series.motion(15, ball_id=0).velocity
    assert list(velocity) == [1] * 10 + [-2] * 6


def test_a_ball_far_down_the_list_is_tracked_once_selected():
    sandbox = Watched(crowd(3 * TRACKED_BALLS))
    sandbox.travel(2)
    sandbox.viewer.select_next(-1)
    sandbox.travel(2)
    height = sandbox.viewer.series.motion(4, sandbox.viewer.selected).position.imag
    assert list(np.isfinite(height)) == [False, False, True, True, True]


@pytest.mark.parametrize(("start", "ball_id"), [(2 + 5j, 0), (8 + 6j, None)])
def test_a_throw_follows_its_preview(start, ball_id):
    sandbox = Watched(THROW)
    aim = Aim(sandbox.viewer, start, ball_id)
    aim.drag_to(start + 1 - 2j)
    path = aim.path()
    assert (len(sandbox.simulation.balls), sandbox.simulation.steps) == (2, 0)
    aim.release()
    assert (
        sandbox.simulation.balls.velocity[sandbox.viewer.selected_row] == (1 - 2j) * SPEED_PER_METRE
    )
    sandbox.travel(len(path) - 1)
    assert sandbox.simulation.balls.position[sandbox.viewer.selected_row] == path[-1]


def test_keys_aim_in_round_steps():
    sandbox = Watched(parse("[[ball]]\nposition = [2, 0.25]"))
    aim = KeyAim(sandbox.viewer)
    assert aim.velocity == pytest.approx(10 * (1 + 1j) / math.sqrt(2))
    aim.adjust(turn=9, speed=-2)
    assert aim.velocity == pytest.approx(8j)
    aim.toggle_fine()
    for _ in range(100):
        aim.adjust(speed=-1)
    aim.release()
    assert sandbox.simulation.balls.velocity[0] == pytest.approx(0.1j)


def test_a_cleared_selection_stays_clear_until_a_ball_is_chosen():
    sandbox = Watched(crowd(3))
    for act in (lambda: sandbox.viewer.select(None), lambda: sandbox.travel(2), sandbox.restart):
        act()
        assert sandbox.viewer.selected is None
    sandbox.viewer.select_next(-1)
    assert sandbox.viewer.selected == 2


def test_a_huge_world_is_recorded_less_often_and_its_last_step_always(monkeypatch):
    monkeypatch.setattr("termbounce.sandbox.viewer.BALLS_PER_RECORD", 1)
    sandbox = Watched(THROW)
    sandbox.travel(7)
    velocity = sandbox.viewer.series.motion(7, ball_id=1).velocity
    assert -velocity.imag * 60 / 9.81 == pytest.approx([0, 0, 0, 3, 3, 3, 6, 7])


def test_the_plotted_total_rises_by_the_work_of_a_bumper():
    sandbox = Watched(
        parse("""
        world.gravity = [0, 0]
        ball = [{position = [4, 4], velocity = [2, 0], restitution = 1}]
        wall = [{points = [[5, 3], [5, 5]], kick = 1}]""")
    )
    sandbox.travel(60)
    total = sandbox.viewer.series.totals(60).total
    assert (total[0], total[-1]) == pytest.approx((2**2 / 2, 3**2 / 2))

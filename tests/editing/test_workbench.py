from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.editing.document import Document
from termbounce.editing.draft import KINDS, Ref
from termbounce.editing.forms import form_for
from termbounce.editing.grid import Grid
from termbounce.editing.layout import Layout, Spot
from termbounce.editing.mouse import Mouse
from termbounce.editing.workbench import Workbench
from termbounce.editing.writing import text_of
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse

SCENE = """
ball = [{position = [2.1, 7]}]
wall = [{points = [[1, 6], [5, 3], [9, 3]]}]
peg = [{position = [12, 6], radius = 1}]
drain = [{region = [[12, 0], [16, 3]]}]
swarm = [{count = 3, radius = 0.1}]
"""
BALL, WALL, PEG, DRAIN, SWARM = (Ref(kind, 0) for kind in ("ball", "wall", "peg", "drain", "swarm"))


def bench_for(text=SCENE):
    return Workbench(Document.from_text(text))


def go(bench, point):
    bench.point_at(point, reach=0.3)


@pytest.mark.parametrize(
    ("size", "coarse", "fine"), [(16, 0.5, 0.1), (8, 0.2, 0.05), (40, 1, 0.2), (0.01, 5e-4, 1e-4)]
)
def test_steps_are_round_numbers_that_suit_the_world(size, coarse, fine):
    assert (Grid((size, size)).step, Grid((size, size), fine=True).step) == (coarse, fine)


def test_the_cursor_lands_on_the_grid_and_stays_in_the_world():
    grid = Grid((1.05, 16), fine=True)
    assert grid.stepped(0.2 + 0.33j, 1, 0) == 0.3 + 0.33j
    assert grid.stepped(0.3 + 0.33j, 0, -1) == 0.3 + 0.3j
    assert grid.stepped(1 + 0j, 1, -1) == 1.05
    assert grid.stepped(1.05 + 0j, -1, 0) == 1


@pytest.mark.parametrize(
    ("point", "spot"),
    [
        (2 + 7j, Spot(BALL)),
        (3 + 4.5j, Spot(WALL, 0)),
        (7 + 3.2j, Spot(WALL, 1)),
        (9.2 + 3j, Spot(WALL, 1, handle=2)),
        (9.4 + 3j, None),
        (12.9 + 6j, Spot(PEG)),
        (14 + 1.5j, Spot(DRAIN)),
        (12 + 3j, Spot(DRAIN, 2, handle=3)),
        (8 + 9j, Spot(SWARM, 2)),
        (8 + 7j, None),
    ],
)
def test_what_lies_under_a_point(point, spot):
    assert Layout(parse(SCENE)).pick(point, reach=0.3) == spot


def test_a_wall_is_drawn_corner_by_corner():
    bench = bench_for("")
    bench.place("wall")
    bench.turn_corner()  # no length yet
    bench.step(1, 0)
    bench.turn_corner()
    bench.step(0, 1)
    bench.finish()
    assert [wall.points for wall in bench.scene.wall] == [((8, 4.5), (8.5, 4.5), (8.5, 5))]


def test_cancelling_keeps_the_sides_already_fixed():
    bench = bench_for("")
    bench.place("wall")
    bench.step(1, 0)
    bench.turn_corner()
    bench.step(0, 1)
    bench.cancel()
    assert bench.scene.wall[0].points == ((8, 4.5), (8.5, 4.5))


def test_a_new_wall_starts_exactly_on_the_point_under_the_cursor():
    bench = bench_for("wall = [{points = [[1, 1], [8.123, 4.4]]}]")
    bench.place("wall")
    bench.step(1, 0)
    bench.finish()
    assert bench.scene.wall[1].points[0] == (8.123, 4.4)


@pytest.mark.parametrize(
    ("at", "whole", "points"),
    [
        (5 + 3j, False, ((1, 6), (5, 3.5), (9, 3))),
        (5 + 3j, True, ((1, 6.5), (5, 3.5), (9, 3.5))),
        (7 + 3j, False, ((1, 6.5), (5, 3.5), (9, 3.5))),
    ],
)
def test_moving_a_wall_or_one_of_its_points(at, whole, points):
    bench = bench_for()
    go(bench, at)
    bench.pick_up(whole=whole)
    bench.step(0, 1)
    assert not bench.document.is_modified
    bench.finish()
    assert bench.scene.wall[0].points == points


def test_a_corner_can_be_carried_past_its_opposite():
    bench = bench_for()
    go(bench, 12 + 3j)
    bench.pick_up()
    go(bench, 10 + 0j)
    with pytest.raises(SceneError, match="no area"):
        bench.finish()
    go(bench, 10 + 1j)
    bench.finish()
    assert bench.scene.drain[0].region == ((10, 0), (16, 1))


def test_a_copy_leaves_the_original_and_its_name():
    bench = bench_for("drain = [{region = [[7, 4], [9, 5]], name = 'left'}]")
    bench.pick_up(copy=True)
    bench.step(1, 0)
    bench.finish()
    assert [drain.region[0] for drain in bench.scene.drain] == [(7, 4), (7.5, 4)]
    assert bench.scene.drain_names == ("left", "drain2")


def test_deleting_points_until_the_wall_goes():
    bench = bench_for()
    go(bench, 5 + 3j)
    bench.delete()
    assert bench.scene.wall[0].points == ((1, 6), (9, 3))
    go(bench, 9 + 3j)
    assert bench.delete() == "wall 1"
    assert bench.scene.wall == ()


def test_a_ball_placed_in_a_corner_is_whole():
    bench = bench_for("")
    go(bench, 0j)
    bench.place("ball")
    assert bench.scene.ball[0].position == (0.25, 0.25)


def test_tab_visits_everything():
    bench, visited = bench_for(), []
    for _ in range(6):
        bench.select_next(1)
        visited.append(bench.selection.ref)
    assert visited == [BALL, WALL, PEG, SWARM, DRAIN, BALL]


@pytest.mark.parametrize(("metre", "unit"), [(1e-9, "nm"), (1e10, "Gm")])
def test_a_world_of_any_size_is_edited_alike(metre, unit):
    bench = bench_for(f"world = {{size = [{16 * metre}, {9 * metre}], gravity = [0, 0]}}")
    bench.place("wall")
    for _ in range(4):
        bench.step(1, 0)
    bench.finish()
    bench.step(-1, 1)
    bench.place("ball")
    assert bench.scene.ball[0].position == pytest.approx((9.5 * metre, 4.75 * metre), 1e-9, 0)
    assert bench.grid.unit.name == unit and bench.selected.describe(0).endswith("m")


def drag(mouse, start, end):
    mouse.press(start, reach=0.3)
    mouse.drag((start + end) / 2)
    mouse.release(end)


def test_drags_draw_walls_end_to_end_and_move_what_is_selected():
    bench = bench_for("")
    mouse = Mouse(bench)
    drag(mouse, 1.1 + 6j, 4 + 3j)
    drag(mouse, 4 + 3j, 8 + 3j)
    assert [wall.points for wall in bench.scene.wall] == [((1, 6), (4, 3)), ((4, 3), (8, 3))]
    drag(mouse, 6 + 3j, 6 + 3j)
    drag(mouse, 8 + 3j, 8 + 5j)
    assert [wall.points for wall in bench.scene.wall] == [((1, 6), (4, 3)), ((4, 3), (8, 5))]


def test_a_click_selects_a_thing_or_places_the_tool():
    bench = bench_for()
    mouse = Mouse(bench)
    drag(mouse, 8 + 7j, 8 + 7j)
    assert bench.cursor == 8 + 7j and not bench.document.is_modified
    bench.tool = "peg"
    drag(mouse, 2 + 7j, 2 + 7j)
    assert bench.selection == Spot(BALL) and not bench.document.is_modified
    drag(mouse, 8 + 7j, 8 + 7j)
    assert bench.scene.peg[1].position == (8, 7)


MECHANISM = f"""{SCENE.replace("7]}", '7], name = "bob"}')}
arc = [{{position = [8, 4], radius = 1, motion = {{drive = "swing", period = 1, pivot = [8, 5]}}}}]
link = [{{ends = ["bob", [2.1, 8]], length = 1}}]
box = [{{position = [8.5, 5], name = "crate"}}]
bar = [{{points = [[6, 4], [10, 4]], name = "beam"}}]
joint = [{{bodies = ["beam", "crate"], position = [8, 4]}}]
gate = [{{points = [[7, 1], [7, 5]]}}]
"""
directions = st.sampled_from([-1, 1])
anywhere = st.builds(complex, st.integers(-2, 18), st.integers(-2, 11))
moves = st.one_of(
    st.tuples(st.just("step"), directions, directions),
    st.tuples(st.sampled_from(["select_next", "select_next_handle"]), directions),
    st.tuples(st.just("use"), st.sampled_from(KINDS)),
    st.tuples(st.just("press"), anywhere, st.just(0.5)),
    st.tuples(st.sampled_from(["drag", "release"]), anywhere),
    st.tuples(st.sampled_from(["pick_up", "start_turn", "turn_corner", "finish", "cancel"])),
    st.tuples(st.sampled_from(["delete", "add_point", "next_kind", "undo", "redo"])),
)


@given(st.lists(moves, min_size=30, max_size=60))
def test_any_moves_leave_a_scene_that_saves_and_that_undo_takes_back(script):
    bench = bench_for(MECHANISM)
    mouse = Mouse(bench)
    for name, *arguments in script:
        with suppress(SceneError):
            getattr(mouse if hasattr(mouse, name) else bench, name)(*arguments)
        assert (bench.ghost is None) == (bench.gesture is None)
        assert form_for(bench.document, bench.selection or "world").fields
        assert all(shape.describe(-1) for shape in (bench.ghost, *bench.trailing_links) if shape)
        assert 0 <= bench.cursor.real <= 16 and 0 <= bench.cursor.imag <= 9
    assert parse(text_of(bench.document.draft)) == bench.scene
    while bench.undo():
        pass
    assert text_of(bench.document.draft) == MECHANISM

"""Links, arcs, gates and motion on the workbench, and balls set down on surfaces."""

import math

import pytest

from termbounce.editing.document import Document
from termbounce.editing.draft import Ref
from termbounce.editing.layout import Spot
from termbounce.editing.mouse import Mouse
from termbounce.editing.tools import TOOLS
from termbounce.editing.workbench import Workbench
from termbounce.editing.writing import text_of
from termbounce.physics.simulation import Simulation
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import REPEATED_TABLES, Link

PENDULUM = """\
[view]
select = "bob"

[[ball]]
name = "bob"
position = [8, 4]

[[link]]
ends = [[8, 8], "bob"]  # from the ceiling
length = 4  # m
"""
BALL = Ref("ball", 0)


def after(text, *script):
    """A point moves the cursor, a kind presses its key, and any other word is a method."""
    bench = Workbench(Document.from_text(text))
    for step in script:
        if isinstance(step, str):
            bench.use(step) if step in TOOLS else getattr(bench, step)()
        else:
            bench.point_at(complex(step), reach=0.3)
    return bench


def test_every_kind_of_the_format_has_its_tool():
    assert TOOLS.keys() == REPEATED_TABLES.keys()


def test_a_link_between_bare_points_is_a_pendulum():
    scene = after("", 8 + 8j, "link", 10 + 6j, "finish").scene
    assert [(ball.name, ball.position) for ball in scene.ball] == [("ball1", (10, 6))]
    assert scene.link == (Link(ends=((8, 8), "ball1")),)


def test_an_atwood_machine_is_drawn_in_one_stroke():
    script = 7 + 4j, "ball", "link", 7 + 8j, "link", 9 + 8j, "link", 9 + 5j, "ball"
    scene = after("", *script).scene
    assert scene.link == (Link(kind="string", ends=("ball1", "ball2"), over=((7, 8), (9, 8))),)
    assert [ball.position for ball in scene.ball] == [(7, 4), (9, 5)]


def test_a_links_own_key_ends_it_on_a_ball_and_then_it_has_nothing_to_carry():
    bench = after("", 2 + 4j, "ball", 6 + 4j, "ball", "link", 2 + 4j, "link", 4 + 4j)
    assert bench.scene.link == (Link(ends=("ball2", "ball1")),)
    with pytest.raises(SceneError, match="where its bodies do"):
        bench.pick_up()


def test_a_link_names_only_the_balls_that_need_it():
    balls = ((2, "red"), (4, "red"), (6, "red2"))
    text = "".join(f'[[ball]]\nposition = [{x}.1, 4]\nname = "{name}"\n' for x, name in balls)
    bench = after(text, 4 + 4j, "link", "next_kind", "next_kind", 6 + 4j, "finish")
    assert [ball.name for ball in bench.scene.ball] == ["red", "red3", "red2"]
    assert bench.scene.link == (Link(kind="spring", ends=("red3", "red2")),)
    bench.undo()
    assert text_of(bench.document.draft) == text


def test_tab_takes_the_end_of_a_link_from_ball_to_ball():
    bench = after("ball = [{position = [1.23, 1]}, {position = [4.56, 2]}]", 8 + 8j, "link")
    bench.select_next(1)
    bench.select_next(1)
    bench.finish()
    assert bench.scene.link[0].ends == ((8, 8), "ball2")


def test_a_moved_ball_takes_its_rod_along():
    bench = after(PENDULUM, 8 + 4j, "pick_up", 11 + 4j)
    assert [link.handles for link in bench.trailing_links] == [[8 + 8j, 11 + 4j]]
    bench.finish()
    expected = PENDULUM.replace("[8, 4]", "[11.0, 4]").replace("= 4 ", "= 5.0 ")
    assert text_of(bench.document.draft) == expected
    assert bench.notes == ["Link 1 is now 5 m long."]


@pytest.mark.parametrize(
    ("kind", "to", "length"), [("string", 5j, 4), ("string", 3j, 5), ("spring", 3j, 4)]
)
def test_a_string_only_grows_to_reach_and_a_spring_stretches(kind, to, length):
    bench = after(f'{PENDULUM}kind = "{kind}"', 8 + 4j, "pick_up", 8 + to, "finish")
    assert bench.scene.link[0].length == length


def test_a_renamed_ball_is_renamed_everywhere():
    bench = after(PENDULUM)
    bench.apply(bench.document.draft.changing(BALL, {"name": "weight"}))
    assert text_of(bench.document.draft) == PENDULUM.replace("bob", "weight")


def test_a_deleted_ball_takes_its_links_and_one_undo_brings_all_back():
    bench = after(PENDULUM, 2 + 8j, "link", 2 + 6j, "finish", "link", 8 + 4j, "finish")
    before = bench.document.draft
    bench.select(Spot(BALL))
    bench.delete()
    assert [link.ends for link in bench.scene.link] == [((2, 8), "ball2")]
    assert bench.scene.view.select is None
    bench.undo()
    assert bench.document.draft == before


def test_an_end_is_carried_from_one_ball_to_another():
    bench = after(PENDULUM + "[[ball]]\nposition = [2, 8.1]\n")
    bench.select(Spot(Ref("link", 0), handle=1))
    bench.pick_up()
    bench.point_at(5 + 5j)
    with pytest.raises(SceneError, match="fixed"):
        bench.finish()
    bench.point_at(2 + 8j)
    bench.finish()
    assert bench.scene.link[0].ends == ((8, 8), "ball2")
    assert bench.scene.link[0].length == pytest.approx(math.hypot(6, 0.1))


def test_a_pulley_is_added_to_a_string_and_deleted():
    with pytest.raises(SceneError, match="only a string"):
        after(PENDULUM, 8 + 6j, "add_point")
    bench = after(PENDULUM, 8 + 6j, "next_kind", "add_point", "pick_up", 9 + 6j, "finish")
    assert bench.scene.link[0].over == ((9, 6),)
    bench.delete()
    assert "over" not in text_of(bench.document.draft)


def test_with_the_link_tool_a_drag_from_a_ball_draws():
    bench = after("ball = [{position = [2, 2]}, {position = [5.2, 2], radius = 0.01}]")
    bench.tool, mouse = "link", Mouse(bench)
    mouse.press(2 + 2j, reach=0.3)
    mouse.release(5.3 + 2j)
    assert bench.scene.link == (Link(ends=("ball1", "ball2")),)


def test_with_the_link_tool_a_ball_that_was_clicked_moves():
    bench = after(PENDULUM)
    bench.tool, bench.selection, mouse = "link", None, Mouse(bench)
    for end in (8 + 4j, 5 + 4j):
        mouse.press(8 + 4j, reach=0.3)
        mouse.release(end)
    assert (bench.scene.ball[0].position, len(bench.scene.link)) == ((5, 4), 1)


def test_an_arc_is_a_circle_unless_it_is_swept():
    assert after("", 8 + 4j, "arc", 8 + 2j, "finish").scene.arc[0].sweep == 360
    (arc,) = after("", 8 + 4j, "arc", 6 + 4j, "arc", 11 + 4j, "arc").scene.arc
    assert (arc.position, arc.radius, arc.angles[0], arc.sweep) == ((8, 4), 2, 180, 180)


@pytest.mark.parametrize(
    ("grip", "to", "position", "radius", "angles"),
    [
        (10 + 4j, 11 + 7j, (8, 4), 2, (45, 180)),
        (6 + 4j, 8 + 1j, (8, 4), 2, (0, -90)),
        (8 + 6j, 8 + 7j, (8, 4), 3, (0, 180)),
        (9.5 + 5.5j, 10.5 + 5.5j, (9, 4), 2, (0, 180)),
    ],
)
def test_an_arc_is_moved_by_an_end_its_middle_or_whole(grip, to, position, radius, angles):
    text = "arc = [{position = [8, 4], radius = 2, angles = [0, 180]}]"
    (arc,) = after(text, grip, "pick_up", to, "finish").scene.arc
    assert (arc.position, arc.radius, arc.angles) == (position, radius, angles)


def test_a_gate_is_drawn_like_a_wall():
    (gate,) = after("", 4, "gate", 4 + 2j, "gate", 5 + 3j, "finish").scene.gate
    assert gate.points == ((4, 0), (4, 2), (5, 3))


def test_a_pivot_moves_with_its_surface_and_a_shift_does_not():
    text = "[[peg]]\nposition = [2, 2]\n"
    text += 'motion = { drive = "swing", period = 2, shift = [1, 0], turn = 9, pivot = [2, 3] }\n'
    bench = after(text, 2 + 2j, "pick_up", 5 + 2j, "finish")
    assert text_of(bench.document.draft) == text.replace("[2,", "[5.0,")


def test_repeated_points_of_a_wall_count_once():
    text = "wall = [{points = [[1, 1], [1, 1], [4, 1], [4, 4], [1, 1]], closed = true}]"
    (wall,) = after(text, 1 + 1j, "pick_up", 2 + 2j, "finish").scene.wall
    assert wall.points == ((2, 2), (4, 1), (4, 4))


@pytest.mark.parametrize(
    ("table", "changes"),
    [
        (Ref("peg", 0), {"motion": {"drive": "once", "period": 1.0, "shift": [1.0, 0.0]}}),
        (Ref("peg", 0), {"pull": 40.0}),
        ("world", {"attraction": 1.0}),
        ("arc", None),
        ("link", None),
    ],
)
def test_the_first_mechanism_turns_stretch_off_and_says_so(table, changes):
    bench = after("world.stretch = true\npeg = [{position = [1, 1]}]", 8 + 8j)
    if changes:
        bench.apply(bench.document.draft.changing(table, changes))
    else:
        bench.use(table)
        bench.step(1, 0)
        bench.finish()
    assert not bench.scene.world.stretch
    assert "Stretch is now off" in bench.notes[-1]
    bench.undo()
    assert bench.scene.world.stretch


SLOPE = "wall = [{points = [[1, 7], [9, 1]]}]"  # its upper normal is (0.6, 0.8)
BOWL = "arc = [{position = [8, 4], radius = 2.5, angles = [180, 360]}]"


@pytest.mark.parametrize(
    ("text", "cursor", "centre"),
    [
        (SLOPE, 5 + 4j, 5.15 + 4.2j),
        (SLOPE, 5 + 4.5j, 4.91 + 4.38j),
        (SLOPE, 5 + 3.5j, 5.09 + 3.62j),
        (SLOPE, 5 + 5j, 5 + 5j),
        ("wall = [{points = [[9, 1], [1, 7]]}]", 5 + 4j, 5.15 + 4.2j),
        ("wall = [{points = [[9, 1], [1, 7]], one_way = true}]", 5 + 4j, 4.85 + 3.8j),
        (BOWL, 9.5 + 2j, 8 + 4j + 2.25 * (0.6 - 0.8j)),
        (BOWL, 9.5 + 6j, 9.5 + 6j),
        ("peg = [{position = [8, 4], radius = 1}]", 8 + 5.5j, 8 + 5.25j),
        ("", 8 + 0.5j, 8 + 0.25j),
        ("world.edges = 'open'", 8 + 0.5j, 8 + 0.5j),
        ("wall = [{points = [[4, 7], [8, 4], [12, 7]]}]", 8 + 4j, 8 + 4j + 0.25j / 0.8),
    ],
)
def test_a_ball_placed_near_a_surface_touches_it(text, cursor, centre):
    (ball,) = after(text, cursor, "ball").scene.ball
    assert complex(*ball.position) == pytest.approx(centre, abs=1e-8)


def test_a_ball_stays_on_its_surface_when_it_is_moved_or_resized():
    bench = after(SLOPE, 5 + 6j, "ball", "pick_up", 5 + 4j, "finish")
    assert bench.scene.ball[0].position == (5.15, 4.2)
    for radius in (1.0, 0.1):
        bench.apply(bench.document.draft.changing(BALL, {"radius": radius}))
        assert bench.scene.ball[0].position == pytest.approx((5 + 0.6 * radius, 4 + 0.8 * radius))


@pytest.mark.parametrize("text", ["wall = [{points = [[1, 7], [12, 2]]}]", BOWL])
def test_a_ball_that_was_set_down_rolls_off_without_a_hop(text):
    simulation = Simulation(after(text, 6.5 + (2.5j if text is BOWL else 5j), "ball").scene)
    for _ in range(30):
        simulation.step()
    assert abs(simulation.balls.velocity[0]) > 0.5
    assert simulation.ledger.collisions == 0

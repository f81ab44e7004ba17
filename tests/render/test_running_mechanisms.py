"""What is drawn from the readings of a running world."""

import numpy as np
import pytest

from termbounce.render.painter import Painter
from termbounce.render.palette import DARK
from tests.render.pictures import lit, paint, simulate


def after(simulation, steps, **options):
    """The picture then, by a painter that has also painted the start."""
    painter = Painter()
    paint(simulation, painter, **options)
    for _ in range(steps):
        simulation.step()
    return paint(simulation, painter, **options)


def test_a_moving_wall_is_drawn_where_it_is_now():
    motion = '{drive = "once", period = 1, turn = 180, shift = [4, 0]}'
    points = lit(after(simulate(f"wall = [{{points = [[4, 2], [8, 2]], motion = {motion}}}]"), 30))
    assert points.real == pytest.approx(6, abs=0.2)
    assert (points.imag.min(), points.imag.max()) == pytest.approx((2, 6), abs=0.2)


def test_a_broken_wall_is_gone_and_is_back_after_a_rewind():
    simulation = simulate("""
        ball = [{position = [4, 4], velocity = [0, -6]}]
        wall = [{points = [[1, 3], [9, 3]], hits = 1}]
    """)
    painter, past = Painter(), simulation.copy()
    paint(simulation, painter)
    for _ in range(30):
        simulation.step()
    assert len(lit(paint(simulation, painter), color=DARK.wall)) == 0
    assert len(lit(paint(past, painter), color=DARK.wall)) == 81


def test_a_rod_turns_with_its_ball():
    simulation = simulate(f"""
        ball = [{{position = [11, 4], velocity = [0, {3 * np.pi}], name = "bob"}}]
        link = [{{ends = ["bob", [8, 4]]}}]
    """)
    points = lit(after(simulation, 30), color=DARK.wall)
    assert points.real == pytest.approx(8, abs=0.2)
    assert points.imag.max() > 6.3


def test_a_gate_shows_its_last_time_and_speed():
    simulation = simulate("""
        ball = [{position = [4, 4], velocity = [8, 0]}]
        gate = [{points = [[5, 3], [5, 5]], name = "finish"}]
    """)
    assert "finish 0.1250 s 8.00 m/s" in after(simulation, 30).text()


@pytest.mark.parametrize(("key", "area"), [("rolls = false", np.pi), ("inertia = 1", np.pi * 0.36)])
def test_a_ball_that_does_not_roll_is_round_and_a_hoop_is_hollow(key, area):
    points = lit(paint(simulate(f"ball = [{{position = [4, 4], radius = 2, {key}}}]")))
    assert len(points) == pytest.approx(area * 20**2, rel=0.06)


SLOPE = """
    wall = [{points = [[0, 1], [12, 6]]}]
    ball = [{position = [5.5, 4.7], radius = 1.3, mass = 1.3, rolls = false, friction = 0.9}]
"""


def test_a_free_body_diagram_has_each_force_to_one_scale():
    cells = after(simulate(SLOPE, gravity=-10), 30, selected=0, forces=True)
    lengths = []
    centre, contact = 5.5 + 4.7j, 5.5 + 4.7j - 1.3 * (-5 + 12j) / 13
    for color, force, point, label in [
        (DARK.balls[1], -13j, centre, "weight 13.0 N"),
        (DARK.balls[2], 12 * (-5 + 12j) / 13, contact, "normal 12.0 N"),
        (DARK.balls[3], 5 * (12 + 5j) / 13, contact, "friction 5.00 N"),
    ]:
        assert label in cells.text()
        offsets = lit(cells, color=color) - point
        tip = offsets[abs(offsets).argmax()]
        assert np.angle(tip / force) == pytest.approx(0, abs=0.08)
        lengths.append(abs(tip) / abs(force))
    assert lengths == pytest.approx([lengths[0]] * 3, rel=0.15)


def test_the_forces_on_a_ball_on_the_floor_are_moved_into_sight():
    simulation = simulate("ball = [{position = [8, 0.25]}]", edges="bounce", gravity=-10)
    cells = after(simulation, 60, selected=0, forces=True)
    assert [cells.text().count(word) for word in ("weight", "normal", "10.0 N")] == [1, 1, 2]
    weight, normal = (lit(cells, color=color).imag for color in DARK.balls[1:3])
    # Each is a quarter of the canvas long. One starts at the centre, and one a radius below.
    assert normal.max() - weight.min() == pytest.approx(2 * 9.2 / 4 - 0.25, abs=0.2)


def test_the_centre_of_mass_is_nearer_the_heavier_ball():
    simulation = simulate("ball = [{position = [2, 2], mass = 3}, {position = [10, 6], mass = 1}]")
    cross = lit(paint(simulation, center_of_mass=True), color=DARK.accent)
    assert cross.mean() == pytest.approx(4 + 3j, abs=0.1)

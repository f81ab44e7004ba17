import numpy as np
import pytest

from termbounce.render.bodies import body_at
from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.overlays import Snapshot
from termbounce.render.palette import DARK
from tests.render.pictures import VIEW, lit, paint, simulate

BOX = "box = [{position = [8, 4.5], size = [6, 2], rotation = 30}]"
BAR = "bar = [{points = [[2, 2], [10, 8]], thickness = 0.8}]"
WEDGE = "polygon = [{points = [[2, 1], [2, 7], [11, 1]]}]"
SHAPES = [(BOX, 12, 8 + 4.5j), (BAR, 8 + np.pi * 0.16, 6 + 5j), (WEDGE, 27, 5 + 3j)]


@pytest.mark.parametrize(("body", "area", "centre"), SHAPES)
def test_a_body_covers_its_area(body, area, centre):
    points = lit(paint(simulate(body)))
    assert len(points) / 100 == pytest.approx(area, rel=0.06)
    assert points.mean() == pytest.approx(centre, abs=0.05)


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("body", [BOX, BAR, WEDGE])
def test_what_is_drawn_can_be_picked_and_nothing_else(body, glyphs):
    simulation = simulate(body)
    is_inked = paint(simulation, glyphs=glyphs).glyph != ord(" ")
    for row, column in np.ndindex(is_inked.shape):
        point = VIEW.from_cell(column, row)
        if 1 < row < 21 and 2 < column < 78 and (row + column) % 3 == 0:
            found = body_at(simulation, point, 0.3 if is_inked[row, column] else -0.1)
            assert (found == 0) == is_inked[row, column]


def test_a_box_is_drawn_as_it_turns():
    simulation = simulate(BOX.replace("rotation = 30", f"spin = {np.pi / 2}"))
    simulation.step(1)
    points = lit(paint(simulation))
    assert (np.ptp(points.real), np.ptp(points.imag)) == pytest.approx((2, 6), abs=0.15)


def test_a_hinge_and_a_rail_are_marked():
    cells = paint(
        simulate("""
        box = [{position = [4, 4], size = [3, 3], name = "door"}]
        ball = [{position = [10, 2], name = "bead"}]
        joint = [{bodies = ["door"], position = [3, 5]},
                 {kind = "rail", bodies = ["bead"], points = [[8, 2], [14, 2], [14, 8]]}]""")
    )
    assert lit(cells, color=DARK.accent).mean() == pytest.approx(3 + 5j, abs=0.2)
    assert lit(cells, color=DARK.peg).imag.max() == pytest.approx(8, abs=0.15)


def test_each_force_on_a_beam_starts_where_it_acts():
    simulation = simulate(
        """
        bar = [{points = [[2, 4], [14, 4]], mass = 2, name = "beam", force = [8, 0]}]
        joint = [{bodies = ["beam"], position = [2, 4]}]
        link = [{kind = "string", ends = [{body = "beam", at = [14, 4]}, [14, 8.5]]}]""",
        gravity=-10,
    )
    simulation.step()
    cells = paint(simulation, selected=0, forces=True)
    for label in "weight 20.0 N", "tension 10.0 N", "joint 12.8 N", "applied 8.00 N":
        assert label in cells.text()
    for color, point in (1, 8 + 4j), (4, 14 + 4j), (5, 2 + 4j):
        assert abs(lit(cells, color=DARK.balls[color]) - point).min() < 0.2  # a cell's width


def test_the_ghost_of_a_bar_is_a_line():
    simulation = simulate("bar = [{points = [[2, 2], [2, 7]], velocity = [9, 0]}]")
    ghosts = [Snapshot.of(simulation)]
    simulation.step(1)
    points = lit(paint(simulation, ghosts=ghosts))
    assert points[points.real < 9].real == pytest.approx(2, abs=0.06)
    assert np.ptp(points[points.real < 9].imag) == pytest.approx(5, abs=0.15)

import numpy as np
import pytest

from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.overlays import Overlays, Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK, LIGHT
from termbounce.render.viewport import Viewport
from tests.render.pictures import VIEW, lit, paint, simulate

EVERYTHING = """
    ball = [{position = [0.2, 6], radius = 1.2, velocity = [9, 9]}]
    wall = [{points = [[2, 4], [6, 2], [9, 2]], closed = true, color = "default"}]
    peg = [{position = [8, 6]}]
    emitter = [{position = [5, 8]}]
    drain = [{region = [[9, 0], [14, 1]], name = "日本"}]
"""


def test_a_ball_is_drawn_where_it_is_in_its_colour():
    cells = paint(simulate('ball = [{position = [4, 6], radius = 1, color = "#123456"}]'))
    assert lit(cells).mean() == pytest.approx(4 + 6j, abs=0.05)
    assert len(lit(cells)) == pytest.approx(np.pi * 10**2, rel=0.05)
    assert cells.foreground[VIEW.to_cell(4 + 6j)[::-1]] == 0x123456


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("x", [8.0, 8.1])
def test_a_peg_is_shaped_as_a_ball_of_its_size_is(glyphs, x):
    disc = f"[{{position = [{x}, 4], radius = 0.15}}]"
    painter = Painter()
    as_peg, as_ball = simulate(f"peg = {disc}"), simulate(f"ball = {disc}")
    paint(as_peg, painter)  # what it keeps from the braille picture must not show
    pictures = [painter.paint(each, VIEW, DARK, glyphs).text() for each in (as_peg, as_ball)]
    assert pictures[0] == pictures[1]


def test_a_ball_on_a_wrapping_corner_shows_in_all_four():
    points = lit(paint(simulate("ball = [{position = [0.3, 0.3], radius = 1}]", "wrap")))
    assert len(set(zip(points.real > 8, points.imag > 4.5, strict=True))) == 4
    assert len(points) == pytest.approx(np.pi * 10**2, rel=0.05)


def test_the_spin_mark_turns_anticlockwise():
    simulation = simulate(f"ball = [{{position = [4, 4], radius = 1, spin = {np.pi}}}]")
    for _ in range(30):
        simulation.step()
    gap = -(lit(paint(simulation)) - (4 + 4j)).sum()  # a whole disc would sum to zero
    assert np.angle(gap, deg=True) == pytest.approx(90, abs=10)


def test_a_ball_that_has_never_turned_has_no_mark():
    points = lit(paint(simulate("ball = [{position = [4, 4], radius = 1}]")))
    assert points.mean() == pytest.approx(4 + 4j, abs=1e-9)


def test_an_arrow_points_along_the_velocity_and_a_halo_circles_the_selected_ball():
    simulation = simulate("ball = [{position = [4, 4], radius = 0.2, velocity = [6, 8]}]")
    offsets = lit(paint(simulation, arrows=True)) - (4 + 4j)
    assert offsets[abs(offsets).argmax()] == pytest.approx(2.2 * (0.6 + 0.8j), abs=0.15)
    distances = abs(lit(paint(simulation, selected=0)) - (4 + 4j))
    assert (distances > 0.35).sum() > 20
    assert distances.max() < 0.6


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("radius", [0.02, 0.1, 0.3])
def test_the_selection_changes_no_cell_of_a_ball_or_of_what_it_touches(glyphs, radius):
    simulation = simulate(f"""
        ball = [{{position = [4, {3 + radius}], radius = {radius}}},
                {{position = [{4.1 + radius}, 3.1], radius = 0.1}}]
        wall = [{{points = [[1, 3], [7, 3]]}}]
    """)
    plain, marked = paint(simulation, glyphs=glyphs), paint(simulation, glyphs=glyphs, selected=0)
    is_inked = plain.glyph != ord(" ")
    assert (marked.planes == plain.planes)[:, is_inked].all()
    assert (marked.glyph != plain.glyph).sum() >= 3


def test_a_zoom_magnifies_a_ball_and_any_depth_of_it_fills_no_more_than_the_canvas():
    simulation = simulate("ball = [{position = [4, 6], radius = 0.2}]")
    view = VIEW.zoomed(15).centred_on(4 + 6j)
    assert len(lit(paint(simulation, view=view), view)) == pytest.approx(np.pi * 30**2, rel=0.02)
    view = VIEW.zoomed(1e6).centred_on(4 + 6.2j)  # the top of the ball is the horizon
    points = lit(paint(simulation, view=view, selected=0), view)
    assert len(points) == pytest.approx(162 * 46, rel=0.05)


@pytest.mark.parametrize(("right", "label"), [(8, " bin 1 "), (3.7, "1")])
def test_a_drain_shows_its_count_and_its_name_if_there_is_room(right, label):
    drain = f'drain = [{{region = [[3, 1], [{right}, 3]], name = "bin"}}]'
    simulation = simulate(f"ball = [{{position = [3.5, 2]}}]\n{drain}")
    simulation.step()
    assert label in paint(simulation).text()
    assert ("bin" in paint(simulation).text()) == ("bin" in label)


def test_a_level_wall_is_one_row_of_dots():
    points = lit(paint(simulate("wall = [{points = [[1, 3], [7, 3], [15, 3]]}]")))
    assert set(points.imag) == {2.95}
    assert len(points) == 141


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("edges", ["wrap", "open"])
def test_any_size_and_shape_of_cell_can_be_painted(glyphs, edges):
    simulation, painter = simulate(EVERYTHING, edges), Painter()
    for columns, rows, aspect in [(1, 1, 2), (20, 5, 0.5), (1, 90, 4), (500, 200, 2)]:
        view = Viewport(simulation.size, columns, rows, aspect)
        past = []
        for _ in range(2):
            simulation.step()
            past.append(Snapshot.of(simulation))
            cells = painter.paint(
                simulation,
                view,
                LIGHT,
                glyphs,
                Overlays(past, 9, past, True, True, True, True, True, selected=0, preview=[1j]),
            )
        assert cells.glyph.shape == (rows, columns)
        assert cells.text().strip()

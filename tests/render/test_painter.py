import numpy as np
import pytest

from termbounce.physics.simulation import Simulation
from termbounce.render.glyphs import BRAILLE_BITS, BRAILLE_BLANK, GLYPH_SETS
from termbounce.render.overlays import Overlays, Snapshot
from termbounce.render.painter import Painter
from termbounce.render.palette import DARK, LIGHT
from termbounce.render.viewport import Viewport
from termbounce.scene.loading import parse

# The world is 16 m by 9 m, so this is 10 dots to the metre with one dot of frame all round.
VIEW = Viewport(16 + 9j, 81, 23)
EVERYTHING = """
    ball = [{position = [0.2, 6], radius = 1.2, velocity = [9, 9]}]
    wall = [{points = [[2, 4], [6, 2], [9, 2]], closed = true, color = "default"}]
    peg = [{position = [8, 6]}]
    emitter = [{position = [5, 8]}]
    drain = [{region = [[9, 0], [14, 1]], name = "日本"}]
"""


def simulate(things, edges="open"):
    return Simulation(parse(f'world = {{gravity = [0, 0], edges = "{edges}"}}\n{things}'))


def paint(simulation, painter=None, **options):
    return (painter or Painter()).paint(simulation, VIEW, DARK, "braille", Overlays(**options))


def lit(cells):
    """The lit dots inside the frame, as points of the world."""
    is_braille = (cells.glyph & ~0xFF) == BRAILLE_BLANK
    row, column, dot = np.nonzero((cells.glyph * is_braille)[..., None] & BRAILLE_BITS)
    x, y = 2 * column + dot % 2 + 0.5, 4 * row + dot // 2 + 0.5
    points = ((x - 1) + 1j * (91 - y)) / 10
    return points[(abs(points.real - 8) < 8) & (abs(points.imag - 4.5) < 4.5)]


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


def test_an_arrow_points_along_the_velocity_and_a_halo_circles_the_selected_ball():
    simulation = simulate("ball = [{position = [4, 4], radius = 0.2, velocity = [6, 8]}]")
    offsets = lit(paint(simulation, arrows=True)) - (4 + 4j)
    assert offsets[abs(offsets).argmax()] == pytest.approx(2.2 * (0.6 + 0.8j), abs=0.15)
    distances = abs(lit(paint(simulation, selected=0)) - (4 + 4j))
    assert (distances > 0.35).sum() > 20
    assert distances.max() < 0.6


def test_a_trail_follows_time_forward_and_back_and_does_not_cross_a_seam():
    simulation = simulate("ball = [{position = [14, 4], radius = 0.01, velocity = [6, 0]}]", "wrap")
    painter, past, trails = Painter(), simulation.copy(), [Snapshot.of(simulation)]
    for _ in range(30):
        paint(simulation, painter, trails=trails)
        simulation.step()
        trails.append(Snapshot.of(simulation))
    x = lit(paint(simulation, painter, trails=trails)).real
    assert ((x > 13.9) | (x < 1.1)).all()
    assert len(x) == pytest.approx(30, abs=2)
    assert len(lit(paint(past, painter, trails=trails[:1]))) == 1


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

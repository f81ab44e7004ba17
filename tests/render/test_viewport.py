import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.render.viewport import Viewport, canvas_aspect

lengths, counts, aspects = st.floats(0.01, 1e4), st.integers(1, 500), st.floats(0.5, 4)
views = st.builds(Viewport, st.builds(complex, lengths, lengths), counts, counts, aspects)


@given(views)
def test_the_world_fits_centred_and_to_scale(view):
    bottom_left, top_right = view.to_dots([0, view.world_size])
    assert bottom_left.real >= 0 and top_right.real <= 2 * view.columns + 1e-6
    assert top_right.imag >= -1e-6 and bottom_left.imag <= 4 * view.rows
    assert abs((bottom_left + top_right) / 2 - complex(view.columns, 2 * view.rows)) < 0.75
    assert view.cell_size.imag / view.cell_size.real == pytest.approx(view.cell_aspect)


@given(views, counts, counts)
def test_cells_map_back_to_themselves(view, column, row):
    assert view.to_cell(view.from_cell(column, row)) == (column, row)


@pytest.mark.parametrize("cell_aspect", [1.0, 2.0, 2.4])
def test_a_world_of_the_canvas_aspect_fills_it_but_for_the_frame(cell_aspect):
    size = complex(canvas_aspect(50, 20, cell_aspect), 1)
    corners = Viewport(size, 50, 20, cell_aspect).to_dots([0, size])
    assert corners == pytest.approx([1 + 79j, 99 + 1j])


@given(views, st.floats(1.1, 1e4), counts, counts)
def test_a_zoom_magnifies_about_a_point_that_stays_put(view, factor, column, row):
    point = view.from_cell(column, row)
    zoomed = view.zoomed(factor, point)
    assert zoomed.dot_size == pytest.approx(view.dot_size / factor)
    # The origin is rounded to a dot before and after.
    assert abs(zoomed.to_dot(point) - view.to_dot(point)) < 1.5
    assert zoomed.zoomed(1 / factor) == view


def test_a_pan_moves_by_cells():
    view = Viewport(16 + 9j, 81, 23).zoomed(4, 3 + 3j)
    column, row = view.to_cell(3 + 3j)
    assert view.panned(5, -2).to_cell(3 + 3j) == (column - 5, row + 2)
    assert view.shows(3 + 3j) and not view.shows(15 + 3j)


def test_the_visible_rectangle_is_the_canvas_in_metres():
    view = Viewport(16 + 9j, 81, 23, zoom=2, centre=5 + 5j)  # 20 dots to the metre
    assert view.visible == pytest.approx((5 + 5j - (81 + 46j) / 20, 5 + 5j + (81 + 46j) / 20))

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

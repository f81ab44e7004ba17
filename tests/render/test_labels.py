import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.physics.simulation import Simulation
from termbounce.render.axes import axis_labels
from termbounce.render.cells import Cells
from termbounce.render.dots import Dots, Layer
from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.labels import Box, Labeller
from termbounce.render.palette import DARK
from termbounce.render.viewport import Viewport, canvas_aspect
from termbounce.scene.loading import load
from termbounce.scene.stretching import stretched
from tests.render.pictures import VIEW, cell_of, paint, simulate

WORDS = ["7", "12345", "a name", "日本語", "two\nlines", "far too long for the canvas"]
requests = st.tuples(st.sampled_from(WORDS), st.integers(-3, 22), st.integers(-2, 7), st.booleans())


@given(st.lists(requests, max_size=12))
def test_labels_are_whole_and_apart_however_crowded(requests):
    cells = Cells(20, 6)
    labeller = Labeller(cells)
    for word, column, row, inside in requests:
        labeller.place([word], 0, Box(column, row, column + 3, row + 1), inside=inside)
    labeller.write(cells)
    placed = [word for label in labeller.labels for line in label.lines for word in line.split()]
    assert sorted(cells.text().split()) == sorted(placed)


def test_a_label_takes_a_clear_place_over_a_nearer_one():
    cells = Cells(20, 3)
    cells.write(0, 0, "#" * 20)
    cells.write(11, 1, "#" * 9)
    labeller = Labeller(cells)
    labeller.place(["bob"], 0, Box(9, 1, 9, 1))
    labeller.write(cells)
    assert cells.line(1) == "     bob   #########"


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
@pytest.mark.parametrize("size", [(51, 21), (52, 21), (170, 47)])
@pytest.mark.parametrize("demo", ["billiards", "fountain"])
def test_every_drain_of_a_demo_can_be_read(demo, size, glyphs):
    simulation = Simulation(stretched(load(demo), canvas_aspect(*size, 2)))
    text = paint(simulation, view=Viewport(simulation.size, *size), glyphs=glyphs).text()
    for name in simulation.scene.drain_names:
        assert re.search(rf"\b{name} 0\b", text)


@pytest.mark.parametrize("size", [(51, 21), (165, 47)])
def test_each_lane_of_the_race_has_its_result_just_above_its_gate(size):
    simulation = Simulation(load("race"))
    view = Viewport(simulation.size, *size)
    for _ in range(300):
        simulation.step()
    cells = paint(simulation, view=view)
    for gate in simulation.scene.gate:
        _, row = view.to_cell(complex(*gate.points[-1]))
        assert re.search(rf"{gate.name} [\d.]+ s [\d.]+ m/s", cells.line(row - 1))


def test_names_stand_by_their_balls_and_a_swarm_is_named_once():
    simulation = simulate("""
        ball = [{position = [3, 4], name = "bob"}, {position = [6, 4]}]
        swarm = [{count = 30, name = "gas", region = [[9, 1], [15, 8]], radius = 0.1}]
    """)
    cells = paint(simulation, names=True)
    assert re.findall(r"\w+", cells.text()) in (["bob", "gas"], ["gas", "bob"])
    assert cell_of(cells, "bob") == pytest.approx(VIEW.to_cell(3 + 4j), abs=3)


@pytest.mark.parametrize(("count", "ids"), [(3, 3), (50, 0)])
def test_only_a_few_nameless_balls_show_their_ids(count, ids):
    cells = paint(simulate(f"swarm = [{{count = {count}, radius = 0.1}}]"), names=True)
    assert len(re.findall(r"\d+", cells.text())) == ids


@pytest.mark.parametrize("zoom", [1 / 16, 1, 7, 1e5])
def test_each_number_of_an_axis_stands_at_its_place(zoom):
    view = VIEW.zoomed(zoom, 5.3 + 2.2j)
    labels = axis_labels(view, DARK)
    bottom = labels[0].row
    for label in labels:
        text = label.lines[0]
        value = float(text.removesuffix(" m"))
        if label.row == bottom:
            assert label.column - 1 <= view.to_cell(value)[0] <= label.column + len(text)
        else:
            assert view.to_cell(value * 1j)[1] == label.row
    along = sum(label.row == bottom for label in labels)
    assert along >= 4 and len(labels) - along >= 2


def test_a_label_with_no_clear_place_hides_scenery_before_it_hides_a_body():
    dots = Dots(20, 1)
    dots.lines(0.5 + 1.5j, 19.5 + 1.5j, DARK.text, Layer.SCENERY)  # under ten cells
    dots.lines(28.5 + 1.5j, 29.5 + 1.5j, DARK.text, Layer.BALL)  # in one
    labeller = Labeller(dots.to_cells("braille"), dots=dots)
    labeller.place(["name"], 0, Box(9, 0, 11, 0))
    assert labeller.labels[0].column + len("name") <= 14


def test_an_axis_gives_way_to_a_ball():
    ball = simulate("ball = [{position = [4.1, 0.1], radius = 0.1}]")
    assert " 4 " in paint(simulate(""), axes=True).line(VIEW.rows - 1)
    assert "4" not in paint(ball, axes=True).line(VIEW.rows - 1).replace("14", "")

"""Surfaces and links, drawn from the written scene."""

import numpy as np
import pytest

from termbounce.render.dots import Dots
from termbounce.render.glyphs import GLYPH_SETS
from termbounce.render.palette import DARK
from termbounce.render.scenery import draw_scenery
from termbounce.render.surfaces import draw_far_poses
from tests.render.pictures import VIEW, lit, written

DOT = 0.1  # m


def drawn(things, view=VIEW, glyphs="braille", draw=draw_scenery, **world):
    dots = Dots(view.columns, view.rows)
    draw(dots, view, written(things, **world), DARK, glyphs)
    return dots.to_cells(glyphs)


def link(kind, ball="[12, 4]", more=""):
    return (
        f'ball = [{{position = {ball}, name = "bob"}}]\n'
        f'link = [{{kind = "{kind}", ends = ["bob", [4, 4]] {more}}}]'
    )


def test_an_arc_runs_anticlockwise_between_its_angles_without_a_gap():
    offsets = lit(drawn("arc = [{position = [8, 4], radius = 3, angles = [300, 45]}]")) - (8 + 4j)
    assert abs(offsets) == pytest.approx(3, abs=DOT)
    angles = np.sort(np.angle(offsets, deg=True))
    assert angles[[0, -1]] == pytest.approx([-60, 45], abs=3)
    assert np.radians(np.diff(angles)).max() * 3 < 1.5 * DOT


@pytest.mark.parametrize("zoom", [30, 1e3, 1e6])
def test_an_arc_is_still_exact_in_a_deep_zoom(zoom):
    view = VIEW.zoomed(zoom).centred_on(8 + 4j + 3 * np.exp(0.4j))
    points = lit(drawn("arc = [{position = [8, 4], radius = 3}]", view), view)
    assert len(points) == 4 * view.rows  # one dot a row, where it is steep
    assert abs(points - (8 + 4j)) == pytest.approx(3, abs=DOT / zoom)


@pytest.mark.parametrize(("points", "side"), [("[2, 4], [14, 4]", -1), ("[14, 4], [2, 4]", 1)])
def test_a_one_way_wall_has_its_arrowheads_on_its_right(points, side):
    heights = lit(drawn(f"wall = [{{points = [{points}], one_way = true}}]")).imag - 4
    assert (side * heights).max() > 2 * DOT
    assert (side * heights).min() > -DOT


def test_a_one_way_arc_has_its_arrowheads_outside():
    points = lit(drawn("arc = [{position = [8, 4], radius = 3, one_way = true}]"))
    distances = abs(points - (8 + 4j))
    assert distances.min() > 3 - DOT and distances.max() > 3 + 2 * DOT


@pytest.mark.parametrize("glyphs", GLYPH_SETS)
def test_kinds_differ_in_shape_and_so_without_colour(glyphs):
    peg, wall = (
        "peg = [{{position = [8, 4], radius = 0.7, {}}}]",
        "wall = [{{points = [[2, 2], [9, 5]], {}}}]",
    )
    kinds = [
        *(peg.format(key) for key in ("kick = 0", "kick = 1", "pull = 1")),
        *(wall.format(key) for key in ("kick = 0", "kick = 1", "one_way = true")),
        "gate = [{points = [[2, 2], [9, 5]]}]",
        link("rod"),
        link("spring"),
        link("string", more=", length = 9"),
    ]
    assert len({drawn(kind, glyphs=glyphs).text() for kind in kinds}) == len(kinds)


def test_a_far_pose_is_turned_about_the_pivot_and_then_shifted():
    motion = '{drive = "swing", period = 1, turn = 90, pivot = [3, 2], shift = [5, 1]}'
    points = lit(
        drawn(f"wall = [{{points = [[4, 2], [7, 2]], motion = {motion}}}]", draw=draw_far_poses)
    )
    points = points[points.imag > 3.5]  # without the hinge
    assert points.real == pytest.approx(8, abs=DOT)
    assert (points.imag.min(), points.imag.max()) == pytest.approx((4, 7), abs=2 * DOT)


@pytest.mark.parametrize("gravity", [-9.81, 9.81])
def test_a_slack_string_sags_with_gravity_by_what_its_length_allows(gravity):
    # A parabola over 8 m with a sag of 2 m has end slopes of 1, and is this long.
    length = 4 * (np.sqrt(2) + np.arcsinh(1))
    points = lit(drawn(link("string", more=f", length = {length}"), gravity=gravity))
    lowest = points[abs(points.real - 8) < DOT]
    assert lowest.imag == pytest.approx(4 + 2 * np.sign(gravity), abs=DOT)


@pytest.mark.parametrize("kind", ["rod", "string"])
def test_a_rod_and_a_taut_string_are_straight(kind):
    points = lit(drawn(link(kind), gravity=-9.81))
    assert points[points.real > 4.5].imag == pytest.approx(4, abs=DOT)


@pytest.mark.parametrize("end", [10, 12, 15])
def test_a_spring_keeps_its_coils_as_it_stretches(end):
    def peaks(end):
        points = lit(drawn(link("spring", f"[{end}, 4]", ", length = 6")))
        tops = np.unique(points[(points.imag > 4.2) & (points.real > 4.5)].real)
        return 1 + (np.diff(tops) > 1.5 * DOT).sum()

    assert peaks(end) == peaks(11) > 4


def test_a_string_runs_over_its_pulleys():
    points = lit(drawn(link("string", more=", over = [[12, 7], [4, 7]]")))
    for on_the_way in (12 + 5.5j, 8 + 7j, 4 + 5.5j, 12.3 + 7j, 3.7 + 7j):
        assert abs(points - on_the_way).min() < DOT
    assert abs(points - (8 + 4j)).min() > 2.5

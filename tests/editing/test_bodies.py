"""Boxes, bars, polygons and joints on the workbench."""

import math

import pytest

from termbounce.editing.draft import Ref
from termbounce.editing.layout import Spot
from termbounce.editing.mouse import Mouse
from termbounce.scene.errors import SceneError
from termbounce.scene.schema import Attachment, Bar, Box, Joint, Polygon
from tests.editing.test_expressions import saved, typing
from tests.editing.test_mechanisms import after

CRANE = """\
bar = [{points = [[2, 2], [8, 2]], name = "boom"}]
box = [{position = [12, 4], size = [2, 1], name = "crate"}]
joint = [{bodies = ["boom"], position = [2, 2]}]
link = [{ends = [[8, 8], {body = "boom", at = [8, 2]}], length = 6}]
"""
BAR, BOX, JOINT, LINK = (Ref(kind, 0) for kind in ("bar", "box", "joint", "link"))


def clicks(bench, tool, *strokes):
    """Each stroke is a point to click, or the two ends of a drag."""
    bench.tool, mouse = tool, Mouse(bench)
    for stroke in strokes:
        start, end = stroke if isinstance(stroke, tuple) else (stroke, stroke)
        mouse.press(start, reach=0.3)
        mouse.release(end)
    return bench.scene


def turned(bench, ref, presses):
    bench.select(Spot(ref))
    bench.start_turn()
    for _ in range(presses):
        bench.step(-1, 0)
    assert all(link.describe(0) for link in bench.trailing_links)
    bench.finish()
    return bench.scene


@pytest.mark.parametrize(
    ("kind", "points", "thing"),
    [
        ("box", [3 + 1j, 1 + 2j], Box(position=(2, 1.5), size=(2, 1))),
        ("box", [3 + 1j, 3 + 1j], Box(position=(3, 1), size=(1, 1))),
        ("bar", [1 + 5j, 4 + 1j], Bar(points=((1, 5), (4, 1)))),
        ("polygon", [4, 10, 4 + 3j, 4], Polygon(points=((4, 0), (10, 0), (4, 3)))),
    ],
)
def test_each_is_drawn_by_keys_and_by_mouse(kind, points, thing):
    keys = [step for point in points[:-1] for step in (point, kind)]
    assert after("", *keys, points[-1], "finish").scene.bodies == (thing,)
    assert clicks(after(""), kind, *points).bodies == (thing,)
    assert clicks(
        after(""), kind, tuple(points[:2]), *points[2:], *points[:1] * (points[0] == points[1])
    ).bodies == (thing,)


def test_a_concave_polygon_is_refused_and_its_last_corner_can_be_put_right():
    bench = after("", 1 + 1j, "polygon", 5 + 1j, "polygon", 5 + 5j, "polygon", 4 + 2j)
    with pytest.raises(SceneError, match="concave"):
        bench.finish()
    bench.point_at(1 + 5j)
    bench.finish()
    assert len(bench.scene.polygon[0].points) == 4


def test_a_box_is_picked_inside_and_resized_by_a_corner_in_its_own_frame():
    assert after(CRANE, 12.2 + 4.1j).selection.handle is None
    text = CRANE.replace("size", "rotation = 90, size")
    (box,) = after(text, 12.5 + 5j, "pick_up", 13.5 + 6j, "finish").scene.box
    assert (box.position, box.size, box.rotation) == ((12.5, 4.5), (3, 2), 90)


def test_a_box_is_turned_by_keys_and_by_mouse():
    bench = after(CRANE)
    assert turned(bench, BOX, 2).box[0].rotation == 30
    bench.start_turn()
    assert clicks(bench, None, (14 + 4j, 12.1 + 2j)).box[0].rotation == -60
    assert bench.scene.box[0].position == (12, 4)


def test_a_bar_turns_about_its_hinge_and_takes_its_link_along():
    scene = turned(after(CRANE), BAR, 2)
    tip = pytest.approx((2 + 3 * math.sqrt(3), 5))
    assert scene.bar[0].points == ((2, 2), tip) and scene.joint[0].position == (2, 2)
    assert scene.link[0].ends[1].at == tip
    assert scene.link[0].length == pytest.approx(math.hypot(6 - 3 * math.sqrt(3), 3))


def test_a_carried_bar_takes_its_hinge_and_a_deleted_one_all_that_held_it():
    bench = after(CRANE, 5 + 2j, "pick_up", 6 + 3j, "finish")
    assert (bench.scene.joint[0].position, bench.scene.link[0].ends[1].at) == ((3, 3), (9, 3))
    assert "beam" not in saved(bench) and "boom" not in saved(typing(BAR, CRANE, name="beam"))
    bench.delete()
    assert not (bench.scene.joint or bench.scene.link)


def test_a_joint_holds_the_bodies_at_the_cursor():
    bars = 2 + 2j, "bar", 6 + 2j, "finish", "bar", 6 + 6j, "finish"
    bench = after("", *bars, 6 + 2j, "joint", "next_kind")
    clicks(bench, "joint", 3 + 2.1j)
    assert bench.scene.joint == (
        Joint(kind="weld", bodies=("bar1", "bar2"), position=(6, 2)),
        Joint(bodies=("bar1",), position=(3, 2)),
    )
    assert after(CRANE, 2 + 2j).selection == Spot(JOINT)
    with pytest.raises(SceneError, match="needs a body"):
        after(CRANE, 8 + 7j, "joint")


def test_a_rail_is_bent_and_follows_a_body_that_leaves_it():
    script = 12 + 4j, "joint", "next_kind", "next_kind", 14 + 4j, "pick_up", 15 + 4j, "finish"
    bench = after(CRANE, *script, 14 + 4j, "add_point", 15 + 4j, "pick_up", 15 + 6j, "finish")
    assert bench.scene.joint[1].points == ((10, 4), (14, 4), (15, 6))
    bench = after(
        saved(bench), 12 + 4.2j, "pick_up", 11 + 4j, "finish", "pick_up", 11 + 3j, "finish"
    )
    assert bench.scene.joint[1].points == ((10, 3), (14, 3), (15, 5))
    assert typing(JOINT, CRANE, kind="rail").scene.joint[0].points == ((3, 2), (7, 2))


def test_a_link_holds_a_body_where_it_is_put_down():
    ends = after(CRANE, 13 + 4.5j, "link", 4 + 2j, "finish").scene.link[1].ends
    assert ends == (Attachment(body="crate", at=(13, 4.5)), Attachment(body="boom", at=(4, 2)))
    assert clicks(after(CRANE), "link", (12 + 4j, 12 + 8j)).link[1].ends == ("crate", (12, 8))


def test_a_links_form_winds_a_string_and_lets_go_of_a_point():
    typed = {
        "kind": "string",
        "length": "",
        "from": "crate",
        "from.at": "11, 4",
        "from.wound": "yes",
    }
    first, last = typing(LINK, CRANE, **typed, **{"to.at": ""}).scene.link[0].ends
    assert (first, last) == (Attachment(body="crate", at=(11, 4), wound=True), "boom")


def test_a_box_lies_flat_on_a_slope_until_that_goes():
    bench = after("wall = [{points = [[1, 7], [9, 1]]}]", 5 + 4.5j, "box", "finish")
    assert bench.document.draft.values(BOX) == {"on": "wall1", "along": 4.7, "size": [1, 1]}
    (box,) = after(saved(bench), 8 + 1.75j, "delete").scene.box
    assert box.rotation == pytest.approx(-math.degrees(math.atan(0.75)))
    assert box.position == pytest.approx((1 + 4.7 * 0.8 + 0.3, 7 - 4.7 * 0.6 + 0.4))


def test_forces_and_measures_are_typed_in():
    text = f"params.load = 2\n{CRANE}"
    (box,) = typing(BOX, text, force="load * cos(360 * t), 0", torque="load").scene.box
    assert (box.force[0].text, box.torque) == ("load * cos(360 * t)", 2)
    assert typing(BAR, text, tilt="90", length="4").scene.bar[0].points == ((2, 2), (2, 6))


def test_a_links_form_refuses_a_drum_that_holds_the_other_end():
    with pytest.raises(SceneError, match="within it"):
        typing(LINK, CRANE, kind="string", length="", **{"to.at": "15, 8", "to.wound": "yes"})

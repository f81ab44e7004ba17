import pytest

from termbounce.scene.advice import warnings, warnings_on
from termbounce.scene.loading import load, located

BALL = "[[ball]]\nposition = [1, 1]\nfriction = 0.2\n"
WALL = "[[wall]]\npoints = [[0, 0], [1, 0]]\n"


def test_a_coefficient_above_every_balls_is_pointed_out_once(tmp_path):
    path = tmp_path / "ramp.toml"
    path.write_text(BALL + WALL + "friction = 0.1\n" + (WALL + "friction = 0.8\n") * 3)
    (warning,) = warnings(load(path))
    message = str(located(warning, path))
    assert "line 9: [[wall]] number 2, friction: 0.8 has no effect" in message
    assert "no ball has over 0.2 (and so for 2 more)" in message


def test_one_ball_that_it_counts_for_is_enough():
    peg = {"position": [5, 5], "friction": 0.8, "restitution": 1}
    dull = {"count": 1, "restitution": 0.5}
    scene = load({"peg": [peg], "swarm": [dull | {"friction": 0.1}, dull]})
    assert [warning.keys for warning in warnings(scene)] == [("peg", 0, "restitution")]
    assert [warning.keys for warning in warnings_on(scene.peg[0], scene)] == [("restitution",)]
    assert warnings_on(scene.swarm[1], scene) == []


def test_a_motion_that_goes_nowhere_is_pointed_out():
    ways = ({"shift": [0, 1]}, {"turn": -5}, {"pivot": [1, 1]})
    pegs = [{"position": [5, 5], "motion": {"drive": "once", "period": 1} | way} for way in ways]
    scene = load({"peg": pegs})
    assert [warning.keys for warning in warnings(scene)] == [("peg", 2, "motion", "turn")]
    assert [warning.keys for warning in warnings_on(scene.peg[2], scene)] == [("motion", "turn")]


@pytest.mark.parametrize(
    ("keys", "idle"),
    [
        ({"angle": 30}, "angle"),
        ({"spread": 30}, "spread"),
        ({"rolls": False, "inertia": 1}, "inertia"),
        ({"friction": 0, "rolling_resistance": 0.1}, "rolling_resistance"),
        ({"angle": 30, "speed": 1, "spread": 30}, None),
    ],
)
def test_a_key_that_needs_another_is_pointed_out(keys, idle):
    scene = load({"emitter": [{"position": [1, 1]} | keys]})
    assert [warning.keys[-1] for warning in warnings(scene)] == ([idle] if idle else [])


@pytest.mark.parametrize(
    ("kind", "body", "at", "gap"),
    [
        ("ball", {"position": [5, 5], "radius": 1}, [2, 1], 4),
        ("ball", {"position": [5, 5], "radius": 1}, [6.1, 5], None),
        ("bar", {"points": [[0, 3], [10, 3]], "thickness": 0.2}, [5, 0], 2.9),
        ("bar", {"points": [[0, 3], [2, 3]], "thickness": 0.2}, [5, 3], 2.9),
        ("box", {"position": [5, 5], "size": [6, 1], "rotation": 90}, [8, 5], 2.5),
        ("box", {"position": [5, 5], "size": [6, 1], "rotation": 45}, [7, 7], None),
        ("polygon", {"points": [[1, 1], [1, 8], [8, 1]]}, [3, 3], None),
    ],
)
def test_a_links_point_that_is_well_off_its_body_is_pointed_out(kind, body, at, gap):
    link = {"ends": [[12, 8], {"body": "a", "at": at}]}
    found = warnings(load({kind: [body | {"name": "a"}], "link": [link]}))
    expected = [(("link", 0, "ends", 1, "at"), f"this point is {gap} m off its body")]
    assert [(each.keys, each.problem) for each in found] == (expected if gap else [])


BEAD = {"name": "bead", "position": [4, 4], "friction": 0.3}
RAIL = {"kind": "rail", "bodies": ["bead"], "points": [[2, 5], [8, 2]]}


@pytest.mark.parametrize(
    ("changes", "is_idle"),
    [
        ({}, True),
        ({"swarm": [{"count": 1}], "world": {"ball_collisions": False}}, True),
        ({"swarm": [{"count": 1}]}, False),
        ({"peg": [{"position": [8, 2]}]}, False),
        ({"ball": [BEAD | {"friction": 0}]}, False),
        ({"joint": [RAIL | {"breaks": 5}]}, False),
        ({"joint": [RAIL | {"points": [[2, 5], [12, 0]]}]}, False),  # down to the floor
    ],
)
def test_friction_on_a_rail_is_pointed_out_if_nothing_else_could_use_it(changes, is_idle):
    found = warnings(load({"ball": [BEAD], "joint": [RAIL]} | changes))
    assert [warning.keys for warning in found] == [("ball", 0, "friction")] * is_idle


DART = {"position": [1, 1], "sticky": True, "rolls": False, "group": "darts"}
BOARD = {"name": "board", "position": [4, 4]}


@pytest.mark.parametrize(
    ("changes", "is_locked"),
    [
        ({}, True),
        ({"joint": [{"bodies": ["board"]}]}, True),
        ({"joint": [{"bodies": ["board"], "kind": "weld"}]}, False),
        ({"box": []}, False),
        ({"box": [BOARD | {"group": "darts"}]}, False),
        ({"ball": [DART | {"rolls": True}]}, False),
        ({"world": {"ball_collisions": False}}, False),
    ],
)
def test_a_sticky_ball_that_would_stop_a_body_turning_is_pointed_out(changes, is_locked):
    found = warnings(load({"ball": [DART], "box": [BOARD]} | changes))
    assert [warning.keys for warning in found] == [("ball", 0, "sticky")] * is_locked


@pytest.mark.parametrize(
    ("of_wall", "of_box", "counts"),
    [
        ({"friction": 0.3}, {"friction": 0.3}, True),
        ({}, {"friction": 0.3}, True),
        ({"friction": 0.2}, {"friction": 0.3}, False),
        ({"friction": 0.3}, {"friction": 0.3, "static_friction": 0.4}, False),
        ({"friction": 0}, {"friction": 0}, False),
        ({}, {"friction": 0}, False),
    ],
)
def test_a_static_friction_that_only_the_surface_states_may_count(of_wall, of_box, counts):
    wall = {"points": [[1, 5], [9, 2]], "static_friction": 0.5} | of_wall
    found = warnings(load({"wall": [wall], "box": [{"on": "wall1"} | of_box]}))
    assert [each.keys for each in found] == ([] if counts else [("wall", 0, "static_friction")])

"""Boxes, bars, polygons, joints and forces, as a scene reads them."""

import cmath
import math

import msgspec
import pytest
from pytest import approx

from termbounce import Scene, SceneError, World, load, loads
from termbounce.physics.placing import Ground
from termbounce.scene.kinds import balls_named, points_of, renamed_values
from termbounce.scene.overrides import moves_the_start, overridden, with_param
from termbounce.scene.schema import Link
from termbounce.scene.stretching import stretched
from termbounce.scene.tables import stated

BOX = "[[box]]\nname = 'crate'\nposition = [4, 4]\n"
POLYGON = "[[polygon]]\npoints = "
JOINT = BOX + "[[joint]]\n"
RAIL = JOINT + "kind = 'rail'\nbodies = ['crate']\n"
LINK = BOX + "[[link]]\n"
RAMP = {"name": "ramp", "points": [[2, 7], [10, 1]]}
RAMP_UP = 0.6 + 0.8j


def test_mass_and_inertia_are_those_of_uniform_shapes():
    scene = load(
        {
            "box": [{"position": [4, 4], "size": [3, 1]}],
            "bar": [{"points": [[1, 5], [4, 1]]}],
            "polygon": [{"points": [[4, 0], [4, 3], [7, 1.5], [10, 0], [4, 0]]}],
        }
    )
    box, bar, wedge = scene.bodies
    assert [body.actual_mass for body in scene.bodies] == approx([48 / math.pi, 5, 144 / math.pi])
    assert [body.gyration for body in scene.bodies] == approx([10 / 12, 25 / 12, 45 / 18])
    assert (box.reach, bar.reach, bar.centre) == approx((math.sqrt(2.5), 2.525, 2.5 + 3j))
    assert wedge.centre == approx(6 + 1j)
    assert wedge.corners == approx((4 - 1j, -2 + 2j, -2 - 1j))


@pytest.mark.parametrize(
    ("text", "line", "phrase"),
    [
        (POLYGON + "[[0, 0], [4, 0], [2, 1], [2, 4]]", 2, "concave at [2, 1]"),
        (POLYGON + "[[0, 0], [2, 2], [2, 0], [0, 2]]", 2, "sides cross"),
        (POLYGON + "[[4, 7], [6, 1], [1, 5], [7, 5], [2, 1]]", 2, "sides cross"),
        (POLYGON + "[[0, 0], [1, 1], [3, 3]]", 2, "flat"),
        (POLYGON + "[[1, 1], [1, 1]]", 2, "flat"),
        (POLYGON + "[]", 2, "flat"),
        (POLYGON + str([[n, n * n] for n in range(65)]), 2, "65 corners are too many"),
        ("[[bar]]\npoints = [[1, 1], [2, 2], [3, 1]]", 2, "two different points"),
        ("[[bar]]\npoints = [[20, 1], [22, 2]]", 2, "outside"),
        (BOX + "size = [3, 10]", 4, "too big"),
        (BOX + "radius = 1", 4, "It belongs in [[ball]]"),
        (BOX + "friction = 0.5\nstatic_friction = 0.4", 5, "less than its friction"),
        (BOX + "force = 3", 4, "force = [3, 0]"),
        (BOX + "force = ['vxx', 0]", 4, 'Did you mean "vx"?'),
        (BOX + "torque = 't / 0'", 4, "divides by zero"),
        (BOX + "torque = { text = '', program = [] }", 4, "not a number"),
        (BOX + "torque = 'x'\n[params]\nx = 1", 4, "ambiguous"),
        (BOX + "mass = 't'", 4, "Only a force or a torque"),
        ("[[box]]\non = 'floor'\nrotation = 5", 3, "lies flat"),
        (BOX + "[[swarm]]\ncount = 1\nmethod = 'discrete'", 6, "only discs"),
        ("[[swarm]]\ncount = 1\nmethod = 'discrete'\nforce = [1, 0]", 4, "discrete method"),
        ("[[swarm]]\ncount = 1\nrolls = false\ntorque = 1", 4, "never spins"),
        (JOINT + "bodies = ['crat']", 5, 'Did you mean "crate"?'),
        (JOINT + "bodies = 'crate'", 5, 'bodies = ["plank"]'),
        (JOINT + "bodies = ['crate', 'crate']", 5, "two different ones"),
        (JOINT + "bodies = ['crate']\npoints = [[0, 4], [9, 4]]", 6, 'kind = "rail"'),
        (JOINT + "bodies = ['crate']\n[world]\nedges = 'wrap'", 4, "no meaning where edges wrap"),
        (JOINT + "bodies = ['crate']\n[world]\nstretch = true", 7, "joints cannot stretch"),
        (RAIL, 4, "a rail needs more than one point"),
        (RAIL + "points = [[0, 5], [9, 5]]", 7, 'misses the centre of "crate" by 1 m'),
        (RAIL + "points = [[5, 4], [9, 4]]", 7, "put that centre at [5, 4]"),
        (LINK + "ends = [{ body = 'crate', att = [1, 1] }, [1, 1]]", 5, "ends.1.att: unknown"),
        (LINK + "ends = [{ body = 'crate', wound = true }, [1, 1]]", 5, "only a string"),
        (LINK + "ends = [{ body = 'crate', wound = true }, [1, 1]]\nkind = 'string'", 5, "drum"),
        (LINK + "ends = [{ body = 'crate', at = [1, 1] }, 'crate']", 5, "same body"),
        (LINK + "ends = [{ body = 'crate', at = [4, 5] }, [4, 8]]\nlength = 4", 6, "3 m apart"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_mistake_is_named_where_it_is(text, line, phrase):
    with pytest.raises(SceneError) as caught:
        loads(text)
    assert phrase in str(caught.value)
    assert (caught.value.line, bool(caught.value.cure)) == (line, True)


def test_too_many_joints_are_refused():
    with pytest.raises(SceneError, match="10,001 joints are too many"):
        loads(BOX + "[[joint]]\nbodies = ['crate']\n" * 10_001)


def test_a_force_law_is_a_program_with_the_params_worked_in():
    scene = loads(BOX + "force = ['-2 * k * x', 'k']\n[params]\nk = 3")
    law, constant = scene.box[0].force
    assert (law.program, constant) == ((("const", -6), ("x", 0), ("mul", 0)), 3)
    stiffer = with_param(scene, "k", 5)
    assert stiffer.box[0].force[0].program[0] == ("const", -10)
    assert not moves_the_start(scene, stiffer)
    sent = msgspec.msgpack.decode(msgspec.msgpack.encode(scene), type=Scene)
    assert (sent.box[0].force, load(stated(scene))) == (scene.box[0].force, scene)


def test_a_links_end_on_a_body_is_a_place_and_a_name():
    scene = loads(LINK + "ends = [{ body = 'crate', at = [4, 'h'] }, [4, 8]]\n[params]\nh = 5")
    assert points_of(with_param(scene, "h", 6).link[0]) == [(4, 6), (4, 8)]
    assert points_of(overridden(scene, ["link.1.ends.1.at.1=3"]).link[0]) == [(3, 5), (4, 8)]
    assert balls_named(scene.link[0]) == ["crate"]
    assert renamed_values(Link, stated(scene.link[0]), "crate", "a") == {
        "ends": [{"body": "a", "at": [4, "h"]}, [4, 8]]
    }


def test_a_box_lies_flat_on_its_surface():
    scene = load({"wall": [RAMP], "box": [{"on": "ramp", "along": 5, "size": [2, 1]}]})
    assert scene.box[0].centre == approx(6 + 4j + 0.5 * RAMP_UP)
    assert cmath.rect(1, scene.box[0].start_angle) * 1j == approx(RAMP_UP)
    assert stated(scene.box[0]) == {"on": "ramp", "along": 5, "size": [2, 1]}


def test_stretching_moves_a_body_and_keeps_its_shape():
    scene = load({"world": {"stretch": True}, "bar": [{"points": [[1, 1], [3, 2]]}]})
    assert stretched(scene, 32 / 9).bar[0].points == ((3, 1), (5, 2))


TABLE = {"wall": [{"points": [[2, 3], [6, 3]]}]}


@pytest.mark.parametrize(
    ("tables", "move"),
    [
        ({"box": [{"position": [8, 0], "size": [1, 4]}]}, 2j),
        ({"box": [{"position": [8, 0.5], "size": [1, 1], "rotation": 45}]}, (0.5**0.5 - 0.5) * 1j),
        ({"box": [{"position": [6, 4], "size": [1, 1]}], "wall": [RAMP]}, 0.7 * RAMP_UP),
        ({"box": [{"position": [5.9, 3], "size": [1, 3]}], **TABLE}, 1.5j),
        ({"box": [{"position": [6.2, 3.45], "size": [1, 1]}], **TABLE}, 0.05j),
        ({"box": [{"position": [6.6, 3], "size": [1, 1]}], **TABLE}, 0),
        ({"bar": [{"points": [[3, 3], [8, 3]], "thickness": 0.2}], **TABLE}, 0.1j),
        ({"bar": [{"points": [[5, 3], [9, 3]], "thickness": 0.2}], **TABLE}, 0.1j),
        ({"bar": [{"points": [[0, 4], [3, 0]], "thickness": 0.2}]}, 0.1 + 0.1j),  # a ladder
        ({"polygon": [{"points": [[4, 0], [10, 0], [4, 3]]}]}, 0),
        (
            {
                "bar": [{"points": [[4, 2], [12, 2]], "thickness": 0.2}],
                "peg": [{"position": [5, 2]}, {"position": [10, 2]}],
            },
            0.2j,
        ),
        (
            {
                "box": [{"position": [8, 1], "size": [6, 1]}],
                "arc": [{"position": [8, 6], "radius": 5, "angles": [180, 0]}],
            },
            1.5j,
        ),
    ],
)
def test_a_body_is_set_down_by_the_shortest_move(tables, move):
    scene = load(tables)
    (body,) = scene.bodies
    (centre,) = Ground(scene.world, scene.surfaces).set_down([body], [body.centre], -9.81j)
    assert centre - body.centre == approx(move, abs=1e-6)


def winding(first, last, **keys):
    """Wheel a is about [4, 4], and b about [7, 4]. A number is the height of a wound end on one."""
    wheels = [{"name": "a", "position": [4, 4]}, {"name": "b", "position": [7, 4]}]
    ends = [
        end
        if isinstance(end, list)
        else {"body": wheel["name"], "at": [wheel["position"][0], 4 + end], "wound": True}
        for wheel, end in zip(wheels, (first, last), strict=True)
    ]
    return {"ball": wheels, "link": [{"kind": "string", "ends": ends, **keys}]}


@pytest.mark.parametrize(
    ("end", "with_tangent", "without"),
    [
        (1, winding(1, [5.01, 4]), winding(1, [5, 4])),
        (2, winding([7, 1.9], 2), winding([7, 2.1], 2)),
        (1, winding(1, [4, 4], over=[[6, 4]]), winding(1, [9, 9], over=[[4.5, 4], [6, 6]])),
        (2, winding(1, 1, over=[[5.5, 4]]), winding(1, 1, over=[[5.5, 4], [7, 3.5]])),
        (1, winding(2, -0.9), winding(2, -1.1)),  # a crossed belt needs the sum of the radii
        (1, winding(3.9, 1), winding(4.1, 1)),  # and an open one their difference
    ],
)
def test_a_wound_string_needs_a_tangent(end, with_tangent, without):
    World(load(with_tangent)).step()
    with pytest.raises(SceneError, match=rf"ends\.{end}\.at: .* within it.* point of the world"):
        load(without)

"""The Python calls for boxes, bars, polygons, joints and forces."""

import math

import numpy as np
import pytest
from pytest import approx

from termbounce import SceneError, World, loads
from termbounce.sandbox import commands
from termbounce.sandbox.commands import RefusalError
from tests.sandbox.scenes import THROW, Watched

SPACE = loads("world.gravity = [0, 0]")
WOUND_FAR_OFF = {"body": 0, "at": (0.25, 0), "wound": True}


def test_every_body_is_a_row():
    world = World()
    world.add_box((8, 4), size=(3, 4), rotation=30, name="crate", color="red")
    world.add_bar([(1, 5), (4, 1)], thickness=0.2)
    world.add_polygon(np.array([(10, 1), (13, 1), (13, 4)]))
    assert world.positions == approx(np.array([(8, 4), (2.5, 3), (12, 2)]))
    assert world.radii == approx([2.5, 2.6, math.sqrt(5)])
    assert (world.rotations, world.names) == (approx([30, 0, 0]), ["crate", "", ""])
    assert [color[0] for color in world.colors] == ["r", "#", "#"]


def test_a_force_and_a_torque_last_until_they_are_set_again():
    world = World(SPACE)
    box = world.add_box((8, 4), size=(1, 2), mass=12)  # I = 5
    world.set_position(box, (2, 3))
    world.set_force(box, (24, 0))
    world.set_torque(box, 10)
    world.run(1)
    world.set_force(box, (0, 0))
    world.run(1)
    assert world.positions[0] == approx([2 + 1 + 2, 3])
    assert world.rotations[0] == approx(math.degrees(4))


def test_a_force_and_a_torque_may_be_laws_of_the_params():
    world = World(loads("world.gravity = [0, 0]\nparams.k = 12"))
    box = world.add_box((9, 4), size=(1, 2), mass=12)  # I = 5
    world.set_force(box, ("-k * (x - 8)", "k / 2"))
    world.set_torque(box, "k * t")
    world.run(0.5)
    for each in (world, World(world.to_scene())):
        each.run(0.5)
        assert each.positions[0] == approx([8 + math.cos(1), 4.25], rel=1e-4)
        assert each.spins[0] == approx(12 / 2 / 5, rel=1e-4)


def test_a_swarms_ball_takes_a_force_but_no_torque_if_it_never_spins():
    world = World(loads("world.gravity = [0, 0]\nswarm = [{count = 1, rolls = false}]"))
    world.set_force(0, np.array([0, 0.06]))
    world.step()
    assert world.velocities[0] == approx([0, 0.001])
    with pytest.raises(SceneError, match="never spins"):
        world.set_torque(0, "t")


@pytest.mark.parametrize("holder", ["joint", "link"])
def test_a_bar_held_by_one_end_swings_down_at_the_speed_that_energy_gives(holder):
    world = World()
    bar = world.add_bar([(8, 6), (10, 6)])
    if holder == "joint":
        world.add_joint([bar], kind="hinge", position=(8, 6))
    else:
        for anchor in ((7, 7), (9, 7)):
            world.add_link([{"body": bar, "at": (8, 6)}, anchor])
    spins = [world.step(1 / 600) or world.spins[0] for _ in range(600)]
    assert min(spins) == approx(-math.sqrt(3 * 9.81 / 2), rel=1e-3)


def test_a_body_falls_once_its_joint_is_removed():
    world = World()
    joint = world.add_joint([world.add_box((8, 8))], kind="weld")
    world.run(1)
    world.remove_joint(joint)
    world.run(0.5)
    assert world.velocities[0] == approx([0, -9.81 / 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.add_polygon([(1, 1), (3, 1), (2, 1.2), (2, 3)]), "concave"),
        (lambda world: world.add_joint([0, 7]), "id 7"),
        (lambda world: world.add_joint(0), "not a list"),
        (lambda world: world.add_joint([0], kind="rail", points=[(1, 1), (9, 1)]), "misses"),
        (lambda world: world.add_ball((1, 1), method="discrete"), "only discs"),
        (lambda world: world.add_link([{"body": "a"}, (1, 1)]), "id"),
        (lambda world: world.add_link([(9, 2), WOUND_FAR_OFF], kind="string"), "within it"),
        (lambda world: world.set_force(0, (math.nan, 0)), "force"),
        (lambda world: world.set_force(0, (1e40, 0)), "force: an acceleration .* too quick"),
        (lambda world: world.set_torque(0, 1e40), "torque: spinning up .* too quick"),
        (lambda world: world.set_force(0, ("vxx", 0)), 'Did you mean "vx"'),
        (lambda world: world.add_ball(), "position is missing"),
        (lambda world: world.add_box(on="flor"), '^on: .* Did you mean "floor"'),
        (lambda world: world.set_position(0, (-1, 0)), "outside"),
        (lambda world: world.remove_joint(0), "no joint"),
    ],
)
def test_a_refused_call_changes_nothing(call, message):
    world = World()
    world.add_box((8, 4))
    before = world.sample()
    with pytest.raises(SceneError, match=message):
        call(world)
    assert world.sample() == before


def test_a_key_drops_a_box_in_free_space_but_not_among_discrete_balls():
    sandbox = Watched(THROW)
    for _ in range(8):
        sandbox.viewer.spawn_box()
    sandbox.travel(1)
    balls = sandbox.simulation.balls
    assert list(balls.shape) == [0, 0] + [1] * 8
    assert (balls.velocity[2:], balls.spin[2:]) == (approx(-9.81j / 60), approx(0))  # all fall free
    with pytest.raises(RefusalError, match="only balls"):
        sandbox.do(commands.SwitchMethod())


def test_a_disc_on_a_wound_string_falls_as_a_yo_yo():
    world = World()
    disc = world.add_ball((8, 6), radius=0.5)
    world.add_link([(7.5, 8.5), {"body": disc, "at": (7.5, 6), "wound": True}], kind="string")
    world.run(1)
    speed = 2 / 3 * 9.81
    assert world.velocities[0] == approx([0, -speed], abs=1e-4)
    assert world.spins[0] == approx(-speed / 0.5, rel=1e-4)


@pytest.mark.filterwarnings("error")
def test_a_links_point_is_held_against_its_body_as_that_lies_now():
    world = World(SPACE)
    bar = world.add_bar([(2, 4), (6, 4)], thickness=0.2, velocity=(4, 0), spin=math.pi / 2)
    world.run(1)
    world.add_link([{"body": bar, "at": (8, 6)}, (1, 1)])
    with pytest.warns(UserWarning, match="1.9 m off its body.* point of the world"):
        world.add_link([{"body": bar, "at": (10, 4)}, (1, 1)])


def test_a_body_is_added_on_a_surface_where_that_is_now():
    world = World(SPACE)
    lift = {"drive": "once", "period": 1, "shift": (0, 1)}
    ramp = world.add_wall([(2, 7), (10, 1)], name="ramp", motion=lift)
    world.run(1)
    world.add_ball(on="floor")
    world.add_box(on="floor", along="2 + 1")
    world.add_box(on="ramp", along=5, size=(2, 1))
    world.remove_wall(ramp)
    for each in (world, World(world.to_scene())):
        assert each.positions == approx(np.array([(1, 0.25), (3, 0.25), (6.3, 5.4)]))
        assert each.rotations == approx([0, 0, -math.degrees(math.atan2(3, 4))])

import copy
import io
import json
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import termbounce
from termbounce import Scene, SceneError, World, load, loads
from termbounce.cli import main

G = 9.81
ARRAYS = "ids", "positions", "velocities", "spins", "radii", "masses"
WORKSHOP = """
ball = [
    { name = "bob", position = [10, 7], velocity = [0, -1] },
    { position = [3, 3], method = "discrete" },
]
link = [{ name = "cord", ends = ["bob", [8, 7]] }]
wall = [{ name = "shelf", points = [[1, 2], [5, 2]] }]
peg = [{ position = [14, 1] }]
"""


def run_for(world, seconds):
    for _ in range(round(60 * seconds)):
        world.step()


def test_the_public_names():
    assert (
        " ".join(termbounce.__all__) == "Scene SceneError World __version__ dumps load loads play"
    )
    assert all(hasattr(termbounce, name) for name in dir(termbounce))
    assert not hasattr(termbounce, "Wrold")


def test_a_thrown_ball_follows_its_parabola():
    world = World()
    assert world.positions.shape == world.velocities.shape == (0, 2)
    assert world.add_ball(position=(8, 8), velocity=(1, 0)) == 0
    world.gravity = (0, -1.62)
    world.step()
    world.step(0.5 - 1 / 60)
    assert (world.time, world.gravity) == (approx(0.5), (0, -1.62))
    assert world.positions == approx(np.array([[8.5, 8 - 1.62 / 8]]))
    assert world.velocities == approx(np.array([[1, -0.81]]))
    assert world.sample()["balls"][0]["velocity"] == approx([1, -0.81])
    assert "balls" not in world.sample(balls=False)


def test_numpy_values_and_lists_are_taken():
    world = World()
    world.add_ball(np.array([1, 2]), velocity=[np.float32(0.5), np.int8(1)], mass=np.float64(2))
    world.add_ball([3, 4], method="Discrete", name=np.str_("a"))
    world.gravity = np.zeros(2)
    world.step(np.float32(0.5))
    assert world.positions == approx(np.array([[1.25, 2.5], [3, 4]]))


def test_arrays_are_copies():
    world = World(load("slopes"))
    before = world.sample()
    for array in (getattr(world, name) for name in ARRAYS):
        array += 1
    assert world.sample() == before


def test_ids_are_never_reused():
    world = World()
    for x in (1, 2, 3):
        world.add_ball((x, 1))
    world.remove_ball(world.ids[2])
    world.remove_ball(0)
    world.add_ball((4, 1))
    assert (world.ids.tolist(), world.positions[:, 0].tolist()) == ([1, 3], [2, 4])


def test_balls_just_added_get_their_ids_and_go_into_a_copy():
    world = World()
    assert [world.add_ball((x, 1)) for x in (1, 2, 3)] == [0, 1, 2]
    twin = world.copy()
    assert twin.add_ball((4, 1)) == 3
    assert (world.ids.tolist(), twin.ids.tolist()) == ([0, 1, 2], [0, 1, 2, 3])


def test_a_ball_past_the_limit_is_refused_at_once(monkeypatch):
    monkeypatch.setattr("termbounce.scene.limits.MAX_BALLS", 2)
    world = World()
    world.add_ball((1, 1))
    world.add_ball((2, 1))
    with pytest.raises(SceneError, match="The limit is 2"):
        world.add_ball((3, 1))
    assert len(world.ids) == 2


@pytest.mark.parametrize("duplicate", [World.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_apart_and_has_the_same_future(duplicate):
    world = World(load("welcome"))
    twin = duplicate(world)
    for each in (world, twin):
        assert each.time == 0
        for _ in range(30):
            each.step()
    assert twin.sample() == world.sample()


@pytest.mark.parametrize(
    ("misuse", "phrase"),
    [
        (lambda world: world.add_ball((1, 1), raduis=1), 'Did you mean "radius"'),
        (lambda world: world.add_ball((99, 1)), "outside"),
        (lambda world: world.add_ball((1, 1), radius=9), "too big"),
        (lambda world: world.add_ball((1, 1, 1)), "not a pair"),
        (lambda world: world.add_ball(1 + 1j), "not a pair"),
        (lambda world: world.add_ball(None), "not a pair"),
        (lambda world: world.add_ball(np.zeros((2, 2))), "not a number"),
        (lambda world: world.add_ball((1, 1), velocity=(1e9, 0)), "1e+09 m/s is too quick"),
        (lambda world: world.add_ball((1, 1), mass=np.nan), "not a finite number"),
        (lambda world: setattr(world, "gravity", 9.81), "gravity = [0, -9.81]"),
        (lambda world: setattr(world, "gravity", (0, math.nan)), "not a finite number"),
        (lambda world: setattr(world, "gravity", (0, 1e12)), "too quick"),
        (lambda world: world.remove_ball(99), "no ball with the id 99"),
        (lambda world: world.remove_ball(False), "no ball"),
        (lambda world: world.remove_ball(10**40), "no ball"),
        (lambda world: world.remove_ball("0"), "no ball"),
        (lambda world: world.set_velocity(0, (math.inf, 0)), "not a finite number"),
        (lambda world: world.set_velocity(-1, (1, 0)), "no ball"),
        (lambda world: world.apply_impulse(0, 3), "not a pair"),
        (lambda world: world.apply_impulse(0, (1e9, 0)), "impulse: a speed of 1e+09 m/s"),
        (lambda world: world.apply_impulse(0.0, (1, 0)), "no ball"),
        (lambda world: world.press("up"), '"left" or "right"'),
        (lambda world: world.add_wall([(1, 1), (1, 1)]), "more than one point"),
        (lambda world: world.add_wall([(1, 1), (2, 1)], name="edges"), "another name"),
        (lambda world: world.add_wall([(n % 2, 1) for n in range(50_001)]), "too many"),
        (lambda world: world.add_peg((1, 1), one_way=True), "It belongs in"),
        (lambda world: world.add_arc((1, 1)), "radius is missing"),
        (lambda world: world.remove_wall(1), "no wall with the id 1"),
        (lambda world: world.remove_link(1), "no link with the id 1"),
        (lambda world: world.add_link((0, 0)), "the same body"),
        (lambda world: world.add_link((0, 7)), "no ball with the id 7"),
        (lambda world: world.add_link((0, 1)), "discrete"),
        (lambda world: world.add_link(("bob", (1, 1))), "a body's id or a point"),
        (lambda world: world.add_link(((1, 1), (2, 2))), "both ends are fixed"),
        (lambda world: world.add_link((0, (1, 1)), length=1), "cannot reach"),
        (lambda world: world.add_link((0, (1, 1)), kind="spring", stiffness=1e12), "too stiff"),
        (lambda world: world.run(every=0), "every"),
        (lambda world: world.run(until="shelv"), 'Did you mean "shelf"'),
        (lambda world: world.run(columns="most"), '"usual" or "all"'),
        (lambda world: world.run(1e6, 1 / 60), "rows are too many"),
        *(
            (lambda world, dt=dt: world.step(dt), "to 1 s")
            for dt in (0, -1, 2, math.nan, math.inf, "0.1", True)
        ),
    ],
)
def test_misuse_is_explained_and_changes_nothing(misuse, phrase):
    world, untouched = World(loads(WORKSHOP)), World(loads(WORKSHOP))
    with pytest.raises(SceneError) as caught:
        misuse(world)
    assert phrase in str(caught.value)
    assert world.sample() == untouched.sample()

    def future(each):
        ids = each.add_ball((6, 6)), each.add_peg((6, 4)), each.add_link((2, (6, 8)))
        each.step(1)
        return ids, each.sample()

    assert future(world) == future(untouched)


def test_a_name_in_place_of_a_scene_is_explained():
    with pytest.raises(TypeError, match=r"World\(load"):
        World("slopes")
    with pytest.raises(TypeError, match=r"play\(load"):
        termbounce.play("slopes")


def test_a_mapping_and_a_text_give_the_same_public_scene():
    scene = load({"ball": [{"position": np.array([2, 8])}]})
    assert isinstance(scene, Scene)
    assert (
        len({scene, loads("[[ball]]\nposition = [2, 8]"), pickle.loads(pickle.dumps(scene))}) == 1
    )
    with pytest.raises(AttributeError):
        scene.title = "changed"


def test_pushing_a_ball_is_booked_as_added():
    world = World(load({"world": {"gravity": [0, 0]}}))
    ball = world.add_ball((8, 4), mass=2, radius=0.5, spin=3)
    world.set_velocity(ball, (1, 0))
    world.apply_impulse(ball, np.array([0, 3]))
    world.step(1)
    assert world.positions == approx(np.array([[9, 5.5]]))
    assert [*world.spins, *world.radii, *world.masses] == [3, 0.5, 2]
    assert world.sample()["added"] == approx(world.sample()["energy"])


@pytest.mark.parametrize(
    ("kind", "place", "keys"),
    [
        ("wall", np.array([[1, 2], [5, 2]]), {}),
        ("peg", (3, 1.5), {"radius": 0.5}),
        ("arc", (3, 3), {"radius": 1, "angles": (180, 360)}),
    ],
)
def test_a_surface_holds_a_ball_until_it_is_removed(kind, place, keys):
    world = World()
    world.add_ball((3, 2.25))
    surface = getattr(world, f"add_{kind}")(place, name="rest", **keys)
    run_for(world, 2)
    assert world.sample()["impulses"]["rest"] == approx(2 * G)
    getattr(world, f"remove_{kind}")(surface)
    run_for(world, 0.5)
    assert world.positions == approx(np.array([[3, 2.25 - G / 8]]))
    with pytest.raises(SceneError, match=f"no {kind} with the id"):
        getattr(world, f"remove_{kind}")(surface)


def test_links_are_added_by_id_and_go_with_their_balls():
    world = World()
    upper, lower = world.add_ball((8, 6)), world.add_ball((8, 4), mass=2)
    first = world.add_link((upper, (8, 8)), name="a")
    second = world.add_link(world.ids, kind="string", name="b")
    run_for(world, 0.2)
    assert [link["force"] for link in world.sample()["links"]] == approx([3 * G, 2 * G])
    world.remove_ball(lower)
    with pytest.raises(SceneError, match="no link"):
        world.remove_link(second)
    world.remove_link(first)
    run_for(world, 0.5)
    assert world.velocities == approx(np.array([[0, -G / 2]]), abs=1e-6)


def test_the_scenes_own_surfaces_and_links_are_counted_from_0():
    world = World(loads(WORKSHOP))
    world.remove_wall(0)
    world.remove_peg(1)
    world.remove_link(0)
    run_for(world, 0.5)
    assert world.positions[0] == approx([10, 6.5 - G / 8])
    assert world.sample()["collisions"] == 0


def test_an_arc_holds_a_ball_until_it_is_removed():
    world = World()
    bowl = world.add_arc((8, 7), radius=2, angles=(180, 0))
    world.add_ball((8, 5.25))
    run_for(world, 0.5)
    assert world.positions[0] == approx([8, 5.25])
    with pytest.raises(SceneError, match="no wall"):
        world.remove_wall(bowl)
    world.remove_arc(bowl)
    run_for(world, 0.5)
    assert world.positions[0] == approx([8, 5.25 - G / 8])
    with pytest.raises(SceneError, match="no arc"):
        world.remove_arc(bowl)


def test_springs_on_a_ball_add_up_only_while_they_last():
    world = World()
    ends, keys = (world.add_ball((8, 6)), (8, 8)), {"kind": "spring", "stiffness": 3e8}
    first = world.add_link(ends, **keys)
    with pytest.raises(SceneError, match="too stiff"):
        world.add_link(ends, **keys)
    world.remove_link(first)
    assert world.add_link(ends, **keys) != first


def test_a_pressed_paddle_hits_a_ball():
    world = World(load({"world": {"gravity": [0, 0]}}), events=True)
    world.add_ball((5, 4), restitution=1)
    motion = {"drive": "steer", "shift": (4, 0), "period": 0.5}
    world.add_wall([(4, 3), (4, 5)], name="paddle", motion=motion)
    world.press("right")
    world.step(0.2)
    (event,) = world.events
    assert (event["t"], event["with"]) == (approx(0.75 / 8), "paddle")
    assert event["velocity_out"] == approx([16, 0])


def test_events_are_the_last_steps_and_only_if_asked_for(tmp_path, capsys):
    (path := tmp_path / "scene.toml").write_text("[[ball]]\nposition = [3, 8]")
    main(["run", str(path), "--events", "--until", "impact", "--rate", "1", "--format", "jsonl"])
    printed = json.loads(capsys.readouterr().out)
    for is_asked in (True, False):
        world = World(load(path), events=is_asked)
        seen = [world.step(1) or world.events for _ in range(3)]
        assert seen == [[], [printed] * is_asked, []]


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ("", {}),
        ("--no-balls --columns all", {"balls": False, "columns": "all"}),
        ("--until bob --rate 10", {"until": "bob", "rate": 10}),
    ],
)
def test_run_gives_the_columns_of_the_csv(tmp_path, capsys, options, keys):
    (path := tmp_path / "scene.toml").write_text(WORKSHOP)
    main(
        ["run", str(path), "--seconds", "1", "--every", "0.3", "--format", "csv", *options.split()]
    )
    text = io.StringIO(capsys.readouterr().out)
    printed = pd.read_csv(text, keep_default_na=False)
    table = pd.DataFrame(World(load(path)).run(seconds=1, every=0.3, **keys))
    assert list(table.to_dict("list").items()) == list(printed.to_dict("list").items())


def test_run_goes_on_from_where_it_stopped():
    world = World(loads("[[ball]]\nposition = [3, 5.25]"), events=True)
    fall = math.sqrt(2 * 5 / G)
    for instant in (fall, fall * (1 + 2 * 0.8)):
        assert world.run(until="impact")["t"][-1] == world.time == approx(instant)
        assert [event["t"] for event in world.events] == approx([instant])


def test_run_warns_that_every_is_rounded():
    with pytest.warns(UserWarning, match="0.02 is rounded to 0.0166667 s"):
        assert len(World().run(1, 0.02, balls=False)["t"]) == 61


@pytest.mark.parametrize("table", ["ball", "box"])
def test_a_run_until_rest_ends_when_a_timed_push_has_spent_itself(table):
    keys = "rolls = false, " if table == "ball" else ""
    text = f'{table} = [{{ {keys}on = "floor", mass = 2, force = ["10 * (t > 5) * (t < 6)", 0] }}]'
    world = termbounce.World(termbounce.loads(text))
    assert world.run(until="rest")["t"][-1] == approx(5 + 5 / (0.2 * 9.81), rel=1e-4)

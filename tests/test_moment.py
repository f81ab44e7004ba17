"""A moment's scene goes on as the world that it was taken from does."""

import numpy as np
import pytest

from termbounce.editing.document import Document
from termbounce.editing.writing import checked_text, dumps
from termbounce.moment import moment_of, scene_at
from termbounce.physics.simulation import Simulation
from termbounce.sandbox.referee import begin_game
from termbounce.sandbox.state import State
from termbounce.scene.demos import demo_paths
from termbounce.scene.limits import MAX_SPIN
from termbounce.scene.loading import load, loads

BALL = "[[ball]]\nposition = [7, 6]\nname = 'a'\nrestitution = 0.9\n"
SCENES = {
    "a throw": BALL + "speed = 5\nangle = 30\nspin = 4\nair_drag = 0.1",
    "a stretched spring": BALL + "[[link]]\nends = [[8, 8], 'a']\nkind = 'spring'",
    "a slack string": BALL + "velocity = [2, 6]\n[[link]]\nends = ['a', [8, 8]]\nkind = 'string'",
    "a rod": BALL + "[[link]]\nends = ['a', [8, 8]]",
    "a swarm": "[[swarm]]\ncount = 5\nspeed = 3\nradius = 0.4\nmass = 2\ninertia = 1",
    "an emitter": "[[emitter]]\nposition = [1, 8]\nvelocity = [9, 0]\nrate = 2.5\nlimit = 3",
    "a wall that breaks": BALL + "[[wall]]\npoints = [[6, 5], [8, 5]]\nhits = 2",
    "a shaker": BALL + "[[wall]]\npoints = [[5, 2], [9, 2]]\n"
    "motion = {drive = 'swing', period = 0.7, shift = [0, 1]}",
    "force laws": BALL + "force = ['9 * cos(200 * t)', 9]\ntorque = '1 - rotation / 90'",
    "tumbling shapes": "world.gravity = [0, 0]\nbox = [{position = [3, 3], rotation = 20, "
    "spin = 9, torque = '-rotation / 999'}]\nbar = [{points = [[6, 5], [8, 6]], spin = -2}]\n"
    "polygon = [{points = [[9, 1], [9, 3], [12, 1]], spin = 0.3, velocity = [1, 2]}]",
    "hinged bars": "bar = [{points = [[6, 7], [8, 7]], name = 'a'}, "
    "{points = [[8, 7], [9, 7]], name = 'b'}]\n"
    "joint = [{bodies = ['a'], position = [6, 7]}, {bodies = ['a', 'b'], position = [8, 7]}]",
    "a rail": BALL + "[[joint]]\nkind = 'rail'\nbodies = ['a']\npoints = [[7, 6], [15, 4]]",
    "a yo-yo": BALL + "inertia = 1\nforce = [0, 6]\n[[link]]\nkind = 'string'\nlength = 2\n"
    "ends = [[7.25, 8], {body = 'a', at = [7.25, 6], wound = true}]",
    "a stuck dart": BALL + "sticky = true\nvelocity = [4, 0]\n[[box]]\nposition = [8, 6.1]\n"
    "[world]\ngravity = [0, 0]",
    "a mill": BALL + "[[wall]]\npoints = [[5, 2], [9, 2]]\n"
    "motion = {drive = 'steady', period = 2, turn = 30, shift = [0, 1]}",
    "a turning bowl": BALL + "[[arc]]\nposition = [8, 6]\nradius = 3\nangles = [170, 10]\n"
    "motion = {drive = 'steady', period = 2, turn = -40}",
    "a lift": BALL + "[[wall]]\npoints = [[5, 2], [9, 2]]\n"
    "motion = {drive = 'once', period = 1, turn = 5, shift = [0, 1], pivot = [7, 2]}",
    "a lift at the top": BALL + "[[peg]]\nposition = [7.1, 1]\nradius = 1\n"
    "motion = {drive = 'once', period = 0.5, shift = [0, 1]}",
}


def run(simulation, steps):
    for _ in range(steps):
        simulation.step()
    return simulation


@pytest.mark.parametrize("text", SCENES.values(), ids=SCENES)
def test_it_has_the_same_future(text):
    world = run(Simulation(loads(text)), 48)
    twin = Simulation(loads(dumps(scene_at(world))))
    one, other = (run(each, 60).balls for each in (world, twin))
    assert len(one) == len(other) > 0
    assert np.allclose(one.position, other.position, atol=1e-4)
    assert np.allclose(one.spin, other.spin, atol=1e-3)


@pytest.mark.parametrize("name", demo_paths())
def test_every_demo_can_be_kept(name):
    world = run(Simulation(load(name)), 3)
    document = Document.from_text(demo_paths()[name].read_text("utf-8"))
    moment, scene = moment_of(world), scene_at(world)
    assert document.scene_of(document.draft_at(moment)) == scene
    assert np.allclose(Simulation(scene).kinetic(), world.kinetic())


def test_a_spin_past_the_limit_does_not_lose_the_world():
    text = "ball = [{position = [8, 0.01], radius = 1e-4, velocity = [100, -100], friction = 1}]"
    world = run(Simulation(loads(text)), 1)
    assert world.balls.spin[0] < -MAX_SPIN
    assert scene_at(world).ball[0].spin == pytest.approx(-MAX_SPIN)


def test_a_load_that_is_inside_its_drum_does_not_lose_the_world():
    text = """
    world = {gravity = [0, 0], ball_collisions = false}
    ball = [{name = "drum", position = [8, 6]}, {name = "a", position = [8, 3], velocity = [0, 5]}]
    link = [{kind = "string", ends = ["a", {body = "drum", at = [9, 6], wound = true}]}]
    """
    document = Document.from_text(text)
    world = run(Simulation(document.scene), 30)
    scene = scene_at(world)
    assert scene.ball[1].position == pytest.approx((8, 5.5))
    assert document.scene_of(document.draft_at(moment_of(world))) == scene
    assert run(Simulation(scene), 6).balls.position[1] == pytest.approx(8 + 6j)


def test_only_what_play_changed_is_rewritten():
    text = (
        "# Lesson 3\n[[ball]]\nposition = [1, 8]  # gone\n\n"
        "[[ball]]\nposition = [2, 8]  # thrown\nmass = 2.00\n\n[[wall]]\npoints = [[1,1], [2,1]]\n"
    )
    document = Document.from_text(text)
    world = Simulation(document.scene)
    world.remove_balls([0])
    world.set_gravity(-1.62j)
    world.set_velocity(1, 3)
    world.shift_restitution(0.1)
    assert checked_text(document.draft_at(moment_of(world))).text == (
        "# Lesson 3\n\n[[ball]]\nposition = [2, 8]  # thrown\nmass = 2.00\nvelocity = [3.0, 0.0]\n"
        "restitution = 0.9\n\n[[wall]]\npoints = [[1,1], [2,1]]\n\n"
        "[world]\ngravity = [0.0, -1.62]\n"
    )


def played_out(scene):
    """Gives the game at every step, with nobody at the keys."""
    begin_game(state := State.start(scene))
    while not state.game.outcome:
        assert state.simulation.time < 120
        state.step()
        yield state


@pytest.mark.parametrize("name", ["breakout", "pinball"])
def test_a_games_moment_serves_from_the_written_start_and_can_be_played_to_its_end(name):
    document = Document.from_text(demo_paths()[name].read_text("utf-8"))
    for state in played_out(document.scene):
        if state.simulation.steps % 45 == 0 or state.game.outcome:
            moment = moment_of(state.simulation, is_refereed=True)
            assert (moment.scene.ball, moment.origins["ball"]) == (document.scene.ball, [0])
    scene = document.scene_of(document.draft_at(moment))
    assert len(scene.wall) < len(document.scene.wall)
    assert list(played_out(scene))

"""A world that has been copied or pickled takes the course that it would have taken."""

import pickle
from importlib import import_module
from pkgutil import iter_modules

import pytest

from termbounce import World, load
from termbounce.physics.core import state
from termbounce.physics.core.copying import BLANKS, SHARED, field_names
from termbounce.physics.core.state.bodies import OUTSIDER, Body, Contact, Member
from termbounce.physics.core.state.queue import Timer
from termbounce.physics.simulation import Simulation
from termbounce.scene.schema import Emitter
from tests.physics.chance import random_keys, random_scene
from tests.physics.worlds import (
    EARTH,
    SAND,
    arc,
    ball,
    bits,
    link,
    motion,
    run,
    swarm,
    until_still,
    wall,
    world,
)

FROM_THE_CONSTRUCTOR = {"radius", "is_polygon", "reach", "size", "is_round"}
ALWAYS_FALSE_BETWEEN_EVENTS = {"is_gathered"}


def pickled(value, protocol=None):
    return pickle.loads(pickle.dumps(value, protocol))


def workshop():
    return world(
        swarm(40, radius=0.15, region=((0, 0), (2, 4)), **SAND),
        wall(2, 2 + 5j),
        ball(7 + 7j, name="upper"),
        ball(8 + 7j, name="lower"),
        link("rod", 6 + 7j, "upper"),
        link("spring", "upper", "lower", damping=0.1),
        wall(10 + 2j, 14 + 2j, name="mill", motion=motion("steady", 3, pivot=12 + 2j, turn=360)),
        Emitter(position=(12, 7), velocity=(0, -3), spread=60, radius=0.1),
        gravity=EARTH,
    )


@pytest.mark.parametrize("seconds", [0, 1.5])
def test_a_pile_links_a_mover_and_an_emitter_go_on_bit_for_bit(seconds):
    original, unwatched = workshop(), workshop()
    for simulation in original, unwatched:
        run(simulation, seconds)
    twin = pickled(original)
    for simulation in original, twin, unwatched:
        simulation.add_swarm(swarm(3, speed=2))  # it draws from the emitter's generator
        run(simulation, 1)
    assert bits(twin) == bits(original) == bits(unwatched)
    assert (twin.time, twin.steps, twin.links()) == (seconds + 1, original.steps, original.links())


@pytest.mark.parametrize("seed", range(8))
def test_a_random_scene_can_be_pickled_between_any_key_and_its_step(seed):
    original, twin = Simulation(random_scene(seed)), Simulation(random_scene(seed))
    for key in random_keys(seed, 60):
        if key:
            key(original)
            key(twin)
            twin = pickled(twin)
        original.step()
        twin.step()
    assert bits(twin) == bits(original)


def test_a_new_link_ties_only_its_own_ball():
    twin = pickled(world(ball(4 + 6j), ball(8 + 6j), gravity=EARTH))
    twin.add_link(link("rod", "bob", 4 + 8j), (0, 4 + 8j))
    twin.remove_balls([1])
    assert len(twin.links()) == 1
    assert run(twin, 0.5).position == pytest.approx([4 + 6j])


def test_a_long_row_and_a_long_wall_need_no_deep_recursion():
    row = [ball(0.25 + n / 2 + 0.25j, **SAND) for n in range(1200)]
    original = world(*row, wall(*arc(300 + 5j, 3, 0, 180, 1200)), gravity=EARTH, size=(600, 9))
    assert until_still(original, 2)
    assert bits(pickled(original)) == bits(original)


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_the_public_world_is_pickled_with_its_events_and_can_still_be_built_on(protocol):
    original = World(load("slopes"), events=True)
    while not original.events:
        original.step()
    twin = pickled(original, protocol)
    assert twin.events == original.events
    for each in original, twin:
        each.add_wall([(0, 1), (16, 2)])
        each.step(1)
    assert twin.sample() == original.sample()


def differences(original, twin):
    """The fields in which two worlds differ, or which they share although a step changes them."""
    pairs, seen, found = [("", original._space, twin._space)], set(), set()
    while pairs:
        name, old, new = pairs.pop()
        if type(old) in BLANKS and type(old) not in SHARED and old is not OUTSIDER:
            if new is old or type(new) is not type(old):
                found.add(name)
            elif id(old) not in seen:
                seen.add(id(old))
                pairs += [
                    (f"{type(old).__name__}.{field}", getattr(old, field), getattr(new, field))
                    for field in field_names(old)
                ]
        elif isinstance(old, list | dict) and len(old) == len(new):
            keys = old if isinstance(old, dict) else range(len(old))
            pairs += [(name, old[key], new[key]) for key in keys]
        elif new is not old and repr(new) != repr(old) and not callable(old):
            found.add(name)
    return found


@pytest.mark.parametrize("kind", [Body, Member, Contact])
def test_a_copy_has_every_field_of_the_classes_that_are_copied_by_hand(kind):
    """Each plain field is given a value that no constructor would."""
    original = world(ball(4 + 0.25j), ball(4 + 0.75j), gravity=EARTH)
    original.step()
    body = original._space.bodies[0]
    thing = {Body: body, Member: body.member, Contact: body.contacts[0]}[kind]
    for number, field in enumerate(field_names(thing)):
        value = getattr(thing, field)
        odd = {bool: not value, int: 77 + number, float: 0.1 + number, tuple: (0.2, 0.3 + number)}
        if field not in FROM_THE_CONSTRUCTOR | ALWAYS_FALSE_BETWEEN_EVENTS:
            setattr(thing, field, odd.get(type(value), value))
    assert differences(original, original.copy()) == set()


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_of_a_busy_world_is_equal_field_by_field_and_shares_nothing_that_changes(seed):
    original = Simulation(random_scene(seed))
    run(original, 0.5)
    assert differences(original, original.copy()) == set()


def test_every_class_that_a_world_holds_can_be_copied():
    modules = [
        import_module(f"{state.__name__}.{each.name}") for each in iter_modules(state.__path__)
    ]
    classes = {
        each for module in modules for each in vars(module).values() if isinstance(each, type)
    }
    ours = {each for each in classes if each.__module__.startswith(state.__name__)}
    assert ours - set(BLANKS) == {Timer}  # which is only a base

"""Whatever goes in, out comes a scene that runs or a clear error."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from termbounce import SceneError, World
from termbounce.scene.loading import parse
from termbounce.scene.schema import REPEATED_TABLES, WorldSettings
from termbounce.scene.validation import scene_from_data

TEXT = """\
format = 1
title = "Ramp" # a comment
[world]
size = [16.0, 9.0]
edges = "bounce"
[[ball]]
position = [3.0, 8.0]
velocity = [1, -2]
color = "#ff8800"
[[wall]]
points = [[1.0, 6.0], [8.0, 3.0]]
[[swarm]]
count = 3
region = [[0.0, 4.0], [16.0, 9.0]]
[[drain]]
region = [[0.0, 0.0], [2.0, 0.5]]
"""
SCRAPS = [*"[]{}\"'#=,.-e09\\\n\r\t\0", '"""', "nan", "[[ball]]", "true"]

anything = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


def within(lowest, highest):
    """Favours the ends of a range, where faults live."""
    return st.sampled_from([lowest, highest]) | st.floats(lowest, highest)


def pair(x, y=None):
    return st.tuples(x, x if y is None else y).map(list)


point = pair(within(0.0, 16.0), within(0.0, 9.0))
any_point = point | pair(within(-1e4, 1e4))
VALUES = {
    "size": pair(within(16.0, 1e4)),
    "gravity": pair(within(-1e3, 1e3)),
    "edges": st.sampled_from(["bounce", "wrap", "open"]),
    "ball_collisions": st.booleans(),
    "seed": st.integers(0, 2**63 - 1),
    "position": point,
    "velocity": pair(within(-1e5, 1e5)),
    "spin": within(-1e5, 1e5),
    "radius": within(0.001, 4.5),
    "mass": within(1e-9, 1e12),
    "restitution": within(0.0, 1.0),
    "friction": within(0.0, 10.0),
    "deceleration": within(0.0, 1e3),
    "damping": within(0.0, 1e3),
    "rolling_resistance": within(0.0, 10.0),
    "method": st.sampled_from(["continuous", "discrete"]),
    "points": st.lists(any_point, min_size=2, max_size=4),
    "closed": st.booleans(),
    "count": st.integers(0, 5),
    "region": pair(point),
    "speed": within(0.0, 1e5),
    "rate": within(0.001, 1e4),
    "limit": st.integers(0, 3),
    "spread": within(0.0, 360.0),
}
REQUIRED = {"position", "points", "count", "region"}


def tables(kind):
    values = {key: VALUES[key] for key in kind.__struct_fields__ if key in VALUES}
    required = {key: values.pop(key) for key in sorted(REQUIRED & values.keys())}
    return st.fixed_dictionaries(required, optional=values)


def runs_or_is_refused(make_scene):
    try:
        world = World(make_scene())
    except SceneError as error:
        assert error.problem and error.cure
        assert str(error).isprintable() or not str(error).isascii()
        assert len(str(error)) < 500
        return
    world.step()
    world.step()
    assert np.isfinite(world.positions).all()
    assert np.isfinite(world.sample(balls=False)["energy"])


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, len(TEXT)), st.integers(0, 4), st.sampled_from(SCRAPS))))
def test_mistyped_text(slips):
    text = TEXT
    for start, length, scrap in slips[:2]:
        text = text[:start] + scrap + text[start + length :]
    runs_or_is_refused(lambda: parse(text))


@given(st.text())
def test_any_text(text):
    runs_or_is_refused(lambda: parse(text))


@settings(max_examples=150)
@given(st.data(), anything)
def test_any_value_under_any_key(data, value):
    name, kind = data.draw(st.sampled_from([("world", WorldSettings), *REPEATED_TABLES.items()]))
    key = data.draw(st.sampled_from(kind.__struct_fields__))
    sound = {"position": [1, 1], "points": [[0, 0], [1, 1]], "count": 1, "region": [[0, 0], [3, 3]]}
    table = {each: sound[each] for each in kind.__struct_fields__ if each in sound} | {key: value}
    runs_or_is_refused(lambda: scene_from_data({name: table if name == "world" else [table]}))


@given(st.sampled_from(["format", "title", "world", *REPEATED_TABLES]), anything)
def test_any_value_at_the_top(key, value):
    runs_or_is_refused(lambda: scene_from_data({key: value}))


@settings(max_examples=30)
@given(
    st.fixed_dictionaries(
        {"world": tables(WorldSettings)},
        optional={
            name: st.lists(tables(kind), max_size=2) for name, kind in REPEATED_TABLES.items()
        },
    )
)
def test_scenes_at_the_ends_of_every_range(data):
    runs_or_is_refused(lambda: scene_from_data(data))

"""Whatever goes in, out comes a scene that runs or a clear error."""

import unicodedata
import warnings

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from termbounce import SceneError, World
from termbounce.scene.kinds import keys_of
from termbounce.scene.loading import parse
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES, Motion
from termbounce.scene.validation import TABLES, scene_from_data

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
name = "bob"
[[link]]
ends = ["bob", [4, 8]]
[[wall]]
points = [[1.0, 6.0], [8.0, 3.0]]
motion = { drive = "swing", shift = [3, 0], period = 2 }
[[swarm]]
count = 3
region = [[0.0, 4.0], [16.0, 9.0]]
[[drain]]
region = [[0.0, 0.0], [2.0, 0.5]]
"""
SCRAPS = [*"é\x1b\x9b\u202e[]{}\"'#=,.-e09\\\n\r\t\0", '"""', "nan", "[[ball]]", "true"]
DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}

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
# Narrower than their types, so that most scenes are accepted and small.
BY_NAME = {
    "size": pair(within(16.0, 1e4)),
    "position": point,
    "region": pair(point),
    "radius": within(0.001, 4.5),
    "count": st.integers(0, 5),
    "limit": st.integers(0, 3),
    "name": st.sampled_from(["a", "b"]),
    "bodies": st.sampled_from([["a"], ["a", "b"]]),
    "ends": pair(st.just("a"), st.just("b") | any_point),
}
SOUND = {
    "position": [1, 1],
    "points": [[0, 0], [1, 1]],
    "count": 1,
    "region": [[0, 0], [3, 3]],
    "radius": 1,
    "ends": ["a", [2, 2]],
    "bodies": ["a"],
    "drive": "swing",
    "period": 1,
}


def values(key):
    if key.name in BY_NAME:
        return BY_NAME[key.name]
    if key.table:
        return tables(key.table) if key.shape == "table" else st.lists(tables(key.table))
    return {
        "number": lambda: within(key.lowest, key.highest),
        "whole": lambda: st.integers(key.lowest, key.highest),
        "pair": lambda: pair(within(key.lowest, key.highest)),
        "flag": st.booleans,
        "choice": lambda: st.sampled_from(key.choices),
        "text": lambda: st.sampled_from(["floor", "a"]),
        "color": lambda: st.just("red"),
        "point": lambda: any_point,
        "points": lambda: st.lists(any_point, min_size=2, max_size=4),
    }[key.shape]()


@st.composite
def tables(draw, kind):
    """A few keys at a time, since nearly every table with half of them is refused."""
    keys = keys_of(kind)
    chosen = draw(st.sets(st.sampled_from(list(keys)), max_size=5))
    return {
        key.name: draw(values(key)) for key in keys.values() if key.required or key.name in chosen
    }


def acts_on_a_terminal(character):
    is_direction_mark = unicodedata.bidirectional(character) in DIRECTION_OVERRIDES
    return is_direction_mark or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def runs_or_is_refused(make_scene):
    try:
        world = World(make_scene())
    except SceneError as error:
        assert error.problem and error.cure
        assert not any(map(acts_on_a_terminal, str(error)))
        assert len(str(error)) < 500
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*cannot hold")  # contradictory links are reported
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
@example("é\x1b[2J\x9b\u202e\u2028")
def test_any_text(text):
    runs_or_is_refused(lambda: parse(text))


@settings(max_examples=150)
@given(st.data(), anything)
def test_any_value_under_any_key(data, value):
    name, kind = data.draw(st.sampled_from([*TABLES.items(), ("motion", Motion)]))
    keys = keys_of(kind)
    table = {each: SOUND[each] for each in keys if keys[each].required}
    table[data.draw(st.sampled_from(list(keys)))] = value
    if kind is Motion:
        name, table = "peg", {"position": [1, 1], "motion": table}
    scene = {"ball": [{"position": [1, 1], "name": "a"}]}
    scene[name] = table if name in SINGLE_TABLES else [table]
    runs_or_is_refused(lambda: scene_from_data(scene))


@given(st.sampled_from(["format", "title", *TABLES]), anything)
def test_any_value_at_the_top(key, value):
    runs_or_is_refused(lambda: scene_from_data({key: value}))


@settings(max_examples=100)
@given(
    st.data(), tables(TABLES["world"]), st.sets(st.sampled_from(list(REPEATED_TABLES)), max_size=3)
)
def test_scenes_at_the_ends_of_every_range(data, world, names):
    scene = {name: data.draw(st.lists(tables(TABLES[name]), max_size=2)) for name in sorted(names)}
    scene["ball"] = [data.draw(tables(TABLES["ball"])) | {"name": name} for name in "ab"]
    runs_or_is_refused(lambda: scene_from_data(scene | {"world": world}))

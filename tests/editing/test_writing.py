import tomllib
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.editing.document import Document
from termbounce.editing.draft import Draft, Ref
from termbounce.editing.writing import checked_text, dumps, split, text_of
from termbounce.scene.demos import demo_paths
from termbounce.scene.loading import load, parse
from termbounce.scene.schema import Ball, Scene, Wall, WorldSettings

TABLES = '''\
# A lesson

title   = 'Rampe für Zoë'   # shown on top
description = """
[[ball]]
# is no table"""

[world]
edges = "Bounce"
size = [ 16, 9 ]  # metres

# the first
[[ball]]
position = [3, 8.000]  # high up
radius = 5e-1

  [[ "wall" ]]  # the ramp
  points = [
    [1, 6],  # top
    [4, 4],
    [8, 3],  # foot
  ]

# the second
[[ball]]
name = "# [[peg]]"
position = [5, 8]
# mass = 2
'''
INLINE = """\
world.size = [16, 9]  # metres
ball = [
  # the first
  { position = [3, 8.000] },  # high up
  {position=[5,8], name="b"},
]
wall = [{ points = [[1, 6], [8, 3]] }]
peg = []
"""
ODD = """\
world . size = [16, 9]
"title" = 'odd'
world.'gravity' = [ 0  # none sideways
                  , -9.81 ]
wall = [ { points = [[1, 6],
  [2, 2] # middle
  , [8, 3]  # last, with no comma
  ] }
       , { points = [[0,0],[1,1],], closed = false } # level
       ]
ball = [{ position = [1, 1] } # low
]
\t[[ 'peg' ]]\t
\tposition = [1_0e-1, 0x2]
"""
MOTIONS = """\
view.trails = 2  # s

[[wall]]
points = [[0, 1], [2, 1]]
motion = { drive = "flip", period = 0.1, turn = 45 }  # inline

[[wall]]
motion.drive = "once"  # dotted
points = [[0, 2], [2, 2]]
motion.period = 1
motion.turn = 45

[[wall]]
points = [[0, 3], [2, 3]]

[[ball]]
position = [1, 5]

# astray, and yet the third wall's
[wall.motion]  # headed
drive = "swing"
period = 2
turn = 45
"""
DOTTED = """\
world.gravity = [0, -1.62]
title = "Moon"
world.size = [20, 10]
view.center = [1, 1]
world.seed = 3
view.zoom = 2

[[wall]]
motion.pivot = [1, 1]
motion.drive = "once"
points = [[0, 2], [2, 2]]
motion.shift = [1, 1]
motion.period = 1
"""
SOURCES = [
    DOTTED,
    MOTIONS,
    ODD,
    TABLES,
    INLINE,
    "\ufeff" + TABLES.replace("\n", "\r\n"),
    INLINE.replace("\n", "\r\n").rstrip(),
    "world = {seed = 1}",
    "[[peg]]\nposition = [1, 1]",
    "# nothing yet",
    "",
]


def draft_of(text):
    return Document.from_text(text).draft


@pytest.mark.parametrize("source", SOURCES)
def test_an_unedited_file_is_written_byte_for_byte(source):
    assert text_of(draft_of(source)) == source


def test_headers_inside_strings_and_comments_are_not_sections():
    assert ["".join(section.keys) for section in split(TABLES)] == [
        "",
        "world",
        "ball",
        "wall",
        "ball",
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("ref", "changes", "before", "after"),
    [
        (Ref("ball", 0), {"position": [3.5, 8.0]}, "[3, 8.000]", "[3.5, 8.000]"),
        (Ref("ball", 0), {"radius": None}, "radius = 5e-1\n", ""),
        (Ref("ball", 1), {"spin": 2.0}, "[5, 8]\n", "[5, 8]\nspin = 2.0\n"),
        (Ref("wall", 0), {"points": [[1, 6], [4, 4], [9.5, 3]]}, "[8, 3]", "[9.5, 3]"),
        (Ref("wall", 0), {"points": [[1, 6], [8, 3]]}, "    [4, 4],\n", ""),
        (
            Ref("wall", 0),
            {"points": [[1, 6], [4, 4], [6.0, 3.5], [8, 3]]},
            "    [4, 4],\n",
            "    [4, 4],\n    [6.0, 3.5],\n",
        ),
    ],
)
def test_an_edit_changes_only_its_own_characters(newline, ref, changes, before, after):
    text = text_of(draft_of(TABLES.replace("\n", newline)).changing(ref, changes))
    assert text == TABLES.replace(before, after).replace("\n", newline)


def test_a_removed_table_leaves_the_comments_around_it():
    text = text_of(draft_of(TABLES).removing(Ref("ball", 0)))
    table = "[[ball]]\nposition = [3, 8.000]  # high up\nradius = 5e-1\n"
    assert text == TABLES.replace(table, "")


def test_removed_tables_leave_no_run_of_blank_lines():
    pegs = [f"[[peg]]\nposition = [{x}, 1]\n" for x in range(4)]
    draft = draft_of("\n".join(pegs)).removing(Ref("peg", 2)).removing(Ref("peg", 1))
    assert text_of(draft) == "\n".join([pegs[0], pegs[3]])


def test_a_new_table_goes_at_the_end():
    text = text_of(draft_of(TABLES).adding("peg", {"position": [1.0, 2.0]}))
    assert text == TABLES + "\n[[peg]]\nposition = [1.0, 2.0]\n"


def test_inline_tables_stay_inline():
    draft = draft_of(INLINE).changing(Ref("ball", 1), {"position": [6.0, 8]})
    draft = draft.adding("peg", {"position": [1.0, 2.0]}).changing("world", {"size": [20.0, 9]})
    expected = INLINE.replace("[5,8]", "[6.0,8]").replace("[16, 9]", "[20.0, 9]")
    assert text_of(draft) == expected.replace("[]", "[{position = [1.0, 2.0]}]")


def test_an_element_added_after_a_closing_comment_is_not_swallowed_by_it():
    draft = draft_of("peg = [{position = [1, 1]} # low\n]").adding("peg", {"position": [2, 2]})
    assert text_of(draft) == "peg = [{position = [1, 1]}, # low\n    {position = [2, 2]},\n]"


@pytest.mark.parametrize("row", range(3))
def test_a_motion_keeps_the_form_in_which_it_was_written(row):
    text = text_of(draft_of(MOTIONS).changing(Ref("wall", row), {"motion": {"turn": 30.0}}))
    pieces = MOTIONS.split("turn = 45")
    assert text == "turn = 30.0".join(
        "turn = 45".join(part) for part in (pieces[: row + 1], pieces[row + 1 :])
    )


@pytest.mark.parametrize("keys", permutations(["gravity", "size", "seed"]))
def test_dotted_keys_can_go_in_any_order(keys):
    lines = {"gravity": "[0, -1]", "size": "[20, 10]", "seed": "3"}
    source = "".join(f"world.{key} = {lines[key]}\n" for key in keys) + 'title = "Moon"\n'
    draft = draft_of(source).changing("world", {"gravity": None, "size": None})
    assert text_of(draft) == 'world.seed = 3\ntitle = "Moon"\n'


def test_edits_that_tomlkit_cannot_make_are_written_afresh(monkeypatch):
    monkeypatch.setattr("termbounce.editing.writing._patch_array", lambda *_: [][0])
    draft = draft_of(TABLES).changing(Ref("ball", 0), {"position": [1.0, 2.0]})
    text, keeps_layout = checked_text(draft)
    assert parse(text) == Document(draft).scene and not keeps_layout


def test_every_demo_reads_back_from_its_dump():
    for path in demo_paths().values():
        scene = load(path)
        assert parse(dumps(scene)) == scene


def test_a_new_motion_is_one_line():
    motion = {"drive": "once", "period": 2.0, "shift": [1.0, 0.0]}
    source = "[[peg]]\nposition = [1, 1]\n"
    text = text_of(draft_of(source).changing(Ref("peg", 0), {"motion": motion}))
    assert text == source + 'motion = {drive = "once", period = 2.0, shift = [1.0, 0.0]}\n'


def test_an_end_of_a_link_changes_between_a_name_and_a_point():
    source = """\
ball = [{position = [1, 1], name = "a"}]
[[link]]
ends = [
  "a",  # the bob
  [2, 2]
]
"""
    text = text_of(draft_of(source).changing(Ref("link", 0), {"ends": [[3.0, 3.0], "a"]}))
    assert text == source.replace('"a",', "[3.0, 3.0],").replace("[2, 2]", '"a"')


def test_a_first_title_goes_under_the_opening_comment():
    draft = draft_of("# Mine\n\n[[peg]]\nposition = [1, 1]\n").changing("heading", {"title": "T"})
    assert text_of(draft) == '# Mine\ntitle = "T"\n\n[[peg]]\nposition = [1, 1]\n'


def test_a_scene_without_text_is_written_without_its_defaults():
    scene = Scene(
        world=WorldSettings(gravity=(0.0, -1.62)),
        ball=(Ball(position=(1.0, 2.0)),),
        wall=(Wall(points=((0.0, 1.0), (2.0, 0.0))),),
    )
    assert dumps(scene) == (
        "[world]\ngravity = [0.0, -1.62]\n\n"
        "[[ball]]\nposition = [1.0, 2.0]\n\n"
        "[[wall]]\npoints = [[0.0, 1.0], [2.0, 0.0]]\n"
    )


points = st.lists(st.integers(0, 90).map(lambda tenths: tenths / 10), min_size=2, max_size=2)
texts = st.none() | st.text(max_size=8) | st.sampled_from(['"""', "\r\n[[ball]]", "\x1b[2J", "\\"])
motions = st.none() | st.fixed_dictionaries(
    {"drive": st.just("once"), "period": st.just(9.0), "shift": points, "pivot": st.none() | points}
)
values_of = {
    "ball": st.fixed_dictionaries({"position": points, "name": texts}),
    "peg": st.fixed_dictionaries({"position": points, "radius": st.none() | st.floats(0.01, 1)}),
    "wall": st.fixed_dictionaries(
        {"points": st.lists(points, min_size=2, max_size=9, unique_by=tuple), "motion": motions}
    ),
}


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
@given(data=st.data())
def test_any_edits_read_back_as_they_were_made(source, data):
    draft = draft_of(source)
    for _ in range(data.draw(st.integers(1, 5))):
        kind = data.draw(st.sampled_from(sorted(values_of)))
        edit = data.draw(st.sampled_from(["add", "change", "remove", "world", "view", "title"]))
        if edit == "world":
            draft = draft.changing(
                "world", {"gravity": data.draw(st.none() | points), "seed": None}
            )
        elif edit == "view":
            draft = draft.changing("view", {"center": data.draw(st.none() | points)})
        elif edit == "title":
            draft = draft.changing("heading", {"title": data.draw(texts)})
        elif edit == "add" or not draft.things[kind]:
            draft = draft.adding(kind, {})
            draft = draft.changing(draft.last(kind), data.draw(values_of[kind]))
        else:
            ref = Ref(kind, data.draw(st.integers(0, draft.last(kind).row)))
            changes = data.draw(values_of[kind])
            draft = draft.removing(ref) if edit == "remove" else draft.changing(ref, changes)

    text = text_of(draft)

    assert Draft.from_data(tomllib.loads(text.removeprefix("\ufeff"))).to_data() == draft.to_data()
    assert parse(text) == Document(draft).scene
    assert text.startswith("\ufeff") == source.startswith("\ufeff")
    assert text.count("\r\n") == (text.count("\n") if "\r\n" in source else 0)
    for comment in ("# A lesson", "# the first", "# the second", "# metres", "# nothing yet"):
        assert (comment in text) == (comment in source)

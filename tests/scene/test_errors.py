"""A bad scene gets the file, the place, the cause and the cure."""

import pytest

from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse

BALL = "[[ball]]\nposition = [1, 1]\n"
DRAIN = "[[drain]]\nregion = [[0, 0], [1, 1]]\n"
WALL = "[[wall]]\npoints = [[1, 1], [3, 1]]\n"
GATE = WALL.replace("wall", "gate")
PEG = "[[peg]]\nposition = [1, 1]\n"
ARC = "[[arc]]\nposition = [1, 1]\nradius = 1\n"
BOB = BALL + "name = 'bob'\n[[link]]\n"
ROD = BOB + "ends = ['bob', [4, 5]]\n"
STIFF = "kind = 'spring'\nstiffness = 3e8\n"
ARGON = "world = {size = [2e-8, 2e-8], gravity = [0, 0]}\n[[swarm]]\ncount = 9\nradius = 2e-10\n"
ARGON += "speed = 400"
WRAP = "[world]\nedges = 'wrap'\n"
STRETCH = "[world]\nstretch = true\n"

# The text, the line at fault, and what the message must say.
MISTAKES = [
    ("[ball]\nposition = [1, 1]", 1, "single brackets", "[[ball]]"),
    ("[ball]\nposition = [1, 1]\n[ball]", 3, "[[ball]]"),
    ("[[world]]", 1, "[world], in single brackets"),
    ("[[balls]]", 1, 'Did you mean "ball"?'),
    (BALL + BALL + "raduis = 1", 5, "[[ball]] number 2, raduis", 'Did you mean "radius"?'),
    (BALL + "Radius = 1", 3, 'Did you mean "radius"?'),
    (BALL + "elasticity = 1", 3, 'Did you mean "restitution"?'),
    (BALL + "Bounce = 1", 3, 'Did you mean "restitution"?'),
    (BALL + "vx = 1", 3, 'Did you mean "velocity"?'),
    ("[[peg]]\nx = 1", 2, 'Did you mean "position"?'),
    ("[world]\nwidth = 1", 2, 'Did you mean "size"?'),
    (BALL + "zzz = 1", 3, "unknown key", "rolling_resistance"),
    (BALL + "gravity = [0, 1]", 3, "It belongs in [world]"),
    (BALL + 'title = "a"', 3, "above the first table"),
    ("\n[[ball]]\nradius = 1", 2, "position is missing", "position = ["),
    (BALL + 'radius = "0,3"', 3, "not a comma"),
    (BALL + "radius = 0,3", 3, "`radius = 0,3`", "not a comma"),
    (BALL + "velocity = [1,05, 2]", 3, "not a comma"),
    ("[world]\ngravity = [0, -9,81]", 2, "[world] gravity", "not a comma"),
    (BALL + "velocity = [1.5, 2,5]", 3, "not a comma"),
    ("[[swarm]]\ncount = 1,000", 2, "whole number without gaps"),
    ("[[wall]]\npoints = [1, 2], [3, 4]", 2, "points = [[1, 2], [3, 4]]"),
    (BALL + "radius = 1/4", 3, "expression in double quotes"),
    (BALL + "radius = 1 // big", 3, "comment with #"),
    ("[world]\ngravity = 9.81", 2, "[world] gravity", "gravity = [0, -9.81]"),
    (BALL + "mass = nan", 3, "mass", "nan is not a finite number"),
    (BALL + "mass = NaN", 3, "finite number"),
    (BALL + "velocity = [0, -inf]", 3, "velocity", "-inf is not a finite number"),
    (BALL + "mass = 1e999", 3, "not a finite number"),
    (BALL + "mass = " + "9" * 400, 3, "out of range"),
    (BALL + "mass = true", 3, "true is not a number"),
    (BALL + "mass = 2025-01-01", 3, "not a number"),
    (BALL + "restitution = 1.1", 3, "1.1 is out of range", "from 0 to 1."),
    (BALL + "radius = 0", 3, "from 1e-30 to 1e+30 m"),
    (BALL + "radius = 5", 3, "too big for the 16 by 9 m world", "at most 4.5"),
    ("[[ball]]\nposition = [17, 1]", 2, "outside the 16 by 9 m world"),
    ("[[emitter]]\nposition = [1, -1]", 2, "[[emitter]] number 1, position", "outside"),
    ("[[emitter]]\nposition = [1, 1]\nrate = 1e9", 3, "1e+09 a second is too quick", "time_scale"),
    ("[[swarm]]\ncount = 1.5", 2, "not a whole number"),
    ("[[swarm]]\ncount = 1\nregion = [[20, 0], [30, 5]]", 3, "outside"),
    ("[[swarm]]\ncount = 1\nposition = [1, 1]", 3, 'Did you mean "region"?'),
    ("[[wall]]\npoints = [[1, 1]]", 2, "more than one point"),
    ("[[wall]]\npoints = [[1, 1], [1, 1]]", 2, "two different points"),
    ("[[wall]]\npoints = [1, 1, 2, 2]", 2, "points = [[1, 6], [8, 3]]"),
    ("[[wall]]\npoints = [\n  [1, 1],\n  [2, 2],\n]\nclosed = 1", 6, "true or false"),
    ("[[drain]]\nregion = [[0, 0], [0, 1]]", 2, "no area"),
    (DRAIN + 'name = "drain2"\n' + DRAIN, 4, "already the name of drain number 1"),
    ("format = 2\nnovelty = 1", 1, "format 2", "Upgrade"),
    ('[world]\nedges = "bonce"', 2, 'Did you mean "bounce"?'),
    ("[world]\nseed = -1", 2, "whole number from 0"),
    (BALL + 'color = "gren"', 3, 'Did you mean "green"?'),
    (BALL + 'color = "Orange"', 3, 'Did you mean "orange1"?'),
    (BALL + 'color = "rgb(1,,2)"', 3, "not a colour"),
    (BALL + "color = #ff0000", 3, "double quotes"),
    (BALL + "name = 1", 3, "double quotes"),
    (BALL + f'name = "{"a" * 201}"', 3, "The limit is 200"),
    (BALL + "radius = .5", 3, "both sides"),
    ("ball = [{mass = 1, radius = .5, position = [1, 1]}]", 1, "both sides"),
    (BALL + "radius = 5 cm", 3, "unit"),
    (BALL + "radius: 1", 3, "radius = value"),
    (BALL + "velocity = (1, 2)", 3, "square brackets"),
    (BALL + "velocity = [−1, 2]", 3, "hyphen"),
    (BALL + "velocity = [1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0]", 3, "missing comma"),
    (BALL + "position = [2, 2]", 3, "given twice"),
    ("[world]\nstretch = True", 2, "lower case"),
    ("format = 1\r[world]\r", 1, "lone CR"),
    ("```toml\nformat = 1\n```", 1, "code fence"),
    ("format =\u00a01", 1, "invisible"),
    ("title = “a”", 1, "straight quotes"),
    ('title = "a\n[world]', 1, "Close the quotes"),
    ('title = "C:\\my"', 1, "backslash"),
    ('description = """\n[[ball]]\n"""\n# [[ball]]\n' + BALL + "x = 1", 7, "number 1, x"),
    ("ball = [\n{position = [1, 1]},\n{position = [1, 99]}]", 3, "[[ball]] number 2, position"),
    ("peg = [{position = [1, 1], motion = {drive = 'once', period = 1}},\n{}]", 2, "number 2"),
    # However a table or a key is spelt, the line is its own.
    ('[["ball"]]\nposition = [1, 1]\nmass = 0\n' + BALL + "mass = 1", 3, "number 1, mass"),
    (BALL + "[[ 'ball' ]]\nposition = [1, 1]\n" + BALL + "mass = 0", 7, "number 3, mass"),
    (BALL + '[["b\\u0061ll"]]\nposition = [1, 1]\n"mass" = 0', 5, "number 2, mass"),
    ("title = 'a'\nworld.seed = 1\nworld . size = 3", 3, "[world] size"),
    (BOB + 'ends = [\n["ball"]\n]\n' + BALL + "mass = 0", 10, "number 2, mass"),
    (WALL * 2 + "[wall.motion]\ndrive = 'once'\nperiod = 0", 7, "number 2, motion.period"),
    (WALL + "motion.drive = 'once'\nmotion.period = 0", 4, "motion.period"),
    # Motion
    (WALL + "motion = { drive = 'swng', period = 1 }", 3, "motion.drive", 'mean "swing"?'),
    (WALL + "motion = { drive = 'once', peroid = 1 }", 3, "motion.peroid", 'mean "period"?'),
    (WALL + "motion = { period = 1 }", 3, "drive is missing", '"steady", "once"'),
    (WALL + "motion = { drive = 'once' }", 3, "period is missing", "from 1e-30"),
    (WALL + "motion = { drive = 'once', period = 1, shift = 3 }", 3, "shift = [3, 0]"),
    (WALL + "motion = { drive = 'flip', period = 1, key = 'z' }", 3, '"left", "right"'),
    (WALL + "motion = 'swing'", 3, "not a table", "motion = { drive ="),
    (WALL + "motion = { drive = swing, period = 1 }", 3, "double quotes"),
    (WALL + "motion = {\ndrive = 'swing' }", 3, "on one line"),
    (WALL + "motion = { drive: 'swing' }", 3, "equals signs"),
    (WALL + "period = 2", 3, "It belongs in motion = { ... }"),
    (WALL + "motion = {drive = 'once', period = 0.002, shift = [3e3, 4e3]}", 3, "2.5e+06 m/s"),
    (WALL + "motion = {drive = 'swing', period = 0.01, shift = [4e3, 0]}", 3, "1.25664e+06 m/s"),
    (WALL + "motion = {drive = 'once', period = 1e-4, turn = 1}", 3, "10,000 periods a second"),
    (PEG + "motion = {drive = 'steady', period = 0.001, turn = 90}", 3, "1,570.8 rad/s"),
    # Surfaces and gates
    (WALL + "name = 'edges'", 3, "Choose another name"),
    (WALL + "hits = 0", 3, "whole number from 1"),
    (PEG + "one_way = true", 3, "It belongs in [[wall]] or [[arc]]"),
    (PEG + "pull = 1\nhits = 2", 4, "pulls cannot have hits"),
    (PEG + "pull = 1\nmotion = {drive = 'once', period = 1}", 4, "attraction"),
    ("[[arc]]\nposition = [1, 1]", 1, "radius is missing"),
    (ARC + "angles = [30, 30]", 4, "no arc at all"),
    (ARC + "angles = [0, 400]", 4, "over a full turn"),
    (ARC + "angles = 90", 4, "angles = [0, 180]"),
    ("[[gate]]\npoints = [[1, 1]]", 2, "a gate needs more than one point"),
    (GATE + "name = 'a'\n" + GATE + "name = 'a'", 6, "name of gate number 1"),
    (BALL + "rolls = false\nspin = 1", 4, "never spins"),
    (BALL + "inertia = 2", 3, "from 0.01 to 1."),
    # Links
    (BOB + "ends = ['bbo', [8, 8]]", 5, 'no body is named "bbo"', 'Did you mean "bob"?'),
    (BOB + "ends = ['', [8, 8]]\n" + BALL, 5, 'no body is named ""'),
    (ROD + BALL + "name = 'bob'", 5, '2 bodies are named "bob"'),
    (BOB + "ends = ['bob', 'gas']\n[[swarm]]\ncount = 1\nname = 'gas'", 5, "is a swarm"),
    (BOB + "ends = [[1, 1], [8, 8]]", 5, "both ends are fixed"),
    (BOB + "ends = ['bob', 'bob']", 5, "the same body"),
    (BOB + "ends = ['bob', [1, 1]]", 5, "in one place"),
    (BOB + "ends = ['bob', 8, 8]", 5, 'ends = ["bob", [8, 8]]'),
    (BOB + "ends = [0, 1]", 5, 'ends = ["bob", [8, 8]]'),
    (BOB + "ends = [bob, [8, 8]]", 5, "double quotes"),
    (BOB, 4, "ends is missing"),
    (ROD + "length = 4.9", 6, "a rod of 4.9 m cannot reach", "5 m apart"),
    (ROD + "length = 5.1", 6, "cannot reach"),
    (ROD + "kind = 'string'\nlength = 6\nover = [[1, 5]]", 7, "7 m apart over its pulleys"),
    (ROD + "stiffness = 5", 6, 'kind = "spring"'),
    (ROD + "over = [[2, 2]]", 6, 'kind = "string"'),
    (ROD + f"kind = 'string'\nover = {[[2, 2]] * 101}", 7, "101 pulleys"),
    (ROD + "kind = 'spring'\nstiffness = 5e8", 7, "too stiff", "3.99e+08 N/m"),
    (ROD + "kind = 'spring'\ndamping = 3e4", 7, "too strongly damped"),
    (ROD + STIFF + "[[link]]\nends = ['bob', [0, 0]]\n" + STIFF, 11, "number 2, stiffness"),
    (ROD.replace("name", "method = 'discrete'\nname"), 6, "discrete method"),
    # An escape speed is sqrt(2 G M / r).
    (PEG + "pull = 2e17", 3, "escape speed of 2e+09 m/s"),
    ("[world]\nattraction = 5e9\n" + BALL * 2 + "mass = 4", 7, "escape speed of 400,000 m/s"),
    # Scales
    ("[world]\nsize = [1e12, 1e12]\n" + BALL, 3, "cannot resolve 0.25 m", "at least 1.01 m"),
    ("[world]\nsize = [1e9, 1e-9]", 2, "cannot resolve"),
    ("[[wall]]\npoints = [[0, 0], [1e9, 0]]", 1, "too far from the world"),
    ("[world]\nsize = [2e-8, 2e-8]", 1, "gravity: an acceleration", "time_scale"),
    (ARGON, 5, "400 m/s is too quick for steps of 0.0167 s", "time_scale, to 1e-10"),
    (BALL + "force = [1e12, 0]", 3, "an acceleration of 1e+12"),
    # Combinations
    (ROD + WRAP, 4, "a link has no meaning where edges wrap"),
    (PEG + "pull = 1\n" + WRAP, 3, "pull has no meaning"),
    (WRAP + "attraction = 1", 3, "attraction has no meaning"),
    ("[world]\nattraction = 1\n[[swarm]]\ncount = 501", 2, "The limit is 500"),
    (STRETCH + ROD, 2, "links cannot stretch"),
    (STRETCH + ARC, 2, "arcs cannot stretch"),
    (STRETCH + PEG + "motion = {drive = 'once', period = 1}", 2, "motion cannot stretch"),
    (STRETCH + "attraction = 1", 2, "attraction cannot stretch"),
    (STRETCH + PEG + "pull = 1", 2, "attraction cannot stretch"),
    # The view
    ("[[view]]", 1, "[view], in single brackets"),
    ("[view]\ntrails = true", 2, "[view] trails", "from 0 to 1e+30 s"),
    ("[view]\nplots = ['enrgy']", 2, 'Did you mean "energy"?'),
    ("[view]\nplots = 'energy'", 2, 'plots = ["velocity", "energy"]'),
    (ROD + "[view]\nselect = 'Bob'", 7, 'Did you mean "bob"?'),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake[0][-30:])
def test_the_message_names_place_cause_and_cure(mistake):
    text, line, *phrases = mistake
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        with pytest.raises(SceneError) as caught:
            parse(saved, "ramp.toml")
        message = str(caught.value)
        assert message.startswith(f"ramp.toml, line {line}: ")
        assert [phrase for phrase in phrases if phrase not in message] == []
        assert caught.value.cure


def test_the_error_says_which_value_for_programs_too():
    with pytest.raises(SceneError) as caught:
        parse(BALL + BALL + "mass = 0")
    assert caught.value.keys == ("ball", 1, "mass")


@pytest.mark.parametrize(
    "text", ['"\\u001b[2J" = 1', BALL + 'color = "\\u009b2J\\u202e"', "\x1b]0;title\x07"]
)
def test_escape_codes_never_reach_the_message(text):
    with pytest.raises(SceneError) as caught:
        parse(text, "\x1b[31m.toml")
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("before", "key"),
    [
        ("[world]", "size"),
        ("[world]", "gravity"),
        ("[[box]]\nposition = [4, 4]", "size"),
        ("[[polygon]]", "points"),
        ("[[bar]]", "points"),
        (PEG + "name = 'bumper'\n[game]", "points"),
        ("[view]", "plots"),
        (ARC, "angles"),
        (WALL, "motion"),
        (ROD + "kind = 'string'", "over"),
    ],
)
def test_the_value_that_a_message_offers_is_accepted(before, key):
    with pytest.raises(SceneError) as caught:
        parse(f"{before}\n{key} = 1", "a.toml")
    offered = caught.value.cure.removeprefix("Write it like ").removesuffix(".")
    parse(f"{before}\n{offered}", "a.toml")

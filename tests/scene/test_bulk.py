"""Too much is refused before the parser sees it, and exactly enough is not."""

import tomllib

import pytest

from termbounce.scene import limits
from termbounce.scene.bulk import check_bulk
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import load, parse

BALL = "[[ball]]\nposition = [1.5, 1.5]\n"
PEG = "[[peg]]\nposition = [1, 1]\n"


def wall_of(segments):
    return "[[wall]]\npoints = [\n" + "[1, 1],\n" * segments + "[2, 2],\n]\n"


TOO_MUCH = {
    "balls": (lambda: BALL * (limits.MAX_BALLS + 1), "250,001 balls"),
    "segments": (lambda: wall_of(limits.MAX_SEGMENTS) + PEG, "50,001 wall segments and pegs"),
    "links": (lambda: "[[link]]\n" * 10_001, "10,001 links"),
    "brackets": (lambda: "a = " + "[" * 9 + "]" * 9, "nested"),
    "open brackets": (lambda: "a = " + "[" * 5000, "nested"),
    "open brackets with siblings": (lambda: "a = " + "[[], " * 5000, "nested"),
    "braces": (lambda: "a = " + "{a = " * 5000, "nested"),
    "dotted key": (lambda: '"a" . ' * 5000 + "a = 1", "nested"),
    "dotted header": (lambda: f"[{'a.' * 5000}a]", "nested"),
    "digits": (lambda: "a = " + "9" * 5000, "too long"),
    "tables": (lambda: "[a]\n" * 500_001, "500,001 tables"),
    "inline tables": (lambda: f"a = [{'{},' * 500_001}]", "500,001 tables"),
}


@pytest.mark.parametrize("kind", TOO_MUCH)
def test_too_much_is_refused_unparsed(kind, monkeypatch):
    make_text, phrase = TOO_MUCH[kind]
    monkeypatch.delattr(tomllib, "loads")
    with pytest.raises(SceneError, match=phrase):
        parse(make_text())


def test_a_file_at_every_limit_at_once_gets_through():
    region = "region = [[0.5, 0.5], [1.5, 1.5]]\n"
    sources = f"[[swarm]]\ncount = 0\n{region}[[drain]]\n{region}[[emitter]]\nposition = [1, 1]\n"
    text = BALL * limits.MAX_BALLS + wall_of(limits.MAX_SEGMENTS) + sources * limits.MAX_SOURCES
    assert check_bulk(text) is None


def test_thousands_of_balls_and_segments_load():
    scene = parse(BALL * 2_000 + wall_of(20_000))
    assert (len(scene.ball), len(scene.wall[0].points)) == (2_000, 20_001)


def test_marks_in_strings_and_comments_do_not_count():
    marks = "[" * 20 + "." * 20
    assert parse(f'# {marks}\ntitle = \'{marks}\'\ndescription = """\n{marks}"""').title == marks


LOOSE_BALL = {"position": [1, 1]}
COUNTED = {
    "250,001 balls": {"ball": [LOOSE_BALL], "swarm": [{"count": 125_000}] * 2},
    "250,002 balls": {"ball": [LOOSE_BALL] * 250_002},
    "50,001 wall segments": {
        "wall": [{"points": [[0, 0], [1, 1]] * 24_999, "closed": True}],
        "peg": [LOOSE_BALL],
        "arc": [LOOSE_BALL | {"radius": 1}],
        "gate": [{"points": [[0, 0], [1, 1]]}],
    },
    "10,001 links": {"link": [{}] * 10_001},
    **{f"1,001 {kind}s": {kind: [{}] * 1001} for kind in ("swarm", "emitter", "drain", "gate")},
    "501 balls that attract": {"world": {"attraction": 1}, "swarm": [{"count": 501}]},
}


@pytest.mark.parametrize("phrase", COUNTED)
def test_every_total_is_counted_in_full_once_read(phrase):
    with pytest.raises(SceneError, match=phrase):
        load(COUNTED[phrase])

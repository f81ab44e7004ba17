"""Too much is refused before the parser sees it, and exactly enough is not."""

import tomllib

import pytest

from termbounce.scene import limits
from termbounce.scene.bulk import check_bulk
from termbounce.scene.errors import SceneError
from termbounce.scene.loading import parse

BALL = "[[ball]]\nposition = [1.5, 1.5]\n"
PEG = "[[peg]]\nposition = [1, 1]\n"


def wall_of(segments):
    return "[[wall]]\npoints = [\n" + "[1, 1],\n" * segments + "[2, 2],\n]\n"


TOO_MUCH = {
    "balls": (lambda: BALL * (limits.MAX_BALLS + 1), "250,001 balls"),
    "inline balls": (lambda: f"ball = [{'{position = [1, 1]},' * 250_001}]", "250,001 balls"),
    "balls and a swarm": (lambda: BALL * 2 + "[[swarm]]\ncount = 249_999", "250,001 balls"),
    "segments": (lambda: wall_of(limits.MAX_SEGMENTS) + PEG, "50,001 wall segments and pegs"),
    "emitters": (lambda: "[[emitter]]\n" * 1001, "1,001 emitters"),
    "brackets": (lambda: "a = " + "[" * 9 + "]" * 9, "nested"),
    "open brackets": (lambda: "a = " + "[" * 5000, "nested"),
    "open brackets with siblings": (lambda: "a = " + "[[], " * 5000, "nested"),
    "braces": (lambda: "a = " + "{a = " * 5000, "nested"),
    "dotted key": (lambda: '"a" . ' * 5000 + "a = 1", "nested"),
    "dotted header": (lambda: f"[{'a.' * 5000}a]", "nested"),
    "digits": (lambda: "a = " + "9" * 5000, "too long"),
    "text": (lambda: f'title = "{"a" * 200_000}"', "too long"),
    "values": (lambda: f"a = [{'1,' * 300_000}]", "too many"),
    "tables": (lambda: "[a]\n" * 400_000, "too many"),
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


def test_swarms_count_toward_the_limit_on_balls():
    with pytest.raises(SceneError, match="250,001 balls"):
        parse(BALL + "[[swarm]]\ncount = 1.25e5\n" * 2)

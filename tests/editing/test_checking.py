import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.editing.document import Document
from termbounce.editing.draft import Ref
from termbounce.scene import limits
from termbounce.scene.errors import SceneError
from termbounce.scene.validation import scene_from_data

BALLS = "ball = [{position = [1, 1]}, {position = [2, 1]}, {position = [3, 1]}]"
BALLS += "\npeg = [{position = [5, 5], pull = 1}]"


def outcome(validate, argument):
    try:
        return validate(argument)
    except SceneError as error:
        return str(error)


@given(st.lists(st.tuples(st.sampled_from("+-=we"), st.integers(0, 9), st.integers(0, 20))))
def test_checking_the_differences_agrees_with_checking_everything(edits):
    document = Document.from_text(BALLS)
    draft = document.draft
    for edit, row, x in edits:
        values = {"position": [float(x), 1.0]}
        if edit == "w":
            draft = draft.changing("world", {"size": [float(x), 9.0]})
        elif edit == "e":
            draft = draft.changing("world", {"edges": ("open", "wrap")[x % 2]})
        elif edit == "+" or not draft.things["ball"]:
            draft = draft.adding("ball", values)
        else:
            ref = Ref("ball", row % len(draft.things["ball"]))
            draft = draft.removing(ref) if edit == "-" else draft.changing(ref, values)
        assert outcome(document.scene_of, draft) == outcome(scene_from_data, draft.to_data())


def test_the_things_left_alone_still_count_toward_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BALLS", 3)
    document = Document.from_text(BALLS)
    with pytest.raises(SceneError, match="4 balls are too many"):
        document.apply(document.draft.adding("ball", {"position": [4.0, 1.0]}))

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from termbounce.terminal.replies import Answer, EscapeKey, InputSorter

TYPED = ["a", "R", "[", "2", ";", "é", "日", "\x1b[A", "\x1bOP", "\x1b[15~", "\x1b[<0;120;5M"]
OLD_MOUSE = b"\x1b[M \x80$"


def sorted_input(chunks, gap):
    sorter = InputSorter()
    return [token for n, chunk in enumerate(chunks) for token in sorter.feed(chunk, n * gap)]


@given(
    st.lists(st.sampled_from([*TYPED, OLD_MOUSE]) | st.integers(1, 99)),
    st.sets(st.integers(1, 60)),
)
def test_input_is_sorted_the_same_wherever_it_is_split(items, cuts):
    data = b"".join(
        b"\x1b[2;%dR" % item
        if isinstance(item, int)
        else item
        if item == OLD_MOUSE
        else item.encode()
        for item in items
    )
    bounds = [0, *sorted(cut for cut in cuts if cut < len(data)), len(data)]
    tokens = sorted_input([data[a:b] for a, b in pairwise(bounds)], gap=0.5)
    assert [t.number for t in tokens if isinstance(t, Answer)] == [
        i for i in items if isinstance(i, int)
    ]
    assert "".join(t for t in tokens if isinstance(t, str)) == "".join(
        i for i in items if isinstance(i, str)
    )
    assert not any(isinstance(token, EscapeKey) for token in tokens)


@pytest.mark.parametrize(
    ("chunks", "gap", "kinds"),
    [
        ([b"\x1b", b"\x1b[2;7R"], 0.01, [EscapeKey, Answer]),
        ([b"\x1b", b"q"], 0.2, [EscapeKey, str]),
        ([b"\x1b", b"q"], 0.001, [str]),  # Alt and q
    ],
)
def test_the_escape_key_is_known_by_what_follows(chunks, gap, kinds):
    assert [type(token) for token in sorted_input(chunks, gap)] == kinds


def test_a_lone_escape_waits_longer_while_an_answer_is_due():
    sorter = InputSorter()
    sorter.feed(b"\x1b", 0.0)
    assert sorter.deadline(awaits_answer=False) < 0.1 < 1 < sorter.deadline(awaits_answer=True)
    assert [type(token) for token in sorter.release()] == [EscapeKey]
    assert sorter.deadline(awaits_answer=True) is None


def test_a_fragment_that_is_never_finished_is_dropped():
    sorter = InputSorter()
    assert sorter.feed(b"\x1b[2;1", 0.0) == []
    assert sorter.release() == []

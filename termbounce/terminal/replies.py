"""Sorts what a terminal sends into answers to probes and the user's own input.

A slow link can split an escape sequence anywhere. Its first part is held back here until the
rest comes, so that no piece of it is ever taken for a key.
"""

import re
from codecs import getincrementaldecoder
from typing import NamedTuple

ESC = b"\x1b"
PROBE_ROW = 2  # an answer for row 1 would read as F3 with a modifier

ESCAPE_KEY_WAIT = 0.05  # s; with no answer due, a lone ESC this old is the Esc key
SPLIT_WAIT = 3.0  # s for the rest of a sequence

TOKEN = re.compile(
    rb"""
      \x1b\[ 2 ; (?P<answer>\d{1,5}) R                # PROBE_ROW, and the probe's number
    | (?P<old_mouse> \x1b\[M ... )                  # three raw bytes, which need not be UTF-8
    | (?P<unfinished> \x1b (?: \[M .{0,2} | \[ [0-?]{0,32} | O )? \Z )
    | (?P<escape_key> \x1b (?=\x1b) )
    | \x1b? [^\x1b]*
    """,
    re.VERBOSE | re.DOTALL,
)


class Answer(NamedTuple):
    number: int


class EscapeKey:
    """The Esc key itself, as against the first byte of a sequence."""


Token = Answer | EscapeKey | str


def probe(number: int) -> bytes:
    """Asks where the cursor is, having put it in the column that numbers the probe."""
    return b"\x1b[%d;%dH\x1b[6n" % (PROBE_ROW, number)


def is_answer(data: bytes) -> bool:
    """Whether this is one whole answer and nothing else."""
    match = TOKEN.fullmatch(data)
    return match is not None and match.lastgroup == "answer"


class InputSorter:
    def __init__(self) -> None:
        self._held = b""
        self._held_at = 0.0
        self._decode = getincrementaldecoder("utf-8")(errors="ignore").decode

    def feed(self, data: bytes, now: float) -> list[Token]:
        tokens: list[Token] = []
        is_stale = self._held == ESC and now - self._held_at > ESCAPE_KEY_WAIT
        if is_stale and not data.startswith((b"[", b"O")):
            tokens += self.release()  # Esc and then a letter, which is not Alt with that letter
        data, self._held = self._held + data, b""
        for match in TOKEN.finditer(data):
            if match["answer"]:
                tokens.append(Answer(int(match["answer"])))
            elif match["unfinished"]:
                self._held, self._held_at = match[0], now
            elif match["escape_key"]:
                tokens.append(EscapeKey())
            elif not match["old_mouse"] and (text := self._decode(match[0])):
                tokens.append(text)
        return tokens

    def deadline(self, awaits_answer: bool) -> float | None:
        """When to give up on the rest of what is held, if anything is."""
        if not self._held:
            return None
        is_likely_key = self._held == ESC and not awaits_answer
        return self._held_at + (ESCAPE_KEY_WAIT if is_likely_key else SPLIT_WAIT)

    def release(self) -> list[Token]:
        """Stop waiting: a lone ESC was the Esc key, and any other fragment is dropped."""
        held, self._held = self._held, b""
        return [EscapeKey()] if held == ESC else []

"""Stand-ins for the borders, arrows and other symbols that a font or a locale lacks."""

import unicodedata

from rich.cells import cell_len

ASCII_STAND_INS = {
    "-": "─━═╌╍╴╶╸╺–—−▔",
    "|": "│┃║╎╏▏▎▍▌▐▕▊▋▉",
    "_": "▁▂▃",
    "#": "█▀▄▅▆▇▓■",
    ":": "░▒",
    "o": "○◯◦°",
    "*": "●•◉◆★⚫",
    ".": "·…⋯",
    "<": "←◀◄‹«≤⌫",
    ">": "→▶►▸›»≥❯⭢🔎",
    "^": "↑▲▴⇧",
    "v": "↓▼▾✓",
    "/": "↗↙╱",
    "\\": "↘↖╲",
    "x": "×✗",
    "'": "‘’′",
    '"': "“”″",
    "~": "≈",
    "+": "±",
    "w": "ω",
    "d": "Δ",
    "u": "µμ",
}

# Code page 437, which every console font and nearly every other font covers.
CONSOLE_SYMBOLS = frozenset(bytes(range(128, 256)).decode("cp437") + "←↑→↓▲▼►◄•")
CONSOLE_STAND_INS = {
    "┌": "╭┏",
    "┐": "╮┓",
    "└": "╰┗",
    "┘": "╯┛",
    "─": "━╌╍╴╶╸╺▔▁",
    "│": "┃╎╏▏▎▕",
    "▌": "▍▋▊▉",
    "▄": "▂▃▅▆▇",
    "•": "●◉",
}

BOX_DRAWING = range(0x2500, 0x2580)
BRAILLE = range(0x2800, 0x2900)


class StandIns(dict[int, str]):
    """A table for `str.translate`. Every stand-in is as wide as what it replaces."""

    def __init__(self, glyphs: str, has_unicode: bool) -> None:
        super().__init__()
        self._keeps_console_symbols = glyphs == "blocks"
        self._keeps_letters = has_unicode

    def __missing__(self, code: int) -> str:
        self[code] = self._stand_in(chr(code))
        return self[code]

    def _stand_in(self, character: str) -> str:
        is_letter = unicodedata.category(character)[0] in "LM"
        if character.isascii() or (is_letter and self._keeps_letters):
            return character
        if self._keeps_console_symbols:
            if character in CONSOLE_SYMBOLS:
                return character
            if stand_in := _look_up(character, CONSOLE_STAND_INS):
                return stand_in
        width = cell_len(character)
        stand_in = _look_up(character, ASCII_STAND_INS) or _by_kind(character)
        if stand_in:
            return stand_in.ljust(width)[:width]
        is_text = unicodedata.category(character)[0] != "S"
        return character if is_text and self._keeps_letters else "?" * width


def _look_up(character: str, table: dict[str, str]) -> str:
    return next((stand_in for stand_in, originals in table.items() if character in originals), "")


def _by_kind(character: str) -> str:
    if ord(character) in BOX_DRAWING:
        return "+"
    if ord(character) in BRAILLE:
        return ":"
    base = unicodedata.normalize("NFKD", character)[0]  # the e of é, the 2 of ²
    return base if base.isascii() and base.isprintable() else ""

import unicodedata
from pathlib import Path

from termbounce.text import path_text, printable


def test_ordinary_text_is_untouched():
    text = "[b]Мяч 球 👩‍🔬 =1 \\"
    assert printable(text) == text


def test_codes_are_spelt_out_and_lines_joined():
    assert printable("a\x1b[2J\x9b\u202eb\nc\td") == r"a\x1b[2J\x9b\u202eb c d"


def test_no_control_character_or_surrogate_survives():
    categories = set(map(unicodedata.category, printable("".join(map(chr, range(0x10000))))))
    assert not categories & {"Cc", "Cs", "Zl", "Zp"}


def test_a_path_that_is_not_text_is_spelt_out():
    assert path_text(Path("мяч\udcff.toml")) == "мяч\\udcff.toml"

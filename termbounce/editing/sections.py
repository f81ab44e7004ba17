"""Cut the text of a valid scene file at its table headers.

tomlkit gathers the tables of one name together, which would reorder a file that alternates
`[[ball]]` and `[[wall]]`, and it needs seconds for a large file. So it is given single sections.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

_STRING_OR_COMMENT = re.compile(
    r'''(?P<long>"""(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5})'''
    r"""|"(?:[^"\\]|\\.)*"|'[^']*'|(?P<comment>#[^\r\n]*)""",
    re.DOTALL,
)
_HEADER = re.compile(r"""^[ \t]*\[\[?[ \t]*["']?([A-Za-z]+)["']?[ \t]*\]""", re.MULTILINE)
_OPENING_COMMENT = re.compile(r"(?:#.*\n)+(?=\r?\n|\Z)")


@dataclass(slots=True)
class Section:
    name: str  # empty for the keys above the first header
    body: str  # from the header to the end of the last line with a value
    gap: str  # the comments and blank lines after that


def split(text: str) -> list[Section]:
    """The sections of `text`, the nameless one first. Joined, they give `text` again."""
    code = _STRING_OR_COMMENT.sub(_masked, text)
    headers = list(_HEADER.finditer(code))
    names = ["", *(header[1] for header in headers)]
    bounds = pairwise([0, *(header.start() for header in headers), len(text)])
    sections = []
    for name, (start, end) in zip(names, bounds, strict=True):
        if length := len(code[start:end].rstrip()):
            middle = code.find("\n", start + length, end) + 1 or end
        else:  # No keys on top yet: they belong under the comment that opens the file.
            middle = opening.end() if (opening := _OPENING_COMMENT.match(text)) else 0
        sections.append(Section(name, text[start:middle], text[middle:end]))
    return sections


def _masked(match: re.Match[str]) -> str:
    """Hide whatever could pass for a header or a value, keeping its length."""
    if match["comment"]:
        return " " * len(match[0])
    return "_" * len(match[0]) if match["long"] else match[0]

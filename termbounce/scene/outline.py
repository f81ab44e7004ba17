"""A scene's text without its strings and comments, which is enough to find a key's line."""

import re
from itertools import islice

from termbounce.scene.errors import Keys

# Captures a string. An unclosed one runs to the end of its line or of the file, so that no text
# is scanned twice.
STRING_OR_COMMENT = re.compile(
    r"""
    \#[^\n]*+
    | ( " (?: "" (?:[^"\\]++|\\.|"(?!""))*+ "{0,5} | (?:[^"\\\n]++|\\[^\n])*+ "? )
      | ' (?: '' (?:[^']++|'(?!''))*+ '{0,5} | [^'\n]*+ '? ) )
    """,
    re.VERBOSE | re.DOTALL,
)
ANY_HEADER = re.compile(r"\n[ \t]*\[\[?[ \t]*[A-Za-z]")


def line_of(keys: Keys, text: str) -> int | None:
    """The line of a key, or failing that of its table, since `tomllib` keeps no lines."""
    if not keys:
        return None
    outline = "\n" + STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    name, *inner = keys
    index = 0
    if inner and isinstance(inner[0], int):
        index, inner = inner[0], inner[1:]
    found = next(islice(_starting_a_line(name).finditer(outline), index, None), None)
    if found is None or (outline[found.end() - 1] == "=" and len(keys) > 1):
        return None  # an inline table may be on any line of its list
    if inner:
        next_table = ANY_HEADER.search(outline, found.end())
        end = next_table.start() if next_table else len(outline)
        found = _starting_a_line(inner[0]).search(outline, found.end(), end) or found
    return outline.count("\n", 0, found.end())


def _starting_a_line(name: str | int) -> re.Pattern[str]:
    """Matches `name` as a key or as a table's header."""
    return re.compile(rf"\n[ \t\[]*+{re.escape(str(name))}[ \t]*[=\]]")

"""Reading TOML, and naming the slips that people make in it."""

import re
import tomllib
from typing import Any

from termbounce.scene.bulk import check_bulk
from termbounce.scene.errors import SceneError, shortened
from termbounce.scene.explanations import DECIMAL_COMMA_CURE
from termbounce.scene.schema import REPEATED_TABLES, SINGLE_TABLES

POSITION = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
LINE_START = 300  # characters of the faulty line that are searched for a slip
ENCODING_CURE = "It holds UTF-16, another encoding or binary content: save the scene as UTF-8."
EXPRESSION_CURE = 'Put an expression in double quotes: "2 * load".'
TEXT_KEYS = (
    "title|description|name|on|group|body|unit|win|lose|"
    "color|edges|method|kind|drive|key|select|trails_of"
)

# The first pattern found in the faulty line gives the cure.
SLIPS = (
    (r"\x00", ENCODING_CURE),
    (r"\r", "Its lines end in a lone CR: save it with LF or CRLF line ends."),
    (r"^```", "Remove this Markdown code fence, and the one at the end."),
    (r"[“”„‘’«»]", 'Use straight quotes: "like this".'),
    (r"[−–—]\s*\d", "Use a plain hyphen for the minus sign."),
    (r"[\u00a0\u200b\u202f\u3000\ufeff]", "It holds an invisible character: type it again."),
    (rf"^\[\[?\s*({'|'.join(REPEATED_TABLES)})\s*\]", r"Start every \1 with [[\1]]."),
    (rf"^\[+\s*({'|'.join(SINGLE_TABLES)}|params)", r"Have one [\1] table, in single brackets."),
    (r"\{[^}]*$|,\s*\}", "Keep { ... } on one line, with no comma before the }."),
    (r"\{[^}]*\w\"?\s*:", "Write { key = value }, with equals signs."),
    (r"^(\w+)\s*:", r"Write \1 = value, with an equals sign."),
    (r"^(count|limit|seed)\s*=\s*\d+[, ]\d{3}", "Write a whole number without gaps: 1000."),
    (
        r"^(points|region|over|ends)\s*=\s*\[[^\[]*\]\s*,",
        r"Put brackets round all: \1 = [[1, 2], [3, 4]].",
    ),
    (r"(^|[\s\]])//", "Start a comment with #."),
    (
        r"=[^\"'#]*?(\d[\d.]*)\s*[xX×*·]\s*10\s*(?:\^|\*\*)\s*\(?([-+]?\d+)",
        r"Write a power of ten with e: \1e\2.",
    ),
    (r"=[^\"'#]*(\d\s*[xX×·]\s*10|\b10\s*\^)", "Write a power of ten with e: 5e3, 2e-6."),
    (r"=[^\"'#]*\d\s*[*/^xX×]\s*\d", EXPRESSION_CURE),
    (r"=\s*-?\d+,\d+\s*(#|$)|\d,0\d", DECIMAL_COMMA_CURE),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
    (r"(?i)[=\[,]\s*-?(nan|inf|infinity)\b", "Give a finite number."),
    (
        rf"\b({TEXT_KEYS})\s*=\s*[^\"'\s]|^(ends|plots|bodies)\s*=.*[\[,]\s*[^\W\d]",
        "Put text in double quotes.",
    ),
    (
        r"=\s*[(\d-][^\[\"=]*,(?!\s*\w+\s*=)|\[.*[(;]",
        "Write a pair in square brackets with a comma: [1, 2].",
    ),
    (r"[=\[,\s-]\.\d|\d\.(?!\d)", "Put a digit on both sides of a decimal point: 0.5, 5.0."),
    (r"=[^\"']*\d\s*[a-df-zA-Z°%]", "Leave out the unit: all values are in SI units."),
    (r"^\w+\s*=[^\"'#]*([^\W\d]|[*/^])", EXPRESSION_CURE),
    (r"^\w*[^\x00-\x7f]\w*\s*=", 'Put such a name in quotes: "θ" = 30.'),
)


def read_toml(text: str) -> dict[str, Any]:
    """The data in `text`, or a `SceneError` with the line and a likely cure."""
    check_bulk(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text) from None


def _explained(message: str, text: str) -> SceneError:
    lines = text.rstrip().split("\n")
    position = POSITION.search(message)
    number = min(int(position[1]), len(lines)) if position and position[1] else len(lines)
    line = lines[number - 1].strip()[:LINE_START]
    reason = shortened(POSITION.sub("", message))
    problem = f"`{shortened(line)}` is not valid TOML ({reason[:1].lower()}{reason[1:]})"
    return SceneError(problem, line=number, cure=_cure_for(line, reason))


def _cure_for(line: str, reason: str) -> str:
    if reason.startswith("Cannot overwrite") and not line.startswith("["):
        return "This key is given twice in one table: remove one, or start a new table between."
    if reason.startswith(("Expected \"'", "Unterminated string", "Illegal character '\\n'")):
        return "Close the quotes of a text on this line or above it."
    if reason.startswith("Unescaped"):
        return "Write a backslash twice, or put the text in single quotes."
    if reason.startswith("Unclosed array") and not re.search(r"\d,0\d|;|\d\.\D", line):
        return "Look for a missing comma or ] here and on the line before."
    for pattern, cure in SLIPS:
        if slip := re.search(pattern, line):
            return slip.expand(cure)
    return "Each line is key = value, a [table] or a # comment, with quotes and brackets closed."

"""Samples as CSV: a row for each ball, or a row of totals."""

import codecs
import csv
import io
import re
from collections.abc import Iterable

from msgspec import UNSET, json

from termbounce.samples import BallSample, Sample
from termbounce.scene.schema import Scene
from termbounce.text import printable

BALL_COLUMNS = ("t", "id", "name", "x", "y", "vx", "vy", "spin", "radius", "mass")
# Where a formula could start. A spreadsheet that splits at semicolons takes no notice of quotes
# that opened in the middle of its cell, so quoting alone does not protect what follows one.
FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@])')


class CsvFormat:
    """Encodes one run's samples in turn; the first comes with the header."""

    def __init__(self, scene: Scene) -> None:
        self._cells = {name: _text_cell(name) for name in scene.ball_names}
        self._is_first = True

    def encode(self, state: Sample) -> bytes:
        if state.balls is UNSET:
            totals = _totals(state)
            header = b",".join(map(_text_cell, totals))
            rows, texts = _numbers(totals.values()) + b"\n", [header]
        else:
            header = ",".join(BALL_COLUMNS).encode()
            rows, texts = self._ball_rows(state.t, state.balls), list(self._cells.values())
        if not self._is_first:
            return rows
        self._is_first = False
        # Without the mark Excel misreads all but ASCII; with it some simple readers trip.
        mark = b"" if all(text.isascii() for text in texts) else codecs.BOM_UTF8
        return mark + header + b"\n" + rows

    def _ball_rows(self, t: float, balls: list[BallSample]) -> bytes:
        time = json.encode(t)
        return b"".join(
            b"%b,%d,%b,%b\n"
            % (
                time,
                ball.id,
                self._cells[ball.name],
                _numbers((*ball.position, *ball.velocity, ball.spin, ball.radius, ball.mass)),
            )
            for ball in balls
        )


def _totals(state: Sample) -> dict[str, float]:
    columns: dict[str, float] = {}
    for key in state.__struct_fields__:
        match getattr(state, key):
            case (x, y):
                columns |= {f"{key}_x": x, f"{key}_y": y}
            case dict(counts):
                columns |= {f"{key}_{name}": count for name, count in counts.items()}
            case int(number) | float(number):
                columns[key] = number
    return columns


def _numbers(values: Iterable[float]) -> bytes:
    """The digits that `csv` would write, several times sooner."""
    return json.encode(tuple(values))[1:-1]


def _text_cell(text: str) -> bytes:
    """`text` quoted as needed, and never something that a spreadsheet would calculate."""
    if not text:
        return b""
    text = FORMULA_START.sub("'", printable(text))
    quoting = csv.QUOTE_ALL if ";" in text else csv.QUOTE_MINIMAL
    cell = io.StringIO()
    csv.writer(cell, lineterminator="", quoting=quoting).writerow([text])  # type: ignore[arg-type]
    return cell.getvalue().encode()

"""CSV: a row for each ball, for each sample's totals or for each event."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import UNSET, json

from termbounce.commands.report import Report, Variant
from termbounce.experiments import columns
from termbounce.experiments.events import EventSample
from termbounce.samples import Sample
from termbounce.text import printable

# Where a formula could start. A spreadsheet that splits at semicolons takes no notice of quotes
# that opened in the middle of its cell, so quoting alone does not protect what follows one.
FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@])')


class CsvFormat:
    def __init__(self, report: Report) -> None:
        self._report = report

    def heading(self) -> bytes:
        report, scene = self._report, self._report.scene
        headings = [sweep.path for sweep in report.sweeps]
        texts = [value for sweep in report.sweeps for value in sweep.values]
        if report.content == "balls":
            headings += columns.BALL_COLUMNS
            texts += scene.ball_names
        elif report.content == "totals":
            headings += report.totals.names
        else:
            headings += columns.EVENT_TEXT_COLUMNS + columns.EVENT_NUMBER_COLUMNS
            texts += [surface.name for surface in (*scene.wall, *scene.peg, *scene.arc)]
            texts += scene.gate_names + scene.drain_names
        # Without the mark Excel misreads all but ASCII; with it some simple readers trip.
        is_ascii = all(_cell(text).isascii() for text in (*headings, *texts))
        return (b"" if is_ascii else codecs.BOM_UTF8) + b",".join(map(_cell, headings)) + b"\n"

    def sample(self, state: Sample) -> bytes:
        if state.balls is UNSET:
            return _numbers(self._report.totals.row(state).values()) + b"\n"
        time = json.encode(state.t)
        return b"".join(
            b"%b,%d,%b,%b\n"
            % (
                time,
                ball.id,
                _text_cell(ball.name),
                _numbers((*ball.position, *ball.velocity, ball.spin, ball.radius, ball.mass)),
            )
            for ball in state.balls
        )

    def events(self, events: list[EventSample]) -> bytes:
        return b"".join(
            b"%b,%b,%b,%b,%b\n"
            % (
                json.encode(event.t),
                event.kind.encode(),
                _numbers((event.ball, event.other)),
                _text_cell(event.against or ""),
                _numbers(columns.event_numbers(event)),
            )
            for event in events
        )

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        label = b"".join(_cell(each.value) + b"," for each in variant)
        return b"".join(label + line for line in lines.splitlines(keepends=True))


def _cell(value: object) -> bytes:
    if isinstance(value, int | float):
        return json.encode(value)
    return _text_cell(value if isinstance(value, str) else json.encode(value).decode())


def _numbers(values: Iterable[float | None]) -> bytes:
    """The cells that `csv` would write, several times sooner."""
    return json.encode(tuple(values))[1:-1].replace(b"null", b"")


@lru_cache(maxsize=65_536)
def _text_cell(text: str) -> bytes:
    """`text` quoted as needed, and never something that a spreadsheet would calculate."""
    if not text:
        return b""
    text = FORMULA_START.sub("'", printable(text))
    quoting = csv.QUOTE_ALL if ";" in text else csv.QUOTE_MINIMAL
    cell = io.StringIO()
    csv.writer(cell, lineterminator="", quoting=quoting).writerow([text])  # type: ignore[arg-type]
    return cell.getvalue().encode()

"""CSV: a row for each ball, for each sample's totals or for each event."""

import codecs
import csv
import io
import re
from functools import lru_cache
from typing import Any

from msgspec import json

from termbounce.commands.report import Report, Variant
from termbounce.experiments.columns import TEXT_COLUMNS
from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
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
        headings += report.columns.names
        if "name" in report.columns.names:
            texts += scene.ball_names
        if "with" in report.columns.names:
            texts += [table.name for table in (*scene.surfaces, *scene.link, *scene.joint)]
            texts += scene.gate_names + scene.drain_names
        # Without the mark Excel misreads all but ASCII; with it some simple readers trip.
        is_ascii = all(_cell(text).isascii() for text in (*headings, *texts))
        return (b"" if is_ascii else codecs.BOM_UTF8) + b",".join(map(_cell, headings)) + b"\n"

    def sample(self, simulation: Simulation) -> bytes:
        return self._rows(self._report.columns.lists(simulation))

    def events(self, events: list[EventSample]) -> bytes:
        return self._rows(self._report.columns.event_lists(events))

    def _rows(self, columns: list[list[Any]]) -> bytes:
        if not columns[0]:
            return b""
        cells = (
            [*map(_text_cell, column)] if name in TEXT_COLUMNS else _number_cells(column)
            for name, column in zip(self._report.columns.names, columns, strict=True)
        )
        return b"\n".join(map(b",".join, zip(*cells, strict=True))) + b"\n"

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        label = b"".join(_cell(each.value) + b"," for each in variant)
        return b"".join(label + line for line in lines.splitlines(keepends=True))


def _cell(value: object) -> bytes:
    if isinstance(value, int | float):
        return json.encode(value)
    return _text_cell(value if isinstance(value, str) else json.encode(value).decode())


def _number_cells(values: list[float | None]) -> list[bytes]:
    """The cells that `csv` would write, several times sooner."""
    return json.encode(values)[1:-1].replace(b"null", b"").split(b",")


@lru_cache(maxsize=65_536)
def _text_cell(text: str | None) -> bytes:
    """`text` quoted as needed, and never something that a spreadsheet would calculate."""
    if not text:
        return b""
    text = FORMULA_START.sub("'", printable(text))
    quoting = csv.QUOTE_ALL if ";" in text else csv.QUOTE_MINIMAL
    cell = io.StringIO()
    csv.writer(cell, lineterminator="", quoting=quoting).writerow([text])  # type: ignore[arg-type]
    return cell.getvalue().encode()

"""Samples and events as JSON Lines."""

from termbounce.commands.report import Report, Variant
from termbounce.experiments.events import EventSample
from termbounce.physics.simulation import Simulation
from termbounce.samples import ALL_BALLS, json_line, json_lines, sample


class JsonlFormat:
    """A whole sample or event on each line or, with named columns, a row."""

    def __init__(self, report: Report) -> None:
        self._columns = report.columns

    def heading(self) -> bytes:
        return b""

    def sample(self, simulation: Simulation) -> bytes:
        if self._columns.is_named:
            return self._rows(self._columns.lists(simulation))
        return json_line(
            sample(simulation, ALL_BALLS if self._columns.content == "balls" else None)
        )

    def events(self, events: list[EventSample]) -> bytes:
        if self._columns.is_named:
            return self._rows(self._columns.event_lists(events))
        return json_lines(events)

    def _rows(self, columns: list[list[object]]) -> bytes:
        rows = zip(*columns, strict=True)
        return json_lines(dict(zip(self._columns.names, row, strict=True)) for row in rows)

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        label = json_lines([{"sweep": {each.path: each.value for each in variant}}])
        return lines.replace(b"}\n", b"," + label.removeprefix(b"{"))

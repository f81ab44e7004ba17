"""Samples and events as JSON Lines."""

from termbounce.commands.report import Report, Variant
from termbounce.experiments.events import EventSample
from termbounce.samples import Sample, json_line, json_lines


class JsonlFormat:
    def __init__(self, report: Report) -> None:
        """A line of JSON describes itself."""

    def heading(self) -> bytes:
        return b""

    def sample(self, state: Sample) -> bytes:
        return json_line(state)

    def events(self, events: list[EventSample]) -> bytes:
        return json_lines(events)

    def labelled(self, lines: bytes, variant: Variant) -> bytes:
        label = json_lines([{"sweep": {each.path: each.value for each in variant}}])
        return lines.replace(b"}\n", b"," + label.removeprefix(b"{"))

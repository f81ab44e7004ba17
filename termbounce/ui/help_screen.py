"""The help screen."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from termbounce.ui.actions import GROUPS
from termbounce.ui.popup import Popup

KEYS_WIDTH = 14  # columns
LEFT_GROUPS = 3
MOUSE = (
    ("click", "select, or add a ball"),
    ("drag", "throw; esc calls it off"),
    ("right drag", "pan"),
    ("wheel", "zoom; browse the list"),
)


class HelpScreen(Popup[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-wide")]  # noqa: RUF012 - Textual's own type
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,?,f1,enter,space", "dismiss", "Close", id="close-help", priority=True),
    ]

    def compose(self) -> ComposeResult:
        sections = [
            _section(name, ((" ".join(a.key_label for a in t.actions), t.summary) for t in topics))
            for name, topics in GROUPS.items()
        ]
        sections.append(_section("Mouse", MOUSE))
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title = "Keys"
            dialog.border_subtitle = "esc close"
            yield Static(Content("\n\n").join(sections[:LEFT_GROUPS]))
            yield Static(Content("\n\n").join(sections[LEFT_GROUPS:]))

    def on_click(self) -> None:
        self.dismiss()


def _section(name: str, lines: Iterable[tuple[str, str]]) -> Content:
    rows = (
        Content.assemble((keys.ljust(KEYS_WIDTH), "bold $primary"), text) for keys, text in lines
    )
    return Content("\n").join([Content.styled(name, "bold"), *rows])

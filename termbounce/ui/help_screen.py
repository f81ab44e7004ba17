"""The help screen: the keys to start with, and on a second page the rest."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from termbounce.ui.actions import ESSENTIALS, OTHERS, Topic
from termbounce.ui.owner import Owner
from termbounce.ui.popup import Popup

KEYS_WIDTH = 14  # columns
LEFT_GROUPS = 2
MOUSE = (
    ("drag a body", "carry it, or fling it"),
    ("click / hold", "add a ball / pour"),
    ("paused, drag", "aim a throw"),
    ("right drag", "pan; the wheel zooms"),
)
WATCHERS_MOUSE = (("click", "select"), MOUSE[-1])

Lines = Iterable[tuple[str, str]]  # keys, and what they do


class HelpScreen(Popup[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-wide")]  # noqa: RUF012 - Textual's own type
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,enter,space", "dismiss", "Close", id="close-help", priority=True),
        Binding("tab,left,right", "turn", "Other page", id="turn-help", priority=True),
        Binding("?,f1", "go_on", "Next page, or close", id="more-help", priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._is_first_page = True
        self._dialog = VerticalScroll(classes="dialog")
        self._columns = Static(), Static()

    def compose(self) -> ComposeResult:
        self._fill()
        with self._dialog:
            yield from self._columns

    def action_turn(self) -> None:
        self._is_first_page = not self._is_first_page
        self._fill()

    def action_go_on(self) -> None:
        if self._is_first_page:
            self.action_turn()
        else:
            self.dismiss()

    def on_click(self) -> None:
        self.action_go_on()

    def _fill(self) -> None:
        viewer, is_first = cast(Owner, self.app).viewer, self._is_first_page
        page: Mapping[str, Iterable[Topic]] = ESSENTIALS if is_first else OTHERS
        groups: dict[str, Lines] = {
            name: [
                (" ".join(action.key_label for action in topic.actions), topic.summary)
                for topic in topics
                if all(viewer.may(action.needs) for action in topic.actions)
            ]
            for name, topics in page.items()
        }
        if is_first:
            groups["Mouse"] = MOUSE if viewer.may("play") else WATCHERS_MOUSE
        sections = [_section(name, lines) for name, lines in groups.items() if lines]
        self._columns[0].update(Content("\n\n").join(sections[:LEFT_GROUPS]))
        self._columns[1].update(Content("\n\n").join(sections[LEFT_GROUPS:]))
        self._dialog.border_title = "Keys, 1 of 2" if is_first else "Keys, 2 of 2"
        self._dialog.border_subtitle = f"tab {'more keys' if is_first else 'back'}  esc close"


def _section(name: str, lines: Lines) -> Content:
    rows = (
        Content.assemble((keys.ljust(KEYS_WIDTH), "bold $primary"), text) for keys, text in lines
    )
    return Content("\n").join([Content.styled(name, "bold"), *rows])

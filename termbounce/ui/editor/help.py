"""Finding the editor's actions: its help page, and its part of the command palette."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from termbounce.editing.tools import TOOLS
from termbounce.ui.editor.dialogs import Dialog, frame
from termbounce.ui.editor.keys import GROUPS, KEYS

INTRODUCTION = (
    "Arrows move the cursor, which selects what is under it; with shift they pan. "
    "With a mouse, drag to draw or move, and click to select or place."
)
# Keys that share a line, so that the page fits in 24 rows.
PAIRS = {
    ("m", "M"): "Move the point / the whole",
    ("u", "y"): "Undo / redo",
    ("tab", "T"): "Next / previous thing",
    (".", ","): "Next / previous point",
    ("I", "O"): "Zoom in / out",
    ("s", "S"): "Save / save as",
    ("n", "o"): "New scene / open another",
    ("?", "q"): "Help / quit",
}
KEY_WIDTH = 6  # columns: "enter" and a space
TOOLS_IN_A_ROW, TOOL_WIDTH = 3, 9
KEY_STYLE = "bold $primary"


class EditorHelp(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,f1,q,enter", "cancel")]

    def compose(self) -> ComposeResult:
        adding, changing, *others = GROUPS
        with frame("Editor", "esc close").add_class("help") as box:
            box.can_focus = True  # so that the arrows scroll it in a small window
            yield Static(INTRODUCTION, classes="introduction")
            with Horizontal(classes="columns"):
                yield Static(_column({adding: _tool_lines(), changing: _key_lines(changing)}))
                yield Static(_column({title: _key_lines(title) for title in others}))


def _column(groups: dict[str, list[Content]]) -> Content:
    parts = ([Content.styled(title, "bold"), *lines] for title, lines in groups.items())
    return Content("\n\n").join(Content("\n").join(part) for part in parts)


def _tool_lines() -> list[Content]:
    tools = [
        Content.assemble((tool.key, KEY_STYLE), " ", kind.ljust(TOOL_WIDTH))
        for kind, tool in TOOLS.items()
    ]
    starts = range(0, len(tools), TOOLS_IN_A_ROW)
    return [Content().join(tools[start : start + TOOLS_IN_A_ROW]) for start in starts]


def _key_lines(title: str) -> list[Content]:
    rows = {}
    for key in GROUPS[title]:
        pair = next((pair for pair in PAIRS if key.shown in pair), None)
        rows[" ".join(pair) if pair else key.shown] = PAIRS[pair] if pair else key.does
    return [Content.assemble((key.ljust(KEY_WIDTH), KEY_STYLE), does) for key, does in rows.items()]


class EditorCommands(Provider):
    async def discover(self) -> Hits:
        for key in KEYS:
            yield DiscoveryHit(
                key.does, partial(self.screen.run_action, key.action), help=f"Key: {key.shown}"
            )

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for key in KEYS:
            if score := matcher.match(key.does):
                run = partial(self.screen.run_action, key.action)
                yield Hit(score, matcher.highlight(key.does), run, help=f"Key: {key.shown}")

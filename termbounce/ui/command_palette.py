"""Textual's command palette, made fit for a slow link and a tiny window."""

from textual.command import CommandPalette
from textual.widgets import Input, OptionList

from termbounce.ui.popup import Popup, can_move_in


class QuietPalette(CommandPalette, Popup[None]):
    def on_mount(self) -> None:
        self.query_one(Input).cursor_blink = False  # blinking would keep an idle link busy

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_list" or can_move_in(self.query_one(OptionList))

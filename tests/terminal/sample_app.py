"""A small app on the link, for tests that need to know exactly what should be on screen.

Run as `python -m tests.terminal.sample_app FOLDER [KBIT]`. It leaves its reports in the folder.
"""

import json
import sys
from pathlib import Path
from typing import ClassVar

import numpy as np
from rich.cells import cell_len
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from termbounce.render.dots import Dots
from termbounce.render.palette import DARK
from termbounce.terminal.app import LinkedApp
from termbounce.terminal.widget import CellWidget

AWKWARD = "[/] [b + 日本語 e\u0301 \x1b]0;x\x07\x1b[2J\x9b\u202eend"


class Noise(CellWidget):
    IS_PICTURE = True
    frame = 0

    def draw(self, width, height):
        random = np.random.default_rng(self.frame)
        dots = Dots(width, height)
        at = random.uniform(0, dots.width, 40) + 1j * random.uniform(0, dots.height, 40)
        dots.discs(at, 3 + 3j, random.choice(DARK.balls, 40))
        cells = dots.to_cells(self.linked_app.glyphs)
        cells.write(self.frame % 7, 3, AWKWARD * 3, DARK.text)
        return cells


class Dialog(ModalScreen):
    BINDINGS: ClassVar = [("escape", "dismiss")]
    CSS = """
    Dialog { align: center top; background: black 50%; }
    Input { width: 31; margin-top: 2; border: round white; }
    """

    def compose(self):
        field = Input(placeholder="Your name")
        field.cursor_blink = False
        yield field


class SampleApp(LinkedApp):
    CSS = "#keys { dock: bottom; height: 1; background: $primary; } Noise { height: 1fr; }"
    BINDINGS: ClassVar = [
        ("q", "quit"),
        ("m", "dialog"),
        ("t", "toast"),
        ("x", "crash"),
        ("l", "lift_cap"),
        Binding("ctrl+a", "animate", priority=True),
        Binding("ctrl+s", "report", priority=True),
    ]

    def __init__(self, folder, bandwidth):
        super().__init__(bandwidth=bandwidth)
        self.folder = folder
        self.keys = []
        self.noise = Noise()
        self.footer = Static("ready", id="keys", markup=False)

    def compose(self):
        yield self.noise
        yield self.footer

    def on_mount(self):
        self.ticker = self.set_interval(1 / 30, self.advance, pause=True)
        self.is_moving = False

    def advance(self):
        self.noise.frame += 1
        self.noise.invalidate()

    def on_key(self, event):
        self.keys.append(event.key)
        self.footer.update(f"keys: {' '.join(self.keys)}.")

    def watch_link_status(self, status):
        self.leave("status", status.__dict__)

    def action_animate(self):
        self.is_moving = not self.is_moving
        (self.ticker.resume if self.is_moving else self.ticker.pause)()

    def action_dialog(self):
        self.push_screen(Dialog())

    def action_toast(self):
        self.notify(f"toast {AWKWARD}", timeout=600)

    def action_crash(self):
        self.noise.draw = lambda width, height: 1 / 0
        self.noise.invalidate()

    def action_report(self):
        """What Textual would show by itself, with no part taken by the link."""
        self._draw_directly(False)
        update = self.screen._compositor.render_update(True, self._background_screens)
        lines = [[look for strip in line for look in looks(strip)] for line in update.strips]
        self._draw_directly(True)
        self.leave("wanted", lines)

    def before_forced_exit(self):
        with (self.folder / "kept").open("a") as file:
            file.write("kept\n")

    def leave(self, name, value):
        (self.folder / "part").write_text(json.dumps(value))
        (self.folder / "part").replace(self.folder / name)


def looks(strip):
    for text, style, _ in strip:
        colors = [color.get_truecolor().hex[1:] for color in (style.color, style.bgcolor) if color]
        foreground, background = (colors[0], colors[-1])[:: -1 if style.reverse else 1]
        for character in text:
            for part in [character, ""][: cell_len(character)]:
                yield part, "" if part == " " else foreground, background


if __name__ == "__main__":
    app = SampleApp(Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else None)
    app.run()
    sys.exit(app.return_code)

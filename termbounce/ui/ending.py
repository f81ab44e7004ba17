"""The panel that comes over the picture when a game ends."""

from termbounce.render.cells import BOLD, Cells
from termbounce.render.palette import Palette
from termbounce.sandbox.state import Standing
from termbounce.ui.themes import green, red

WIDTH = 26  # columns inside the frame


def draw_ending(cells: Cells, game: Standing, palette: Palette, may_restart: bool) -> None:
    is_won = game.outcome == "won"
    color = green(palette) if is_won else red(palette)
    lines = ["Y O U   W I N" if is_won else "G A M E   O V E R", f"{game.score:,} points"]
    if may_restart:
        lines += ["", "enter plays again"]
    left, top = max((cells.width - WIDTH - 2) // 2, 0), max((cells.height - len(lines) - 2) // 2, 0)
    frame = [f"╭{'─' * WIDTH}╮", *[f"│{' ' * WIDTH}│"] * len(lines), f"╰{'─' * WIDTH}╯"]
    for row, text in enumerate(frame, top):
        cells.write(left, row, text, color)
    for row, text in enumerate(lines):
        ink = color if row == 0 else palette.text
        column = left + 1 + (WIDTH - len(text)) // 2
        cells.write(column, top + 1 + row, text, ink, attributes=BOLD if row < 2 else 0)

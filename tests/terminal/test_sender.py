import numpy as np

from termbounce.render.cells import Cells
from termbounce.render.escapes import Encoder
from termbounce.terminal.sender import Sender, Wanted

WIDTH, HEIGHT, SIDEBAR = 60, 20, 40


def screen(frame, status="running"):
    """A picture in which every cell changes, beside figures that all tick, and a status."""
    cells = Cells(WIDTH, HEIGHT)
    for row in range(HEIGHT):
        cells.write(0, row, chr(0x2801 + frame) * SIDEBAR + str(frame % 10) * 20)
    cells.write(SIDEBAR, HEIGHT - 1, status.ljust(20))
    return Wanted(cells, np.tile(np.arange(WIDTH) < SIDEBAR, (HEIGHT, 1)))


def settled():
    sender = Sender()
    assert sender.next_frame(screen(0), Encoder(), np.inf).is_complete
    return sender


def test_an_unchanged_screen_costs_nothing():
    assert settled().next_frame(screen(0), Encoder(), 100) == (b"", 1.0, True)


def test_a_status_that_changes_goes_ahead_of_ticking_figures():
    sender = settled()
    for frame in range(1, 30):
        sender.next_frame(screen(frame), Encoder(), 300)
    assert b"PAUSED" in sender.next_frame(screen(30, "PAUSED"), Encoder(), 300).data


def test_bands_keep_near_the_budget_and_sweep_the_whole_picture():
    sender, swept, frame = settled(), 0.0, 0
    while swept < 1:
        frame += 1
        sent = sender.next_frame(screen(frame), Encoder(), 600)
        assert len(sent.data) < 600 * 1.2
        assert sent.picture_share > 0
        swept += sent.picture_share + 1e-9
    # No row still shows the first picture, so going back to it changes them all.
    assert sender.next_frame(screen(0), Encoder(), np.inf).data.count("⠁".encode()) == 800

"""The terminal ends up showing the wanted frame, whatever was dropped on the way."""

import json
import re
import shutil
import subprocess
import unicodedata

import pytest

from tests.terminal.harness import braille_count

ANIMATE, REPORT, REDRAW, ESCAPE = "\x01", "\x13", "\x0c", "\x1b"
OVER_SSH = {"SSH_CONNECTION": "a test"}


def first_letter(text):
    """pyte keeps a letter and its accents in one cell, where the report has only the letter."""
    return unicodedata.normalize("NFD", text)[:1]


def is_close(shown, wanted):
    """Tinting may round the other way."""
    if not shown or not wanted or "default" in (shown, wanted):
        return shown == wanted
    return all(abs(a - b) <= 1 for a, b in zip(*map(bytes.fromhex, (shown, wanted)), strict=True))


def wait_for_wanted_frame(terminal, folder):
    def differences():
        (folder / "wanted").unlink(missing_ok=True)
        terminal.wait_for_silence(0.15)
        shown = terminal.screen.looks()  # taken first: the report makes Textual repaint
        terminal.send(REPORT)
        terminal.wait_for((folder / "wanted").exists)
        wanted = json.loads((folder / "wanted").read_text())
        if [len(line) for line in wanted] != [len(line) for line in shown]:
            return ["size"]
        return [
            (x, y, got, want)
            for y, lines in enumerate(zip(shown, wanted, strict=True))
            for x, (got, want) in enumerate(zip(*lines, strict=True))
            if first_letter(got[0]) != want[0] or not all(map(is_close, got[1:], want[1:]))
        ]

    terminal.wait_for(lambda: not differences())


def animate(terminal, size=4_000):
    start = len(terminal.output)
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: len(terminal.output) > start + size)
    terminal.send(ANIMATE)


def status(folder):
    path = folder / "status"
    return json.loads(path.read_text()) if path.exists() else {}


def test_screen_is_right_after_dropped_frames_toasts_modals_and_resizes(sample, tmp_path):
    terminal = sample("200")
    animate(terminal)
    wait_for_wanted_frame(terminal, tmp_path)

    terminal.send("t")
    terminal.wait_for_text("toast [/] [b + 日本語")
    animate(terminal)
    wait_for_wanted_frame(terminal, tmp_path)

    terminal.send("m")
    terminal.wait_for_text("Your name")
    terminal.send("日本x")
    terminal.wait_for_text("日本x")
    animate(terminal)
    wait_for_wanted_frame(terminal, tmp_path)

    for size in [(61, 17), (97, 30)]:
        terminal.resize(*size)
        animate(terminal)
        wait_for_wanted_frame(terminal, tmp_path)

    terminal.send(ESCAPE)
    terminal.wait_for_text("日本x", present=False)
    wait_for_wanted_frame(terminal, tmp_path)


def test_an_empty_no_color_leaves_textuals_colours_alone(sample):
    terminal = sample(environment={"NO_COLOR": ""})
    red, green, blue = bytes.fromhex(terminal.screen.buffer[23][0].bg)
    assert red < green < blue  # the footer's blue


@pytest.mark.skipif(not shutil.which("screen"), reason="needs GNU screen")
def test_gnu_screen_shows_no_stripes_and_no_stray_attributes(start, sample_command, tmp_path):
    screen, sockets = ["screen", "-c", "/dev/null", "-S", "test"], tmp_path / "s"
    sockets.mkdir(0o700)
    terminal = start(*screen, *sample_command, environment={"SCREENDIR": str(sockets)})
    try:
        terminal.wait_for_text("ready")
        terminal.wait_for_silence(0.2)
        cells = [terminal.screen.buffer[y][x] for y in range(24) for x in range(80)]
        assert not any(cell.blink or cell.reverse for cell in cells)
        assert not any(cell.bg == "default" for cell in cells if cell.data)
    finally:
        subprocess.run(["env", f"SCREENDIR={sockets}", *screen, "-X", "quit"], check=False)


def test_control_characters_never_reach_the_terminal(sample):
    terminal = sample()
    terminal.send("t")
    terminal.wait_for_text("toast")
    terminal.wait_for_silence(0.1)
    own_codes = r"\x1b\[(\?\d+[hl]|[\d;]*[mH]|\d*[CDGX]|6n)|[\n\b]"
    text = re.sub(own_codes, "", terminal.decoded)
    assert not {c for c in text if unicodedata.category(c) in ("Cc", "Cf")}


def test_ctrl_l_repairs_the_screen(sample):
    terminal = sample()
    terminal.wait_for_silence(0.2)
    before = terminal.screen.looks()
    terminal.screen.reset()
    terminal.send(REDRAW)
    terminal.wait_for(lambda: terminal.screen.looks() == before)
    assert 1002 in terminal.screen.private_modes


def test_frames_stop_while_answers_do_and_then_catch_up(sample, tmp_path):
    terminal = sample()
    terminal.wait_for_silence(0.1)
    terminal.is_answering = False
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: terminal.screen.answers)
    terminal.wait_for_silence(0.5)
    terminal.send(ANIMATE)
    terminal.screen.answers.clear()  # lost for good, so the probe has to be sent again
    terminal.is_answering = True
    wait_for_wanted_frame(terminal, tmp_path)


def test_output_stays_under_the_bandwidth_asked_for(sample, tmp_path):
    terminal = sample("80")
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: status(tmp_path).get("is_capped"))
    assert status(tmp_path)["cap"] == 80
    assert status(tmp_path)["bytes_per_second"] < 10_000 + 2_000  # a frame may straddle a reading


@pytest.mark.parametrize(
    ("environment", "answers"), [(OVER_SSH, False), ({**OVER_SSH, "TMUX": "a test"}, True)]
)
def test_an_unmeasured_ssh_link_is_capped_until_lifted(sample, tmp_path, environment, answers):
    terminal = sample(environment=environment, answers=answers)
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: status(tmp_path).get("cap") == 160)
    terminal.send("l")
    terminal.wait_for(lambda: status(tmp_path)["cap"] is None)


def test_the_figures_settle_to_zero_when_the_picture_stops(sample, tmp_path):
    terminal = sample(environment=OVER_SSH)
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: status(tmp_path).get("pictures_per_second"))
    assert status(tmp_path)["cap"] is None
    terminal.send(ANIMATE)
    terminal.wait_for(lambda: status(tmp_path)["bytes_per_second"] == 0)
    assert status(tmp_path)["pictures_per_second"] == 0
    assert braille_count(terminal.text)


def test_answers_split_anywhere_are_never_keys(sample):
    terminal = sample()
    terminal.wait_for_silence(0.1)
    terminal.is_answering = False
    for count, cut in enumerate(range(1, 6), start=1):
        terminal.send("a")
        terminal.wait_for(lambda: terminal.screen.answers)
        terminal.wait_for_text("keys:" + " a" * count + ".")
        answers = bytes(terminal.screen.answers)
        terminal.screen.answers.clear()
        terminal.send(answers[:cut])
        terminal.run_for(0.2)  # longer than Textual waits for the rest of a sequence
        terminal.send(answers[cut:])
    terminal.is_answering = True
    terminal.send(b"\x1b[M \x80$\xffz" + ESCAPE.encode())  # an old mouse report, and a bad byte
    terminal.wait_for_text("keys: a a a a a z escape.")

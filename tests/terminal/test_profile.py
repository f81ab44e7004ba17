import pytest

from termbounce.render.pens import ColorDepth
from termbounce.terminal.profile import Profile


@pytest.mark.parametrize(
    ("environment", "depth", "glyphs"),
    [
        ("TERM=xterm-256color LANG=en_GB.UTF-8", "256", "braille"),
        ("TERM=xterm-256color COLORTERM=truecolor LANG=ja_JP.utf8", "truecolor", "braille"),
        ("TERM=xterm-kitty", "truecolor", "braille"),
        ("TERM=xterm", "16", "braille"),
        ("TERM=linux COLORTERM=truecolor LANG=C.UTF-8", "16", "blocks"),
        ("TERM=linux LANG=C", "16", "ascii"),
        ("TERM=vt100 LANG=C.UTF-8", "none", "ascii"),
        ("TERM=tmux-256color NO_COLOR=1", "none", "braille"),
        ("TERM=tmux-256color NO_COLOR=", "256", "braille"),
        ("TERM=xterm LANG=de_DE.ISO-8859-1", "16", "ascii"),
        ("TERM=xterm LANG=en_US.UTF-8 LC_ALL=POSIX", "16", "ascii"),
        ("TERM=xterm LANG=C LC_CTYPE=UTF-8", "16", "braille"),
    ],
)
def test_colours_and_glyphs_follow_the_terminal_and_the_locale(environment, depth, glyphs):
    profile = Profile.detect(dict(pair.split("=") for pair in environment.split()))
    assert (profile.depth, profile.glyphs) == (ColorDepth(depth), glyphs)
